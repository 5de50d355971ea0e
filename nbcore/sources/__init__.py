"""The places that mail comes from. Each gives raw messages, and none is ever written to."""

from importlib import import_module
from typing import TYPE_CHECKING

from nbcore.sources.folder import Folder, RawMessage
from nbcore.sources.own_stamp import MOVED_KEYWORD, is_stamped
from nbcore.sources.roles import Role, role_of

__all__ = [
    "MOVED_KEYWORD",
    "Folder",
    "MailProgram",
    "RawMessage",
    "Role",
    "find_folders",
    "index_of",
    "is_stamped",
    "mail_programs",
    "read_stream",
    "role_of",
]

if TYPE_CHECKING:
    from nbcore.sources.contents import read_stream
    from nbcore.sources.discovery import find_folders
    from nbcore.sources.programs import MailProgram, mail_programs
    from nbcore.sources.sidecars import index_of
else:
    _MODULES = {
        "read_stream": "contents",
        "find_folders": "discovery",
        "MailProgram": "programs",
        "mail_programs": "programs",
        "index_of": "sidecars",
    }

    def __getattr__(name: str) -> object:
        """Load the readers when they are first used, since most commands read no file."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
