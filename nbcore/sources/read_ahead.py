"""The part of a mailbox that is held in memory while it is being split."""

import re
import zlib
from typing import IO

from nbcore.sources.recognise import has_cr_line_ends

CHUNK_BYTES = 1 << 18
_LONE_CR = re.compile(rb"\r(?!\n)")


class ReadAhead:
    """Grows at the end and is dropped from the start. Classic Mac OS line ends become newlines."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.data = bytearray()
        self.offset = 0  # of `data` in the mailbox
        self.checksum = 0  # of the mailbox up to the offset `_summed`
        self._summed = 0
        self._stream = stream
        self._ended = False
        self._cr: bool | None = None

    def have(self, length: int) -> bool:
        """Read until `length` bytes are held, and say whether they are."""
        while len(self.data) < length and not self._ended:
            chunk = self._stream.read(CHUNK_BYTES)
            self._ended = not chunk
            if self._cr is None:
                self._cr = has_cr_line_ends(chunk)
            self.data += _LONE_CR.sub(b"\n", chunk) if self._cr else chunk
        return len(self.data) >= length

    def sum_up_to(self, at: int) -> None:
        """Take `checksum` as far as `at` in `data`."""
        if (start := self._summed - self.offset) < at:
            self.checksum = zlib.crc32(memoryview(self.data)[start:at], self.checksum)
            self._summed = self.offset + at

    def drop(self, length: int) -> None:
        self.sum_up_to(length)
        del self.data[:length]
        self.offset += length
