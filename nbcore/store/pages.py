"""Reads rows straight from the pages of a damaged SQLite file.

SQLite reaches a row through the header, the schema and a tree of pages, so one bad page can hide
thousands of good rows. This looks at every page by itself. The layout is described at
https://www.sqlite.org/fileformat2.html.
"""

import io
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from nbcore.store.files import log_of
from nbcore.store.schema import PAGE_BYTES

_TABLE_LEAF = 13
_LEAF_HEADER = struct.Struct(">BHHHB")
_LOG_HEADER = struct.Struct(">16x8s8x")
_FRAME_HEADER = struct.Struct(">II8s8x")
_MOST_ON_PAGE = PAGE_BYTES - 35
_LEAST_ON_PAGE = (PAGE_BYTES - 12) * 32 // 255 - 23
_OVERFLOW_BYTES = PAGE_BYTES - 4
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_REAL = 7
_NONSENSE = (ValueError, IndexError, struct.error)


class Pages:
    """The file as its last commit left it."""

    def __init__(self, file: BinaryIO, log: BinaryIO) -> None:
        self._file, self._log = file, log
        self._in_log = _committed_frames(log)
        in_file = -(-file.seek(0, io.SEEK_END) // PAGE_BYTES)
        self.numbers = sorted({*range(2, in_file + 1), *self._in_log})

    def rows(self, number: int) -> Iterator[tuple[int, list[Any]]]:
        """The row ids and values that can be read on a page. Text is left as bytes."""
        page = self._read(number)
        with suppress(*_NONSENSE):
            kind, _, cells, _, _ = _LEAF_HEADER.unpack_from(page)
            if kind == _TABLE_LEAF:
                for start in struct.unpack_from(f">{cells}H", page, _LEAF_HEADER.size):
                    with suppress(*_NONSENSE):
                        size, start = _varint(page, start)
                        row_id, start = _varint(page, start)
                        yield row_id, _values(self._record(page, start, size))

    def _record(self, page: bytes, start: int, size: int) -> bytes:
        if size <= _MOST_ON_PAGE:
            return page[start : start + size]
        here = _LEAST_ON_PAGE + (size - _LEAST_ON_PAGE) % _OVERFLOW_BYTES
        end = start + (here if here <= _MOST_ON_PAGE else _LEAST_ON_PAGE)
        record = bytearray(page[start:end])
        following, seen = int.from_bytes(page[end : end + 4]), {0}
        while len(record) < size and following not in seen:
            seen.add(following)
            page = self._read(following)
            following = int.from_bytes(page[:4])
            record += page[4 : 4 + size - len(record)]
        return bytes(record)

    def _read(self, number: int) -> bytes:
        file = self._log if number in self._in_log else self._file
        try:
            file.seek(self._in_log.get(number, (number - 1) * PAGE_BYTES))
            return file.read(PAGE_BYTES)
        except OSError:  # a bad sector costs only its own page
            return b""


@contextmanager
def pages_of(path: Path) -> Iterator[Pages]:
    with ExitStack() as stack:
        file, log = stack.enter_context(path.open("rb", buffering=0)), log_of(path)
        yield Pages(file, stack.enter_context(log.open("rb")) if log.exists() else io.BytesIO())


def _committed_frames(log: BinaryIO) -> dict[int, int]:
    """Where the write-ahead log holds a newer copy of each page."""
    committed: dict[int, int] = {}
    pending = {}
    with suppress(struct.error):  # at the end of the log
        (salt,) = _LOG_HEADER.unpack(log.read(_LOG_HEADER.size))
        while True:
            number, commits, frame_salt = _FRAME_HEADER.unpack(log.read(_FRAME_HEADER.size))
            if frame_salt != salt:  # left over from an earlier log
                break
            pending[number] = log.tell()
            log.seek(PAGE_BYTES, io.SEEK_CUR)
            if commits:
                committed |= pending
                pending = {}
    return committed


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """The number, and where it ends. No number in a library needs the format's ninth byte."""
    number = 0
    for position in range(start, start + 8):
        number = number << 7 | data[position] & 0x7F
        if data[position] < 0x80:
            return number, position + 1
    raise ValueError


def _values(record: bytes) -> list[Any]:
    header_end, position = _varint(record, 0)
    if header_end > _LEAST_ON_PAGE:
        raise ValueError
    start = header_end
    values: list[Any] = []
    while position < header_end:
        kind, position = _varint(record, position)
        if kind in _CONSTANTS:
            size = 0
            values.append(_CONSTANTS[kind])
        elif kind in _INTEGER_BYTES:
            size = _INTEGER_BYTES[kind]
            values.append(int.from_bytes(record[start : start + size], signed=True))
        elif kind == _REAL:
            size = 8
            values.extend(struct.unpack_from(">d", record, start))
        else:
            size = (kind - 12) // 2
            values.append(record[start : start + size])
        start += size
    if start != len(record):
        raise ValueError
    return values
