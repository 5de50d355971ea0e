"""Finds header fields and decodes their values."""

import binascii
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from nbcore.mail.charsets import codec_for, decode_text
from nbcore.mail.limits import MAX_HEADER_BYTES, MAX_HEADER_LINES, past_limit
from nbcore.mail.transfer import decode_base64

_VALUE = rb"[ \t]*+:(.*+(?:\n[ \t].*+)*+)"
_MAIN_NAMES = rb"from|subject|date|message-id|content-(?:type|transfer-encoding|disposition)"
_MAIN_FIELD = re.compile(rb"\n(%b)%b" % (_MAIN_NAMES, _VALUE), re.IGNORECASE)
_FIELD_START = re.compile(rb"[!-9;-~]++[ \t]*+:")
_END_OF_FIELDS = re.compile(rb"\n(?![ \t]|[!-9;-~]++[ \t]*+:)")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_TELLING_NAMES = rb"%b|to|cc|reply-to|received|mime-version|(?:x|list)-[\w-]++" % _MAIN_NAMES
_TELLING_FIELD = re.compile(rb"\n(?:%b)[ \t]*+:" % _TELLING_NAMES, re.IGNORECASE)
# An atomic group, as Python before 3.11.5 (Debian 12's) mismatches a lookahead inside (...)*+.
_ENCODED_WORD = re.compile(rb"=\?([^?\s]*+)\?([bq])\?((?>(?:[^?]++|\?(?![=bq]))*))(?:\?=|\Z)", re.I)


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
    return {name.lower(): value for name, value in reversed(_MAIN_FIELD.findall(b"\n" + head))}


def find_header(head: bytes, name: str) -> bytes:
    found = _field_pattern(name).search(b"\n" + head)
    return found[1] if found else b""


@lru_cache(maxsize=128)
def _field_pattern(name: str) -> re.Pattern[bytes]:
    return re.compile(b"\n" + re.escape(name.encode()) + _VALUE, re.IGNORECASE)


def decode_header(value: bytes, charset: str = "") -> str:
    """A field's text on one line. `charset` is the likeliest one for raw 8-bit bytes."""
    text = value.decode("latin-1")
    if "=?" in text:
        text = _decode_words(value, charset)
    elif not text.isascii() or "\x1b" in text or "\0" in text:
        text = _decode_raw(value.strip(), charset)
    return " ".join(text.split())


def _decode_raw(value: bytes, charset: str) -> str:
    # A body in UTF-16 or UTF-7 says nothing of its headers, and UTF-8 needs no label.
    return decode_text(value, "" if codec_for(charset).startswith(("utf", "hz")) else charset)


def _decode_words(value: bytes, charset: str) -> str:
    # Senders cut words anywhere, even inside a character, so neighbours are decoded together.
    texts = []
    for codec, words in groupby(_words(value), itemgetter(0)):
        runs = groupby(words, itemgetter(1))
        data = b"".join(_unwrap(kind, [word[2] for word in run], codec) for kind, run in runs)
        texts.append(_decode_raw(data, charset) if codec is None else decode_text(data, codec))
    return "".join(texts)


def _words(value: bytes) -> Iterator[tuple[str | None, bytes, bytes]]:
    """Each encoded word's codec, kind and content. The text between them has no codec or kind."""
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        if (between := value[position : word.start()]).strip():
            yield None, b"", between
        codec = codec_for(word[1][:40].decode("latin-1").partition("*")[0])
        yield codec, word[2].lower(), word[3].replace(b"\n ", b"").replace(b"\n\t", b"")
        position = word.end()
    yield None, b"", value[position:]


def _unwrap(kind: bytes, words: list[bytes], codec: str | None) -> bytes:
    joined = b"".join(words)
    if kind != b"b":
        return binascii.a2b_qp(joined, header=True) if kind else joined
    if not any(len(word) % 4 for word in words[:-1]):
        return decode_base64(joined)

    # Either the words were cut between any two letters, or each has lost its padding.
    def faults(data: bytes) -> int:
        text = data.decode(codec or "utf-8", "replace")
        return sum(letter == "\ufffd" or not letter.isprintable() for letter in text)

    return min(decode_base64(b"=".join(words)), decode_base64(joined), key=faults)
