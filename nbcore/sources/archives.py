"""Mail inside .zip and .tar files, such as Gmail's Takeout. Nothing is written to disk."""

import io
import tarfile
import zipfile
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import PurePath, PurePosixPath
from typing import IO, NamedTuple, TypeVar

from nbcore.errors import LimitError
from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.sources import proton
from nbcore.sources.contents import read_contents
from nbcore.sources.folder import (
    NOT_MAIL,
    Folder,
    Items,
    Known,
    RawMessage,
    never,
    printable,
    unreadable,
)
from nbcore.sources.layout import folder_names, is_index, is_leftover, is_message_name
from nbcore.sources.maildir import has_flags
from nbcore.sources.recognise import kind_of
from nbcore.sources.roles import role_within
from nbcore.sources.sidecars import Sidecars, index_of, is_sidecar
from nbcore.sources.splitter import Splitter
from nbcore.sources.thunderbird.index import Outline, outline
from nbcore.sources.thunderbird.status import is_thunderbirds
from nbcore.sources.unpacking import (
    READ_ERRORS,
    Allowance,
    expanded,
    unpacked,
)

# zipfile raises RuntimeError for features that it lacks, and ValueError for bad names.
ARCHIVE_ERRORS = (*READ_ERRORS, tarfile.TarError, zipfile.BadZipFile, RuntimeError, ValueError)
T = TypeVar("T")


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]

    @property
    def path(self) -> PurePath:
        return PurePosixPath(self.name.replace("\\", "/"))

    @contextmanager
    def unpacked(self, allowance: Allowance) -> Iterator[io.BufferedReader]:
        with expanded(self.open(), allowance) as packed, unpacked(packed, allowance) as stream:
            yield stream


class Archive(Folder):
    """All the mail in an archive, read as a stream. Each message has its own folder's role."""

    is_mixed = True

    def holds_mail(self) -> bool:
        """Whether there is a message in it, or a reason why it cannot be read."""
        items = self._read(Sidecars(lambda path: None))
        return any(isinstance(item, RawMessage) or item.reason != NOT_MAIL for item in items)

    def read(self, bookmark: str = "", known: Known = never) -> Items:
        return self._read(Sidecars(lambda path: self._sidecars.get(path)))

    def _read(self, sidecars: Sidecars) -> Items:
        try:
            allowance = Allowance(self.path.stat().st_size)
            for member in self._members():
                if _is_passed_over(member.path.parts):
                    continue
                try:
                    yield from self._read_member(member, sidecars, allowance)
                except LimitError:
                    raise
                except ARCHIVE_ERRORS as error:
                    yield unreadable(self._source(member), error)
        except ARCHIVE_ERRORS as error:
            yield unreadable(self.key, error)

    def _read_member(self, member: Member, sidecars: Sidecars, allowance: Allowance) -> Items:
        path = member.path
        with member.unpacked(allowance) as stream:
            if is_index(path.name, stream.peek):
                return
            head = stream.peek()
            is_mailbox = not is_message_name(path.name) and kind_of(head, path.name) == "mbox"
            is_folder = is_mailbox and path.parent.name not in ("cur", "new")
            blank = self._blank(member, folder_names((path if is_folder else path.parent).parts))
            index = None
            if is_folder and is_thunderbirds(head):
                index = sidecars.mbox_index(path, lambda: self._outlines.get(path, []))
            items = read_contents(stream, blank, one_message=has_flags(path.name), index=index)
            for item in items if is_folder else sidecars.flagged(path, items):
                yield item._replace(bookmark="") if isinstance(item, RawMessage) else item

    def _source(self, member: Member) -> str:
        return f"{self.key}/{printable(member.name)}"

    def _blank(self, member: Member, folders: list[str]) -> RawMessage:
        role = role_within([*self.name.split("/"), *folders])
        folder = printable("/".join(folders))
        return RawMessage(b"", self._source(member), role, size=member.size, folder=folder)

    # A .tar can only be read in order, so each of these takes a pass of its own when first needed.

    @cached_property
    def _sidecars(self) -> dict[PurePath, bytes]:
        def content(path: PurePath, stream: IO[bytes]) -> bytes:
            data = stream.read(MAX_MESSAGE_BYTES)
            return proton.essentials(data) if path.name.endswith(proton.METADATA) else data

        return self._gather(lambda path: is_sidecar(path.name), content)

    @cached_property
    def _outlines(self) -> dict[PurePath, list[Outline]]:
        return self._gather(
            lambda path: index_of(path) in self._sidecars,
            lambda _, stream: list(map(outline, Splitter(stream))),
        )

    def _gather(
        self, wanted: Callable[[PurePath], bool], read: Callable[[PurePath, IO[bytes]], T]
    ) -> dict[PurePath, T]:
        gathered: dict[PurePath, T] = {}
        with suppress(*ARCHIVE_ERRORS):  # `read` reports them
            allowance = Allowance(self.path.stat().st_size)
            for member in self._members():
                if wanted(member.path):
                    with member.unpacked(allowance) as stream:
                        gathered[member.path] = read(member.path, stream)
        return gathered

    @abstractmethod
    def _members(self) -> Iterator[Member]:
        """The files in it that are not empty."""


def _is_passed_over(parts: tuple[str, ...]) -> bool:
    """A delivery that has not finished, or anything in a leftover."""
    if parts[-2:-1] == ("tmp",) and parts[-1][:1].isdigit() and not is_message_name(parts[-1]):
        return True
    ends = range(1, len(parts) + 1)
    return any(is_leftover(parts[max(end - 3, 0) : end], end < len(parts)) for end in ends)
