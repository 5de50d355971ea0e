"""The spam filter, with no Qt. `Library` is the door to it."""

from nbcore.library import Library
from nbcore.location import default_library_path

__all__ = ["Library", "default_library_path"]
