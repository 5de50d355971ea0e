"""The spam filter, with no Qt. `Library` is the door to it."""

from typing import TYPE_CHECKING

from nbcore.location import default_library_path

__all__ = ["Library", "default_library_path"]

if TYPE_CHECKING:
    from nbcore.library import Library
else:

    def __getattr__(name: str) -> type:
        """Load `Library` when it is first used, so that the window can appear meanwhile."""
        if name != "Library":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from nbcore.library import Library

        return Library
