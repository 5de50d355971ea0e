"""The spam filter, with no Qt. `Library` is the door to it."""

from typing import TYPE_CHECKING

from nbcore.errors import CancelledError, DamagedLibraryError, HamlightError, LibraryError
from nbcore.paths import default_library_path
from nbcore.results import Action, Change, Explanation, ImportSummary, Row, Score, Stats

__all__ = [
    "Action",
    "CancelledError",
    "Change",
    "DamagedLibraryError",
    "Explanation",
    "HamlightError",
    "ImportSummary",
    "Library",
    "LibraryError",
    "Row",
    "Score",
    "Stats",
    "default_library_path",
]

if TYPE_CHECKING:
    from nbcore.library import Library
else:

    def __getattr__(name: str) -> type:
        """Load `Library` when it is first used, so that the window can appear meanwhile."""
        if name != "Library":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from nbcore.library import Library

        return Library
