"""How the members of .zip and .tar files are listed and opened."""

import io
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import IO

from nbcore.errors import SourceError
from nbcore.sources.archives import ARCHIVE_ERRORS, Archive, Member
from nbcore.sources.recognise import kind_of
from nbcore.sources.roles import Role
from nbcore.sources.unpacking import (
    Allowance,
    expanded,
    open_unpacked,
    unpacked_size,
)

OLM_MESSAGES = "com.microsoft.__Messages"  # the directory that tells an .olm from another zip
_LARGEST_LINKED = 50_000_000  # bytes, which are held in memory


class Zip(Archive):
    """A .zip file."""

    def __init__(self, path: Path, name: str, role: Role) -> None:
        super().__init__(path, name, role)
        self.size = 0
        with suppress(*ARCHIVE_ERRORS):  # `read` reports them
            self.size = sum(member.size for member in self._members() if _may_be_mail(member))

    def _members(self) -> Iterator[Member]:
        try:
            archive = zipfile.ZipFile(self.path)
        except zipfile.BadZipFile as error:
            raise SourceError("it is damaged, or has not finished downloading") from error
        with archive:
            entries = [entry for entry in archive.infolist() if entry.file_size]
            Allowance(self.path.stat().st_size).spend(sum(entry.file_size for entry in entries))
            for entry in entries:
                yield Member(entry.filename, entry.file_size, partial(open_zipped, archive, entry))


class Tar(Archive):
    """A .tar file, which may be compressed."""

    def __init__(self, path: Path, name: str, role: Role) -> None:
        super().__init__(path, name, role)
        self.size = unpacked_size(path)

    def _members(self) -> Iterator[Member]:
        links = defaultdict(list)
        for entry, member in self._entries():
            if entry.islnk():
                links[entry.linkname].append(entry.name)
            elif entry.isfile() and entry.size:
                yield member
        # Dovecot copies mail as hard links. Their content is stored once, before them.
        for entry, member in self._entries() if links else ():
            if entry.isfile() and entry.size:
                content = cache(partial(_held, member))
                for name in links.pop(entry.name, ()):
                    yield Member(name, entry.size, partial(_reopened, content))

    def _entries(self) -> Iterator[tuple[tarfile.TarInfo, Member]]:
        with open_unpacked(self.path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for entry in archive:
                yield entry, Member(entry.name, entry.size, partial(archive.extractfile, entry))


def is_olm(path: Path) -> bool:
    with suppress(*ARCHIVE_ERRORS), zipfile.ZipFile(path) as archive:
        return any(f"{OLM_MESSAGES}/" in name for name in archive.namelist())
    return False


def open_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise SourceError("it needs a password")
    # zipfile expands the other methods in steps of unlimited size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SourceError("it is compressed in an unusual way, so unpack the archive first")
    return archive.open(entry)


def _held(member: Member) -> bytes:
    if member.size > _LARGEST_LINKED or not (stream := member.open()):
        raise SourceError("it is a link to a very large file, so unpack the archive first")
    return stream.read()


def _reopened(content: Callable[[], bytes]) -> IO[bytes]:
    return io.BytesIO(content())


def _may_be_mail(member: Member) -> bool:
    """Keeps a Takeout's photographs and documents out of the estimate of its size."""
    if member.size < 1 << 20:
        return True
    with expanded(member.open(), Allowance(member.size)) as stream:
        return kind_of(stream.peek(), member.name) != "other" or member.name.endswith(".gz")
