"""The parameters of Content-Type and Content-Disposition. Frozen: see identity.py."""

import re
from urllib.parse import unquote_to_bytes

from nbcore.mail.recoding import exact_codec, in_utf8

_PARAMETER = re.compile(
    rb"""[;\s]([\w.-]++)(?:\*(\d{1,4}))?(\*?)\s*+=\s*+"""
    rb"""(?:"((?:[^"\\]|\\.)*+)"?|((?>(?:[^;\s]++|\s++(?![\w*-]++=|\())*)))"""
)
_QUOTED_PAIR = re.compile(rb'\\(["\\])')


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
    return in_utf8(data, exact_codec(charset[:40].decode("latin-1")))
