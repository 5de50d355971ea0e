"""Cuts an mbox of any dialect into messages, holding little more than one at a time."""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.sources.recognise import BOM, SEPARATOR_BYTES, has_cr_line_ends, is_separator

_CHUNK_BYTES = 1 << 18
# How far to look for the end of an open MIME part. Searches that fail are charged against the
# bytes read, so that a mailbox full of damaged messages is still read in linear time.
_LEAST_REACH, _MOST_REACH = 1 << 16, 1 << 25
_MOST_MENTIONS = 1000  # of a boundary so short that it occurs in ordinary text

# The headers that matter to a mailbox, and the blank line that ends them, in one pass.
_NOTABLE = re.compile(
    rb"\n(?:\r?\n|(?=[Xx]-[MGSKEImgskei]|[Cc][Oo])(?i:("
    rb"x-mozilla-(?:status2?|keys)|x-gmail-labels|x-evolution|x-imap|x-(?:status|keywords)(?=: *\S)"
    rb"|content-length|content-type(?=:\s*multipart)"
    rb")):(.*(?:\n[ \t].*)*))"
)
_BOUNDARY = re.compile(rb'boundary\s*=\s*(?:"([^"\r\n]{1,200})"|([^\s;"]{1,200}))', re.I)
_BEFORE_DECLARED = (b"=", b'="', b"= ", b'= "', b"'")
_AFTER_DELIMITER = re.compile(rb"(?:--)?[ \t]*(?:\r?\n|\Z)")
_FROM = re.compile(rb"From ")
# The beginning of a separator that is still being written is no part of the message before it.
_CUT_SEPARATOR = re.compile(rb"\n\r?\n(F|Fro?|From(?: \S*(?: +(?:[MTWFS][\w :+-]*)?)?)?)\Z")
_ESCAPE = re.compile(rb"\n>(>*From )")
_LONE_CR = re.compile(rb"\r(?!\n)")


class Piece(NamedTuple):
    """One message of a mailbox, or the text before the first."""

    offset: int
    length: int  # in the file
    separator: bytes
    raw: bytes | None  # None if it is too large
    headers: dict[bytes, bytes]  # the first of each notable header, by its lower-case name
    head_length: int
    unfinished: bool  # the file ends before the message does


class Splitter:
    """Iterates over the pieces of a stream that stands at `offset` in its mailbox."""

    def __init__(self, stream: IO[bytes], offset: int = 0) -> None:
        self._stream = stream
        self._data = bytearray()
        self._offset = offset  # of `_data` in the mailbox
        self._ended = False
        self._cr: bool | None = None
        self._wasted = offset  # bytes searched in vain, and those that were never read
        self._spaced = False  # whether the last message ended in a blank line

    def __iter__(self) -> Iterator[Piece]:
        data = self._data
        start = len(BOM) if self._have(len(BOM)) and data.startswith(BOM) else 0
        while start < len(data):
            if start >= _CHUNK_BYTES and 2 * start >= len(data):
                self._drop(start)
                start = 0
            piece = self._piece(start)
            yield piece
            start = piece.offset + piece.length - self._offset

    def _piece(self, start: int) -> Piece:
        data, offset = self._data, self._offset + start
        end, escaped = self._next_separator(start + 1, start + MAX_MESSAGE_BYTES)
        first = start
        if data.startswith(b"From ", start):
            first = data.find(b"\n", start, end) + 1 or end
        headers, body = self._headers(first, end)

        closed = True
        if b"content-length" in headers and (counted := self._counted_end(headers, body, end)):
            end = counted
            # Of the two dialects that count, the one that leaves "From " alone escapes nothing.
            escaped = escaped and data.find(b"\nFrom ", body - 1, end) < 0
        elif boundary := _BOUNDARY.search(headers.get(b"content-type", b"")):
            name, searched = boundary[1] or boundary[2], body - 1
            while not (closed := data.rfind(b"--%b--" % name, searched, end) >= 0):
                searched = self._end_of_part(name, end)
                if searched < 0 or end - start > MAX_MESSAGE_BYTES:
                    break
                end, _ = self._next_separator(searched, start + MAX_MESSAGE_BYTES)

        if end - start > MAX_MESSAGE_BYTES:
            return Piece(offset, self._discard(end) - offset, b"", None, {}, 0, False)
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
        separator = bytes(data[start:first])
        return Piece(offset, end - start, separator, raw, headers, body - first, unfinished)

    def _next_separator(self, at: int, limit: int) -> tuple[int, bool]:
        """Where the next message starts, and whether a ">From " comes before it.

        Failing that, the end of the mailbox, or somewhere past `limit`.
        """
        data, escaped = self._data, False
        while True:
            found = _FROM.search(data, at)
            if found:
                at = found.start()
                if at + SEPARATOR_BYTES > len(data):
                    self._have(at + SEPARATOR_BYTES)
                if is_separator(data, at):
                    return at, escaped
                escaped = escaped or data[at - 1] == ord(">")
                at += 1
            else:
                at = max(at, len(data) - len(b"From"))
                if at <= limit and not self._have(len(data) + 1):
                    return len(data), escaped
            if at > limit:
                return at, escaped

    def _headers(self, first: int, end: int) -> tuple[dict[bytes, bytes], int]:
        """The notable headers of the message at `first`, and where its body starts."""
        headers: dict[bytes, bytes] = {}
        for found in _NOTABLE.finditer(self._data, max(first - 1, 0), end):
            name, value = found.groups()
            if name is None:
                return headers, found.end()
            headers.setdefault(name.lower(), value)
        return headers, end

    def _counted_end(self, headers: dict[bytes, bytes], body: int, end: int) -> int | None:
        """The end that Content-Length gives, if a message or the mailbox really ends there."""
        count = headers[b"content-length"].strip()
        if not count.isdigit() or len(count) > 9:
            return None
        at = body + int(count)
        if at <= end or at - end > _MOST_REACH:
            return None
        self._have(at + 4 + SEPARATOR_BYTES)
        if at > len(self._data):
            return None
        gap = self._data[at : at + 4]
        at += len(gap) - len(gap.lstrip(b"\r\n"))
        return at if at == len(self._data) or is_separator(self._data, at) else None

    def _end_of_part(self, boundary: bytes, at: int) -> int:
        """Where the MIME part that is open at `at` ends, or -1 if it was cut short."""
        credit = 2 * _MOST_REACH + self._offset + at - self._wasted
        limit = at + min(max(credit, _LEAST_REACH), _MOST_REACH)
        data, found, mentions = self._data, at, 0
        while found < limit and mentions < _MOST_MENTIONS and self._have(found + 1):
            stop = min(found + _CHUNK_BYTES, limit)
            self._have(stop + len(boundary) + SEPARATOR_BYTES)
            mention = data.find(boundary, found, stop + len(boundary))
            found = stop if mention < 0 else mention + len(boundary)
            if mention >= 0:
                mentions += 1
                if data.endswith(b"\n--", 0, mention) and _AFTER_DELIMITER.match(data, found):
                    return mention - len(b"\n--")
                if (
                    data.endswith(_BEFORE_DECLARED, 0, mention)
                    and data[found : found + 1] in b'"\r\n; '
                ):
                    break
        self._wasted += found - at
        return -1

    def _discard(self, at: int) -> int:
        """Pass over the rest of a message without keeping it, and give the offset of its end."""
        while True:
            self._drop(at - 1)
            at, _ = self._next_separator(1, _CHUNK_BYTES)
            if at <= _CHUNK_BYTES:
                return self._offset + at

    def _have(self, length: int) -> bool:
        """Read until `length` bytes are held, and say whether they are."""
        while len(self._data) < length and not self._ended:
            chunk = self._stream.read(_CHUNK_BYTES)
            self._ended = not chunk
            if self._cr is None:
                self._cr = has_cr_line_ends(chunk)
            self._data += _LONE_CR.sub(b"\n", chunk) if self._cr else chunk
        return len(self._data) >= length

    def _drop(self, length: int) -> None:
        del self._data[:length]
        self._offset += length
