"""Finds header fields. Frozen: see identity.py."""

import re
from functools import lru_cache

from nbcore.mail.limits import MAX_HEADER_BYTES, MAX_HEADER_LINES, past_limit

_VALUE = rb"[ \t]*+:(.*+(?:\n[ \t].*+)*+)"
_MAIN_NAMES = rb"from|subject|date|message-id|content-(?:type|transfer-encoding|disposition)"
_MAIN_FIELD = re.compile(rb"\n(%b)%b" % (_MAIN_NAMES, _VALUE), re.IGNORECASE)
_FIELD_START = re.compile(rb"[!-9;-~]++[ \t]*+:")
_END_OF_FIELDS = re.compile(rb"\n(?![ \t]|[!-9;-~]++[ \t]*+:)")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_TELLING_NAMES = rb"%b|to|cc|reply-to|received|mime-version|(?:x|list)-[\w-]++" % _MAIN_NAMES
_TELLING_FIELD = re.compile(rb"\n(?:%b)[ \t]*+:" % _TELLING_NAMES, re.IGNORECASE)


def split_head(raw: bytes, start: int, end: int) -> tuple[bytes, int]:
    """The header block at `start`, with LF line ends, and where the body begins."""
    window = min(end, start + MAX_HEADER_BYTES + 1)
    stop = start
    if _FIELD_START.match(raw, start, window):
        found = _END_OF_FIELDS.search(raw, start, window)
        stop = found.end() if found else window
    if stop < window and raw[stop] not in b"\r\n":
        stop = _past_stray_lines(raw, stop, window)
    body = stop + (2 if raw.startswith(b"\r\n", stop, end) else raw.startswith(b"\n", stop, end))
    if stop == start:
        return b"", body
    if stop - start > MAX_HEADER_BYTES:
        raise past_limit(MAX_HEADER_BYTES, "bytes of headers")
    head = raw[start:stop]
    if 0x0D in head:
        head = head.replace(b"\r\n", b"\n").replace(b"\r", b" ")
    if len(head) > MAX_HEADER_LINES and head.count(b"\n") > MAX_HEADER_LINES:
        raise past_limit(MAX_HEADER_LINES, "header lines")
    return (head if head.endswith(b"\n") else head + b"\n"), body


def _past_stray_lines(raw: bytes, stray: int, end: int) -> int:
    """A line that is no field is a badly folded header if more follow; else it starts the body."""
    blank = _BLANK_LINE.search(raw, stray, end)
    last = blank.start() + 1 if blank else end
    is_header = not raw.startswith(b"--", stray) and _TELLING_FIELD.search(raw, stray, last)
    return last if is_header else stray


def main_fields(head: bytes) -> dict[bytes, bytes]:
    """The raw fields that every message is asked for, by lower-case name. The first one wins."""
    fields: list[tuple[bytes, bytes]] = _MAIN_FIELD.findall(b"\n" + head)
    return {name.lower(): value for name, value in reversed(fields)}


def find_header(head: bytes, name: str) -> bytes:
    found = _field_pattern(name).search(b"\n" + head)
    return found[1] if found else b""


@lru_cache(maxsize=128)
def _field_pattern(name: str) -> re.Pattern[bytes]:
    return re.compile(b"\n" + re.escape(name.encode()) + _VALUE, re.IGNORECASE)
