"""Write messages as an mbox, a Maildir or .eml files: whole or not at all, for the owner only."""

import os
import re
import tempfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nbcore.errors import HamlightError
from nbcore.results import ExportFormat
from nbcore.sources.recognise import EXPORT_SEPARATOR, HEAD_BYTES, kind_of

_HEADER = re.compile(rb"(?!BZh)[A-Za-z][\w-]*:")  # "BZh" begins a compressed file
_LOOKS_LIKE_SEPARATOR = re.compile(rb"\n(?=>*From )")
# Left in, a message's own envelope line would hide the separator before it from a reader.
_BEFORE_HEADERS = re.compile(rb"\A(?:\xef\xbb\xbf)?(?:>?From (?![ \t]*:)[^\r\n]*(?:\r\n?|\n))*")


class ExportError(HamlightError):
    """An export could not be written. Nothing is left of it."""


class Outgoing(NamedTuple):
    """A message to write. Files are named by date and id, never by anything that a sender chose."""

    id: int
    date: datetime
    raw: bytes


def write(
    messages: Iterable[Outgoing], destination: Path, kind: ExportFormat, overwrite: bool = False
) -> int:
    """Write the messages and count them. Only a file is ever overwritten, never a folder."""
    try:
        _refuse_if_taken(destination, kind, overwrite)
        # Built beside its destination, so that one rename puts it in place.
        with tempfile.TemporaryDirectory(prefix=".hamlight-", dir=destination.parent) as workshop:
            draft = Path(workshop, "export")
            if kind == "mbox":
                count = _write_mbox(messages, draft)
                destination.touch(0o600, exist_ok=overwrite)  # claims the name, or fails
            else:
                count = _write_folder(messages, draft, kind)
                if destination.exists():
                    destination.rmdir()  # fails unless it is still empty
            draft.replace(destination)
    except OSError as error:
        raise ExportError(f"Cannot write {destination}: {error.strerror}.") from error
    return count


def _refuse_if_taken(destination: Path, kind: ExportFormat, overwrite: bool) -> None:
    if not destination.exists():
        return
    if kind != "mbox":
        if not destination.is_dir() or any(destination.iterdir()):
            raise ExportError(f"{destination} already exists. Choose a new or empty folder.")
    elif not destination.is_file():
        raise ExportError(f"{destination} is not a file. Give the mbox a name of its own.")
    elif not overwrite:
        raise ExportError(f"{destination} already exists. Choose another name.")


def _write_mbox(messages: Iterable[Outgoing], path: Path) -> int:
    count = 0
    with open(path, "xb", opener=_owner_only) as file:
        for message in messages:
            file.writelines(_in_mbox(message))
            count += 1
        file.flush()
        os.fsync(file.fileno())
    return count


def _in_mbox(message: Outgoing) -> list[bytes]:
    """The mboxrd dialect, whose escapes can be taken off again without doubt."""
    raw = _BEFORE_HEADERS.sub(b"", message.raw, count=1) or b"\n" + message.raw
    return [
        EXPORT_SEPARATOR + f"{message.date.ctime()}\n".encode(),
        _LOOKS_LIKE_SEPARATOR.sub(b"\n>", raw),
        b"\n" if raw.endswith(b"\n") else b"\n\n",
    ]


def _in_file(message: Outgoing) -> list[bytes]:
    """A message that would be taken for something else goes as an mbox of one."""
    is_plain = _HEADER.match(message.raw) and kind_of(message.raw[:HEAD_BYTES]) == "message"
    return [message.raw] if is_plain else _in_mbox(message)


def _write_folder(messages: Iterable[Outgoing], folder: Path, kind: ExportFormat) -> int:
    folder.mkdir(0o700)
    if kind == "maildir":
        for name in ("cur", "new", "tmp"):
            (folder / name).mkdir(0o700)
    count = 0
    for message in messages:
        if kind == "maildir":  # in new/, since names in cur/ need a colon, which Windows forbids
            path = folder / "new" / f"{max(0, int(message.date.timestamp()))}.{message.id}.hamlight"
        else:
            path = folder / f"{message.date.date()}-{message.id}.eml"
        with open(path, "xb", opener=_owner_only) as file:
            file.writelines(_in_file(message))
        count += 1
    return count


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
