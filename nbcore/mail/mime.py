"""Splits a message into its tree of MIME parts. Bodies stay in place, as offsets.

Frozen: see identity.py.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from nbcore.mail.headers import main_fields, split_head
from nbcore.mail.limits import MAX_MESSAGE_BYTES, MAX_MIME_DEPTH, MAX_MIME_PARTS, past_limit
from nbcore.mail.parameters import parameters
from nbcore.mail.recoding import BYTE_ORDER_MARKS, marked_codec
from nbcore.mail.transfer import decode_transfer, encoding_name, with_lf

MESSAGE_TYPES = ("message/rfc822", "message/global", "message/news")
_MEDIA_TYPE = re.compile(rb"""[\s"']*+(?:\([^)]*+\)\s*+)?([\w.+-]++)\s*+/\s*+([\w.+-]++)""")
_AFTER_BOUNDARY = re.compile(rb"(--)(?![\w=])|[ \t]*+(?:\r?\n|\Z)")
_LIKELY_BOUNDARY = re.compile(rb"\n--(\S[^\r\n]{0,200})\r?\ncontent-", re.IGNORECASE)
_BEFORE_HEADERS = re.compile(rb"\s*+(?>(?:>?From (?![ \t]*+:).*+\n(?!\r?\n))*)(?:\xef\xbb\xbf)?")
_UNMARKED_UTF16 = re.compile(rb"([!-~]\0){3}|(?:\0[!-~]){3}")
_ODD_LINE_END = re.compile(rb"[^\r\n]*+\r(?!\n)")
_LONGEST_CACHED = 100


@dataclass(slots=True)
class Part:
    head: bytes
    fields: dict[bytes, bytes]
    content_type: str
    parameters: dict[str, bytes]
    charset: str
    encoding: str
    raw: bytes
    start: int
    end: int
    children: list["Part"]

    def content(self) -> bytes:
        return decode_transfer(self.raw[self.start : self.end], self.encoding)


def read_parts(raw: bytes) -> list[Part]:
    """Every part of a message, in order. The first is the message itself."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise past_limit(MAX_MESSAGE_BYTES, "bytes")
    raw = _as_sent(raw)
    reader = _Reader(raw)
    reader.message(raw, 0, len(raw), 0)
    return reader.parts


def _as_sent(raw: bytes) -> bytes:
    """Undoes what saving did: an editor's byte-order mark and charset, and odd line ends."""
    if raw.startswith(BYTE_ORDER_MARKS):
        codec = marked_codec(raw)
        raw = raw[3:] if codec == "utf-8-sig" else raw.decode(codec, "replace").encode()
    elif 0 in raw[:2] and (wide := _UNMARKED_UTF16.match(raw)):
        raw = raw.decode("utf-16-le" if wide[1] else "utf-16-be", "replace").encode()
    if _ODD_LINE_END.match(raw):
        raw = with_lf(raw)
    return raw


class _Reader:
    __slots__ = ("original", "parts")

    def __init__(self, raw: bytes) -> None:
        self.original = raw
        self.parts: list[Part] = []

    def message(self, raw: bytes, start: int, end: int, depth: int) -> Part:
        skipped = _BEFORE_HEADERS.match(raw, start, end)
        return self.part(raw, skipped.end() if skipped else start, end, depth, b"")

    def part(self, raw: bytes, start: int, end: int, depth: int, default_type: bytes) -> Part:
        if depth > MAX_MIME_DEPTH:
            raise past_limit(MAX_MIME_DEPTH, "levels of MIME nesting")
        if len(self.parts) >= MAX_MIME_PARTS:
            raise past_limit(MAX_MIME_PARTS, "MIME parts")
        head, start = split_head(raw, start, end)
        fields = main_fields(head)
        declared = fields.get(b"content-type", default_type)
        read_type = _common_type if len(declared) <= _LONGEST_CACHED else _content_type
        kind, details, charset = read_type(declared)
        encoding = encoding_name(fields.get(b"content-transfer-encoding", b"")[:40])
        part = Part(head, fields, kind, details, charset, encoding, raw, start, end, [])
        self.parts.append(part)
        if kind.startswith("multipart/"):
            self._split(part, depth + 1)
        elif kind in MESSAGE_TYPES:
            self._open(part, depth + 1)
        return part

    def _split(self, part: Part, depth: int) -> None:
        raw, start, end = part.raw, part.start, part.end
        default_type = b"message/rfc822" if part.content_type == "multipart/digest" else b""
        for boundary in _boundaries(part):
            for first, last in _sections(raw, start, end, boundary):
                part.children.append(self.part(raw, first, last, depth, default_type))
            if part.children:
                return
        part.content_type = "text/plain"

    def _open(self, part: Part, depth: int) -> None:
        if part.encoding not in ("base64", "quoted-printable"):
            part.children.append(self.message(part.raw, part.start, part.end, depth))
        elif part.raw is self.original:  # decoding at every level would copy it as many times
            content = part.content()
            part.children.append(self.message(content, 0, len(content), depth))


def _content_type(field: bytes) -> tuple[str, dict[str, bytes], str]:
    media = _MEDIA_TYPE.match(field)
    kind = b"/".join(media.groups()).decode().lower()[:100] if media else "text/plain"
    details = parameters(field)
    charset = re.match(rb"""(?:3D)?["' ]*+([\w.:-]{1,40})""", details.get("charset", b""))
    return kind, details, charset[1].decode().lower() if charset else ""


_common_type = lru_cache(maxsize=256)(_content_type)


def _boundaries(part: Part) -> Iterator[bytes]:
    """The declared boundary and then, in case that one is wrong, the one that the body uses."""
    if declared := part.parameters.get("boundary", b"").rstrip():
        yield declared
    if used := _LIKELY_BOUNDARY.search(part.raw, max(part.start - 1, 0), part.end):
        yield used[1].rstrip()


def _sections(raw: bytes, start: int, end: int, boundary: bytes) -> Iterator[tuple[int, int]]:
    """Where each part starts and ends. With no closing boundary, the last runs to the end."""
    delimiter = b"\n--" + boundary
    opened = None
    near_misses = 0
    position = max(start - 1, 0)
    while (found := raw.find(delimiter, position, end)) >= 0:
        position = found + len(delimiter)
        after = _AFTER_BOUNDARY.match(raw, position, end)
        if not after:  # an inner part's boundary may begin with this one
            near_misses += 1
            if near_misses > 2 * MAX_MIME_PARTS:
                raise past_limit(MAX_MIME_PARTS, "MIME parts")
            continue
        if opened is not None:
            yield opened, max(opened, found - (raw[found - 1] == 0x0D))
        if after[1]:
            return
        opened = after.end()
    if opened is not None:
        yield opened, end
