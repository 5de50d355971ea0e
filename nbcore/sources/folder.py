"""What every kind of source has in common."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.results import Label, Progress, Skipped, no_progress
from nbcore.sources.own_stamp import is_stamped
from nbcore.sources.roles import Role

DELETED = "deleted in the mail program"
NOT_MAIL = "not mail"
UNREADABLE = "cannot be read"
TOO_LARGE = f"larger than the limit of {MAX_MESSAGE_BYTES // 1_000_000} MB for one message"


class RawMessage(NamedTuple):
    """One message, with what its container says about it."""

    raw: bytes
    source: str  # begins with the path of the file that it came from
    role: Role = "other"
    flag: Label | None = None  # what the user's own flags on it imply
    partial: bool = False  # it may have been cut short
    size: int = 0  # how much of `Folder.size` it accounts for
    bookmark: str = ""  # makes `Folder.read` go on after this message
    stub: bool = False  # its mail program has downloaded only a preview, or only some parts
    folder: str = ""  # the name of its own folder, inside a source that mixes several
    arrived: int | None = None  # when it was delivered, in epoch seconds
    doubtful: bool = False  # its folder may still hold mail that was moved out of it
    stamped: bool = False  # Hamlight itself stamped it as spam

    def holding(self, raw: bytes) -> "RawMessage":
        """The same place with these bytes in it."""
        return self._replace(raw=raw, stamped=is_stamped(raw))


Items = Iterator[RawMessage | Skipped]
Known = Callable[[str], bool]


def never(source: str) -> bool:
    """The `known` of a first reading."""
    return False


class Folder(ABC):
    """One mail folder, however it is stored."""

    size: int  # bytes of mail, estimated without reading it all
    is_mixed = False  # it holds several folders' mail, so each message has a role of its own
    is_lone_message = False  # a message file that was given by itself

    def __init__(self, path: Path, name: str, role: Role) -> None:
        self.path = path  # the file or directory to watch
        self.key = printable(path)
        self.name = printable(name)
        self.role = role

    def count(self, progress: Progress = no_progress) -> int:
        """How many messages it holds. `progress` is given the count so far."""
        count = 0
        for item in self.read():
            count += isinstance(item, RawMessage)
            progress(count, 0)
        return count

    def signature(self) -> str:
        """Changes whenever what `read` gives may have. Empty if only reading can tell."""
        return file_signature(self.path)

    def resumes(self, bookmark: str) -> bool:
        """Whether the messages up to `bookmark` are as they were, so `read` can go on from it."""
        return False

    @abstractmethod
    def read(self, bookmark: str = "", known: Known = never) -> Items:
        """Stream the messages. Whatever cannot be read is yielded as `Skipped`, never raised.

        Folders in one file go on after `bookmark`, or from the top if it no longer fits.
        Folders with a file per message leave unopened each source that is `known`, unless
        its flags may have changed while its name did not.
        """


def file_signature(path: PurePath) -> str:
    """Changes whenever the file does. Empty if there is none."""
    try:
        status = Path(path).stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"


def printable(path: str | Path) -> str:
    """A path as storable text, with undecodable bytes written as escapes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def unreadable(source: str, error: Exception) -> Skipped:
    """Why a file was left out, in the system's words."""
    if isinstance(error, FileNotFoundError):
        return Skipped(source, "no longer there")
    return Skipped(source, f"{UNREADABLE}: {getattr(error, 'strerror', None) or error}")
