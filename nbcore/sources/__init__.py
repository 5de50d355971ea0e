"""The places that mail comes from. Each gives raw messages, and none is ever written to."""

from nbcore.sources.contents import read_stream
from nbcore.sources.discovery import find_folders
from nbcore.sources.folder import Folder, RawMessage
from nbcore.sources.own_stamp import is_stamped
from nbcore.sources.programs import MailProgram, mail_programs
from nbcore.sources.roles import Role, role_of

__all__ = [
    "Folder",
    "MailProgram",
    "RawMessage",
    "Role",
    "find_folders",
    "is_stamped",
    "mail_programs",
    "read_stream",
    "role_of",
]
