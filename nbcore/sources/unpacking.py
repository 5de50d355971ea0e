"""Streams the plain bytes out of compressed and UTF-16 files, within a limit."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from nbcore.errors import LimitError, SourceError
from nbcore.sources.recognise import HEAD_BYTES

# Real mail shrinks to between a half and a twentieth of its size.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 250_000_000

READ_ERRORS = (OSError, LimitError, SourceError)
_GZIP, _XZ, _ZSTD = b"\x1f\x8b\x08", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd"
_BZIP2 = b"BZh"
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Allowance:
    """How many more bytes one file may expand to."""

    def __init__(self, packed_size: int) -> None:
        self._left = FREE_EXPANSION_BYTES + MAX_EXPANSION * packed_size

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise LimitError(f"it expands past the limit of {MAX_EXPANSION} times its size")


class _Expanding(io.RawIOBase):
    """A decoder's output. Damage reads as the end, so that all that came before it is kept."""

    def __init__(self, decoder: Any, allowance: Allowance) -> None:
        self._read = decoder.read if isinstance(decoder, codecs.StreamRecoder) else decoder.read1
        self._allowance = allowance
        self._pending = bytearray()
        self.damage: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending
        try:
            while len(data) < len(buffer) and not self.damage and (more := self._read(HEAD_BYTES)):
                self._allowance.spend(len(more))
                data += more
        except LimitError:
            raise
        except Exception as error:  # each decoder has errors of its own
            self.damage = error
        size = min(len(data), len(buffer))
        buffer[:size] = data[:size]
        del data[:size]
        return size


class _Zstd:
    """zstandard's own reader takes a file that was cut short for a whole one."""

    def __init__(self, stream: IO[bytes]) -> None:
        import zstandard

        self._stream = stream
        self._decompressor = zstandard.ZstdDecompressor()
        self._frame = self._decompressor.decompressobj()

    def read1(self, size: int) -> bytes:
        # Small steps, since four bytes can expand to 128 kB.
        while packed := (self._frame.eof and self._frame.unused_data) or self._stream.read(512):
            if self._frame.eof:
                self._frame = self._decompressor.decompressobj()
            if plain := self._frame.decompress(packed):
                return plain
        if not self._frame.eof:
            raise EOFError
        return b""


@contextmanager
def expanded(decoder: Any, allowance: Allowance) -> Iterator[io.BufferedReader]:
    """A stream of what `decoder` gives. If that was cut short, leaving raises SourceError."""
    source = _Expanding(decoder, allowance)
    yield io.BufferedReader(source, HEAD_BYTES)
    if source.damage:
        raise SourceError("it is damaged or cut short") from source.damage


@contextmanager
def unpacked(stream: io.BufferedReader, allowance: Allowance) -> Iterator[io.BufferedReader]:
    """The stream itself, or what it holds if it is compressed or was saved as UTF-16."""
    decoder = _decoder(stream, stream.peek()[:6])
    if decoder is None:
        yield stream
    else:
        with expanded(decoder, allowance) as plain:
            yield plain


@contextmanager
def open_unpacked(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file's plain bytes. `peek` gives the first HEAD_BYTES."""
    with (
        path.open("rb", HEAD_BYTES) as file,
        unpacked(cast(io.BufferedReader, file), Allowance(path.stat().st_size)) as stream,
    ):
        yield stream


def head_of(path: Path) -> bytes:
    """The first plain bytes of a file. Damage is left for whoever reads the rest to report."""
    with suppress(SourceError), open_unpacked(path) as stream:
        head = stream.peek()
    return head


def unpacked_size(path: Path) -> int:
    """About how many bytes `open_unpacked` gives."""
    size = path.stat().st_size
    with path.open("rb") as file:
        magic = file.read(6)
        if magic.startswith(_GZIP) and 8 < size < 1 << 30:
            file.seek(-4, io.SEEK_END)  # the length is last, unless the file was cut short
            return min(int.from_bytes(file.read(), "little"), 20 * size)
    return 2 * size if magic.startswith((_GZIP, _BZIP2, _XZ, _ZSTD)) else size


def _decoder(stream: IO[bytes], magic: bytes) -> object | None:
    if magic.startswith(_GZIP):
        import gzip

        return gzip.GzipFile(fileobj=stream, mode="rb")
    if magic.startswith(_BZIP2) and magic[3:4].isdigit():
        import bz2

        return bz2.BZ2File(stream)
    if magic.startswith(_XZ):
        import lzma

        return lzma.LZMAFile(stream)
    if magic.startswith(_ZSTD):
        return _Zstd(stream)
    if magic.startswith(_UTF16):
        return codecs.EncodedFile(stream, "utf-8", "utf-16", "replace")
    return None
