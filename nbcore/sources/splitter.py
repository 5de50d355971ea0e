"""Cuts an mbox of any dialect into messages, holding little more than one at a time.

A sender chooses a message's boundary and Content-Length, so neither may carry it past mail that
was delivered after it.
"""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.sources.arrival import time_of
from nbcore.sources.read_ahead import CHUNK_BYTES, ReadAhead
from nbcore.sources.recognise import (
    BOM,
    EXPORT_SEPARATOR,
    SEPARATOR_BYTES,
    is_separator,
)

_FARTHEST_COUNT = 1 << 25  # how far ahead to look for the end that Content-Length gives

# The headers that say where a message ends, and the blank line that ends them, in one pass.
_NOTABLE = re.compile(
    rb"\n(?:\r?\n|(?=[Cc][Oo])(?i:(content-length|content-type(?=:\s*multipart)))"
    rb":(.*(?:\n[ \t].*)*))"
)
_BOUNDARY = re.compile(rb'boundary\s*=\s*(?:"([^"\r\n]{1,200})"|([^\s;"]{1,200}))', re.I)
_DELIVERED = re.compile(
    rb"\n(?:received|return-path|delivered-to|status|x-uid|x-evolution|x-gm|x-mozilla)[\w-]*:", re.I
)
_FROM = re.compile(rb"From ")
# The beginning of a separator that is still being written is no part of the message before it.
_CUT_SEPARATOR = re.compile(rb"\n\r?\n(F|Fro?|From(?: \S*(?: +(?:[MTWFS][\w :+-]*)?)?)?)\Z")
_ESCAPE = re.compile(rb"\n>(>*From )")


class Piece(NamedTuple):
    """One message of a mailbox, or the text before the first."""

    offset: int
    length: int  # in the file
    separator: bytes
    raw: bytes | None  # None if it is too large
    head: bytes  # its headers
    unfinished: bool  # the file ends before the message does
    quoted: bool  # it may be text inside the message before it, and so a sender's work
    checksum: int  # of the mailbox up to the end of its headers


class Splitter:
    """Iterates over the pieces of a stream."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._held = ReadAhead(stream)
        self._data = self._held.data
        self._quoted_until = 0  # the offset up to which a separator may be part of a body
        self._spaced = False  # whether the last message ended in a blank line

    def skip(self, offset: int) -> None:
        """Pass over all before the piece at `offset`."""
        while self._held.offset < offset and self._held.have(1):
            self._held.drop(min(offset - self._held.offset, len(self._data)))

    def __iter__(self) -> Iterator[Piece]:
        data = self._data
        start = len(BOM) if self._held.have(len(BOM)) and data.startswith(BOM) else 0
        while start < len(data):
            if start >= CHUNK_BYTES and 2 * start >= len(data):
                self._held.drop(start)
                start = 0
            piece = self._piece(start)
            yield piece
            start = piece.offset + piece.length - self._held.offset

    def _piece(self, start: int) -> Piece:
        data, offset = self._data, self._held.offset + start
        quoted = offset < self._quoted_until
        limit = start + MAX_MESSAGE_BYTES
        self._held.have(start + SEPARATOR_BYTES)
        first = start
        if data.startswith(b"From ", start):
            first = data.find(b"\n", start) + 1 or len(data)
        exported = data.startswith(EXPORT_SEPARATOR, start)
        end, escaped = self._next_separator(start + 1, limit, first * exported)
        first = min(first, end)
        headers, body = self._headers(first, end)
        closed = True
        if headers and not exported and end <= limit:
            end, closed = self._true_end(start, headers, body, own_end := end)
            escaped = escaped and end == own_end  # its writer escaped nothing
        if end > limit:
            length = self._discard(end) - offset
            return Piece(offset, length, b"", None, b"", False, quoted, 0)
        if data[end - 1] != ord("\n"):
            self._quoted_until = max(self._quoted_until, self._held.offset + end + 1)
        last = end
        if end == len(data) and (cut := _CUT_SEPARATOR.search(data, max(body, end - 400), end)):
            last = cut.start(1)
        blank = (
            1 if data.endswith(b"\n\n", first, last) else 2 * data.endswith(b"\n\r\n", first, last)
        )
        raw = bytes(memoryview(data)[first : last - blank])
        if not raw.endswith(b"\n"):
            raw = raw.removesuffix(BOM).rstrip(b"\0")
        if escaped:
            raw = _ESCAPE.sub(rb"\n\1", raw)
        unfinished = end == len(data) and not (
            closed and raw.endswith(b"\n") and (blank or not self._spaced)
        )
        self._spaced = bool(blank)
        self._held.sum_up_to(body)
        separator, head = bytes(data[start:first]), bytes(data[first:body])
        return Piece(
            offset, end - start, separator, raw, head, unfinished, quoted, self._held.checksum
        )

    def _true_end(
        self, start: int, headers: dict[bytes, bytes], body: int, end: int
    ) -> tuple[int, bool]:
        """Where a message ends that may quote another, and whether its multipart is closed."""
        data = self._data
        declared = _BOUNDARY.search(headers.get(b"content-type", b""))
        boundary = declared and (declared[1] or declared[2])
        closed = not boundary or data.rfind(b"--%b--" % boundary, body - 1, end) >= 0
        counted = self._counted_end(headers.get(b"content-length", b""), body, end)
        if end == len(data) or (closed and not counted):
            return end, closed
        next_end, _ = self._next_separator(end + 1, start + MAX_MESSAGE_BYTES)
        if next_end - start <= MAX_MESSAGE_BYTES and self._is_quotation(start, end, next_end):
            text = data[end:next_end]
            if next_end == counted or (boundary and not closed and _closes(text, boundary)):
                return next_end, True
        if counted:
            self._quoted_until = max(self._quoted_until, self._held.offset + counted)
        return end, closed

    def _is_quotation(self, start: int, at: int, end: int) -> bool:
        """Whether the piece at `at` shows no sign of having come after the one at `start`."""
        data = self._data
        _, body = self._headers(at + 1, end)
        outer, inner = (time_of(data[n : data.find(b"\n", n, end)]) for n in (start, at))
        is_later = outer and inner and inner > outer
        is_exported = data.startswith(EXPORT_SEPARATOR, at)
        return not (is_later or is_exported or _DELIVERED.search(data, at, body))

    def _next_separator(self, at: int, limit: int, exported_from: int = 0) -> tuple[int, bool]:
        """Where the next message starts, and whether a ">From " comes before it.

        Failing that, the end of the mailbox, or somewhere past `limit`. In a message that Hamlight
        exported, it is the first line after `exported_from` that begins with "From ".
        """
        data, escaped = self._data, False
        while True:
            match = _FROM.search(data, at)
            if match:
                at = match.start()
                if at + SEPARATOR_BYTES > len(data):
                    self._held.have(at + SEPARATOR_BYTES)
                if exported_from:
                    if at > exported_from and data[at - 1] == ord("\n"):
                        return at, escaped
                elif is_separator(data, at):
                    return at, escaped
                escaped = escaped or data[at - 1] == ord(">")
                at += 1
            else:
                at = max(at, len(data) - len(b"From"))
                if at <= limit and not self._held.have(len(data) + 1):
                    return len(data), escaped
            if at > limit:
                return at, escaped

    def _headers(self, first: int, end: int) -> tuple[dict[bytes, bytes], int]:
        """The notable headers of the message at `first`, and where its body starts."""
        headers: dict[bytes, bytes] = {}
        for match in _NOTABLE.finditer(self._data, max(first - 1, 0), end):
            name, value = match.groups()
            if name is None:
                return headers, match.end()
            headers.setdefault(name.lower(), value)
        return headers, end

    def _counted_end(self, count: bytes, body: int, end: int) -> int | None:
        """The end that Content-Length gives, if a message or the mailbox really ends there."""
        count = count.strip()
        if not count.isdigit() or len(count) > 9:
            return None
        at = body + int(count)
        if at <= end or at - end > _FARTHEST_COUNT:
            return None
        self._held.have(at + 4 + SEPARATOR_BYTES)
        if at > len(self._data):
            return None
        gap = self._data[at : at + 4]
        at += len(gap) - len(gap.lstrip(b"\r\n"))
        return at if at == len(self._data) or is_separator(self._data, at) else None

    def _discard(self, at: int) -> int:
        """Pass over the rest of a message without keeping it, and give the offset of its end."""
        while True:
            self._held.drop(at - 1)
            at, _ = self._next_separator(1, CHUNK_BYTES)
            if at <= CHUNK_BYTES:
                return self._held.offset + at


def _closes(text: bytearray, boundary: bytes) -> bool:
    """Whether the last line of `text` closes a multipart that `text` did not open."""
    opened = (match[1] or match[2] for match in _BOUNDARY.finditer(text))
    return text.rstrip().endswith(b"\n--%b--" % boundary) and boundary not in opened
