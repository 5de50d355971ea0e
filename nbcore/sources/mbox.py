"""Mailboxes in one file: Thunderbird's folders, Apple's and Gmail's exports, Unix spools."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from nbcore.errors import SourceError
from nbcore.sources.folder import (
    Folder,
    Items,
    Known,
    RawMessage,
    file_signature,
    never,
    unreadable,
)
from nbcore.sources.mbox_reader import MboxReader, sample
from nbcore.sources.roles import Role
from nbcore.sources.sidecars import Sidecars, from_disk, index_of
from nbcore.sources.splitter import Splitter
from nbcore.sources.thunderbird.index import Outline, outline
from nbcore.sources.unpacking import READ_ERRORS, open_unpacked, unpacked_size


class Mbox(Folder):
    """A mailbox file, which may be compressed."""

    def __init__(self, path: Path, name: str, role: Role, head: bytes) -> None:
        super().__init__(path, name, role)
        self.is_mixed = role == "other" and b"\nX-Gmail-Labels:" in head[:1024]
        self.size = unpacked_size(path)

    def signature(self) -> str:
        own = file_signature(self.path)
        return own and f"{own} {file_signature(index_of(self.path))}"

    def resumes(self, bookmark: str) -> bool:
        rest = None
        with suppress(*READ_ERRORS), open_unpacked(self.path) as stream:
            rest = self._reader().resume(stream, bookmark) if bookmark else None
        return rest is not None

    def read(self, bookmark: str = "", known: Known = never) -> Items:
        try:
            reader = self._reader()
            with ExitStack() as streams:
                stream = streams.enter_context(open_unpacked(self.path))
                if bookmark and (rest := reader.resume(stream, bookmark)) is not None:
                    yield from rest
                    return
                if bookmark:
                    stream = streams.enter_context(open_unpacked(self.path))
                yield from reader.messages(Splitter(stream))
        except READ_ERRORS as error:
            yield unreadable(self.key, error)

    # Damage is left for `read` to report, after the messages that come before it.

    def _reader(self) -> MboxReader:
        with suppress(SourceError), open_unpacked(self.path) as stream:
            is_kept, _ = sample(Splitter(stream))
        index = Sidecars(from_disk).mbox_index(self.path, self._survey)
        return MboxReader(RawMessage(b"", self.key, self.role), is_kept, index)

    def _survey(self) -> Iterator[Outline]:
        with suppress(SourceError), open_unpacked(self.path) as stream:
            yield from map(outline, Splitter(stream))
