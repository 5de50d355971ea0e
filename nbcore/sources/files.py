"""Folders with a file for each message: .eml, .emlx, .msg and MH."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from nbcore.results import Progress, no_progress
from nbcore.sources.contents import read_contents
from nbcore.sources.folder import Folder, Items, Known, RawMessage, never, printable, unreadable
from nbcore.sources.marks import Marks
from nbcore.sources.roles import Role
from nbcore.sources.unpacking import READ_ERRORS, open_unpacked


class MessageFiles(Folder):
    """The message files of one folder. They are listed when found, and opened when read."""

    one_message_each = False

    def __init__(self, path: Path, name: str, role: Role) -> None:
        super().__init__(path, name, role)
        self.files: dict[Path, int] = {}  # with their sizes
        self.size = 0

    def add(self, file: Path, size: int) -> None:
        self.files[file] = size
        self.size += size
        self.is_lone_message = file == self.path

    def count(self, progress: Progress = no_progress) -> int:
        return len(self.files)

    def read(self, bookmark: str = "", known: Known = never) -> Items:
        for file, size in self.files.items():
            if not known(printable(file)):
                try:
                    yield from self._read_file(file, size)
                except READ_ERRORS as error:
                    yield unreadable(printable(file), error)

    def _read_file(self, file: Path, size: int) -> Items:
        with open_unpacked(file) as stream:
            for item in read_contents(
                stream, printable(file), self.role, size, one_message=self.one_message_each
            ):
                marks = self._marks(file, item) if isinstance(item, RawMessage) else None
                yield marks.on(item) if marks and isinstance(item, RawMessage) else item

    def _marks(self, file: Path, found: RawMessage) -> Marks | None:
        """What the folder records about a message, outside the message."""
        if file.name.isdecimal() and any(int(file.name) in run for run in self._wanted_in_mh):
            return Marks(wanted=True)
        return None

    @cached_property
    def _wanted_in_mh(self) -> list[range]:
        with suppress(OSError):
            if (sequences := self.path / ".mh_sequences").is_file():
                return list(_runs(sequences.read_text("latin-1")))
        return []


def _runs(sequences: str) -> Iterator[range]:
    """The message numbers in lines such as "replied: 2 5-7"."""
    for line in re.findall(r"^(?:flagged|replied):(.*)", sequences, re.M):
        for first, last in re.findall(r"(\d{1,9})(?:-(\d{1,9}))?", line):
            yield range(int(first), int(last or first) + 1)
