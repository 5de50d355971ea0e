"""Mail inside .zip and .tar files, such as Gmail's Takeout. Nothing is written to disk."""

import tarfile
import zipfile
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from nbcore.errors import LimitError, SourceError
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
from nbcore.sources.maildir import name_marks
from nbcore.sources.recognise import kind_of
from nbcore.sources.roles import Role, role_within
from nbcore.sources.unpacking import (
    READ_ERRORS,
    Allowance,
    expanded,
    open_unpacked,
    unpacked,
    unpacked_size,
)

# zipfile raises RuntimeError for features that it lacks, and ValueError for bad names.
_ARCHIVE_ERRORS = (*READ_ERRORS, tarfile.TarError, zipfile.BadZipFile, RuntimeError, ValueError)


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


class Archive(Folder):
    """All the mail in an archive, read in one pass. Each message has its own folder's role."""

    is_mixed = True

    def holds_mail(self) -> bool:
        """Whether there is a message in it, or a reason why it cannot be read."""
        return any(isinstance(item, RawMessage) or item.reason != NOT_MAIL for item in self.read())

    def read(self, bookmark: str = "", known: Known = never) -> Items:
        try:
            allowance = Allowance(self.path.stat().st_size)
            for member in self._members():
                parts = member.name.replace("\\", "/").split("/")
                if any(map(is_leftover, parts)) or _is_unfinished_delivery(parts):
                    continue
                source = f"{self.key}/{printable(member.name)}"
                try:
                    if not known(source):
                        yield from self._read_member(member, parts, source, allowance)
                except LimitError:
                    raise
                except _ARCHIVE_ERRORS as error:
                    yield unreadable(source, error)
        except _ARCHIVE_ERRORS as error:
            yield unreadable(self.key, error)

    def _read_member(
        self, member: _Member, parts: list[str], source: str, allowance: Allowance
    ) -> Items:
        with expanded(member.open(), allowance) as packed, unpacked(packed, allowance) as stream:
            in_maildir = parts[-2:-1] in (["cur"], ["new"])
            is_mailbox = not is_message_name(source) and kind_of(stream.peek(), source) == "mbox"
            if is_index(parts[-1]) and not is_mailbox:
                return
            folders = parts if is_mailbox and not in_maildir else parts[:-1]
            role = role_within([*self.name.split("/"), *folder_names(folders)])
            marks = name_marks(parts[-1], {})
            for item in read_contents(stream, source, role, member.size, one_message=bool(marks)):
                if isinstance(item, RawMessage):
                    item = item._replace(bookmark="")
                    yield marks.on(item) if marks else item
                else:
                    yield item

    @abstractmethod
    def _members(self) -> Iterator[_Member]:
        """The files in it that are not empty."""


class Zip(Archive):
    """A .zip file."""

    def __init__(self, path: Path, name: str, role: Role) -> None:
        super().__init__(path, name, role)
        self.size = 0
        with suppress(*_ARCHIVE_ERRORS):  # `read` reports them
            self.size = sum(member.size for member in self._members() if _may_be_mail(member))

    def _members(self) -> Iterator[_Member]:
        try:
            archive = zipfile.ZipFile(self.path)
        except zipfile.BadZipFile as error:
            raise SourceError("it is damaged, or has not finished downloading") from error
        with archive:
            entries = [entry for entry in archive.infolist() if entry.file_size]
            Allowance(self.path.stat().st_size).spend(sum(entry.file_size for entry in entries))
            for entry in entries:
                yield _Member(
                    entry.filename, entry.file_size, partial(_open_zipped, archive, entry)
                )


class Tar(Archive):
    """A .tar file, which may be compressed."""

    def __init__(self, path: Path, name: str, role: Role) -> None:
        super().__init__(path, name, role)
        self.size = unpacked_size(path)

    def _members(self) -> Iterator[_Member]:
        with open_unpacked(self.path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for entry in archive:
                if entry.isfile() and entry.size:
                    yield _Member(entry.name, entry.size, partial(archive.extractfile, entry))


def _open_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise SourceError("it needs a password")
    # zipfile expands the other methods in steps of unlimited size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SourceError("it is compressed in an unusual way, so unpack the archive first")
    return archive.open(entry)


def _may_be_mail(member: _Member) -> bool:
    """Keeps a Takeout's photographs and documents out of the estimate of its size."""
    if member.size < 1 << 20:
        return True
    with expanded(member.open(), Allowance(member.size)) as stream:
        return kind_of(stream.peek(), member.name) != "other" or member.name.endswith(".gz")


def _is_unfinished_delivery(parts: list[str]) -> bool:
    return parts[-2:-1] == ["tmp"] and parts[-1][:1].isdigit() and not is_message_name(parts[-1])
