"""Failures that are meant for the user: each message names the cause in plain words."""


class HamlightError(Exception):
    """Something that the user can understand, and often put right."""


class SourceError(HamlightError):
    """A path is missing, unreadable or holds no mail."""


class LimitError(HamlightError):
    """A message or an archive is past a documented limit."""


class QueryError(HamlightError):
    """A search cannot be read."""


class LibraryError(HamlightError):
    """The library file cannot be opened or written."""


class DamagedLibraryError(LibraryError):
    """The file is a library, but parts of it cannot be read."""


class CancelledError(HamlightError):
    """Raised by a progress callback to stop the work that called it."""
