"""Folders with a file for each message: .eml, .emlx, .msg, MH and Maildir."""

import hashlib
from functools import cached_property
from pathlib import Path

from nbcore.results import Progress, no_progress
from nbcore.sources import maildir, proton
from nbcore.sources.contents import read_contents
from nbcore.sources.folder import (
    Folder,
    Items,
    Known,
    RawMessage,
    file_signature,
    never,
    printable,
    unreadable,
)
from nbcore.sources.roles import Role
from nbcore.sources.sidecars import Sidecars, from_disk, sidecar_of
from nbcore.sources.unpacking import READ_ERRORS, open_unpacked


class MessageFiles(Folder):
    """The message files of one folder. They are listed when found, and opened when read."""

    one_message_each = False

    def __init__(self, path: Path, name: str, role: Role) -> None:
        super().__init__(path, name, role)
        self.files: dict[Path, int] = {}  # with their sizes
        self.size = 0
        self.is_mixed = from_disk(path / proton.LABELS) is not None

    def add(self, file: Path, size: int) -> None:
        self.files[file] = size
        self.size += size
        self.is_lone_message = file == self.path

    def count(self, progress: Progress = no_progress) -> int:
        return len(self.files)

    def signature(self) -> str:
        sidecars = filter(None, dict.fromkeys(map(sidecar_of, self.files)))
        digest = hashlib.blake2b(digest_size=16)
        for path in (*self.files, *sidecars):
            digest.update(f"{printable(path.name)} {file_signature(path)}\n".encode())
        return digest.hexdigest()

    def read(self, bookmark: str = "", known: Known = never) -> Items:
        sidecars = Sidecars(from_disk)
        for file, size in self.files.items():
            if known is never or _may_have_changed(file) or not known(printable(file)):
                try:
                    yield from self._read_file(file, size, sidecars)
                except READ_ERRORS as error:
                    yield unreadable(printable(file), error)

    def _read_file(self, file: Path, size: int, sidecars: Sidecars) -> Items:
        blank = RawMessage(b"", printable(file), self.role, size=size)
        with open_unpacked(file) as stream:
            items = read_contents(stream, blank, one_message=self.one_message_each)
            yield from sidecars.flagged(file, items)


class Maildir(MessageFiles):
    """One Maildir folder, without its subfolders."""

    one_message_each = True

    def _read_file(self, file: Path, size: int, sidecars: Sidecars) -> Items:
        try:
            yield from super()._read_file(file, size, sidecars)
        except FileNotFoundError:
            # Reading or flagging a message renames its file.
            renamed = self._current_names.get(maildir.without_flags(file.name))
            if renamed is None:
                raise
            yield from super()._read_file(renamed, size, sidecars)

    @cached_property
    def _current_names(self) -> dict[str, Path]:
        return {maildir.without_flags(file.name): file for file in self.path.glob("cur/*")}


def _may_have_changed(file: Path) -> bool:
    """Whether knowing a file by its name leaves its flags, or its being in the folder, in doubt."""
    if sidecar := sidecar_of(file):
        return bool(file_signature(sidecar))
    return maildir.name_flags(file.name, {}).deleted
