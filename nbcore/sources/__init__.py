"""The places that mail comes from. Each gives raw messages, and none is ever written to."""

from nbcore.sources.contents import read_stream
from nbcore.sources.discovery import find_folders
from nbcore.sources.folder import Folder, RawMessage
from nbcore.sources.programs import MailProgram, mail_programs
from nbcore.sources.roles import Role, role_of

__all__ = [
    "Folder",
    "MailProgram",
    "RawMessage",
    "Role",
    "find_folders",
    "mail_programs",
    "read_stream",
    "role_of",
]
