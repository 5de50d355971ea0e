"""Finds header fields and decodes their values."""

import binascii
import re
from functools import lru_cache
from urllib.parse import unquote_to_bytes

from nbcore.mail.charsets import codec_for, decode_text
from nbcore.mail.limits import MAX_HEADER_BYTES, MAX_HEADER_LINES, past_limit
from nbcore.mail.transfer import decode_base64, with_lf

_VALUE = rb"[ \t]*+:(.*+(?:\n[ \t].*+)*+)"
_MAIN_NAMES = rb"from|subject|date|message-id|content-(?:type|transfer-encoding|disposition)"
_MAIN_FIELD = re.compile(rb"\n(%b)%b" % (_MAIN_NAMES, _VALUE), re.IGNORECASE)
_FIELD_START = re.compile(rb"[!-9;-~]++[ \t]*+:")
_END_OF_FIELDS = re.compile(rb"\n(?![ \t]|[!-9;-~]++[ \t]*+:)")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_TELLING_FIELD = re.compile(rb"\n(?:%b|to|received|mime-version):" % _MAIN_NAMES, re.IGNORECASE)
_ENCODED_WORD = re.compile(rb"=\?([^?\s]*+)\?([bq])\?((?:[^?]|\?(?![=bq]))*+)(?:\?=|\Z)", re.I)
_PARAMETER = re.compile(
    rb"""[;\s]([\w.-]++)(?:\*(\d{1,4}))?(\*?)\s*+=\s*+"""
    rb"""(?:"((?:[^"\\]|\\.)*+)"?|((?:[^;\s]|\s++(?![\w*-]++=|\())*+))"""
)
_QUOTED_PAIR = re.compile(rb'\\(["\\])')


def split_head(raw: bytes, start: int, end: int) -> tuple[bytes, int]:
    """The header block at `start`, with LF line ends, and where the body begins."""
    if not _FIELD_START.match(raw, start, end):
        return b"", start
    window = min(end, start + MAX_HEADER_BYTES + 1)
    found = _END_OF_FIELDS.search(raw, start, window)
    stop = found.end() if found else window
    if stop < window and raw[stop] not in b"\r\n":
        # A stray line: either a badly folded header, or a body with no blank line before it.
        blank = _BLANK_LINE.search(raw, stop, window)
        last = blank.start() + 1 if blank else window
        if not raw.startswith(b"--", stop) and _TELLING_FIELD.search(raw, stop, last):
            stop = last
    if stop - start > MAX_HEADER_BYTES:
        raise past_limit(MAX_HEADER_BYTES, "bytes of headers")
    head = with_lf(raw[start:stop])
    if len(head) > MAX_HEADER_LINES and head.count(b"\n") > MAX_HEADER_LINES:
        raise past_limit(MAX_HEADER_LINES, "header lines")
    return (head if head.endswith(b"\n") else head + b"\n"), stop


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
    if b"=?" in value:
        text = _decode_words(value, charset)
    elif value.isascii() and 0x1B not in value and 0 not in value:
        text = value.decode()
    else:
        text = decode_text(value.strip(), charset)
    return " ".join(text.split())


def _decode_words(value: bytes, charset: str) -> str:
    # Senders cut words anywhere, even inside a character, so neighbours are decoded together.
    runs: list[tuple[str, bytes, list[bytes]]] = []
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        between = value[position : word.start()]
        if between.strip():
            runs.append((charset, b"", [between]))
        label, kind = word[1].decode("latin-1").partition("*")[0], word[2].lower()
        runs.append((label, kind, [word[3].replace(b"\n ", b"").replace(b"\n\t", b"")]))
        if len(runs) > 1 and runs[-2][1] == kind and codec_for(runs[-2][0]) == codec_for(label):
            runs[-2][2].extend(runs.pop()[2])
        position = word.end()
    runs.append((charset, b"", [value[position:]]))
    return "".join(decode_text(_unwrap(kind, words), label) for label, kind, words in runs)


def _unwrap(kind: bytes, words: list[bytes]) -> bytes:
    if kind == b"b":
        return decode_base64(b"".join(words))
    joined = b"".join(words)
    return binascii.a2b_qp(joined, header=True) if kind else joined


def parameters(value: bytes) -> dict[str, bytes]:
    """A field's parameters. Those in RFC 2231's pieces and charsets come back as UTF-8."""
    plain: dict[str, bytes] = {}
    pieces: dict[str, dict[int, tuple[bytes, bytes]]] = {}
    for name, number, star, quoted, bare in _PARAMETER.findall(value.replace(b"\n", b"")):
        key = name.decode().lower()
        text = _QUOTED_PAIR.sub(rb"\1", quoted) if 0x5C in quoted else quoted or bare.strip()
        if number or star:
            pieces.setdefault(key, {})[int(number or 0)] = (star, text)
        else:
            plain.setdefault(key, text)
    for key, numbered in pieces.items():
        plain[key] = _join_pieces([numbered[number] for number in sorted(numbered)])
    return plain


def _join_pieces(pieces: list[tuple[bytes, bytes]]) -> bytes:
    charset = b""
    escaped, first = pieces[0]
    if escaped and first.count(b"'") >= 2:
        charset, _language, first = first.split(b"'", 2)
        pieces[0] = (escaped, first)
    data = b"".join(unquote_to_bytes(text) if escaped else text for escaped, text in pieces)
    return decode_text(data, charset.decode("latin-1")).encode()
