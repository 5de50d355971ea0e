"""Bodies that Outlook holds as RTF, which often wraps the HTML that was sent ([MS-OXRTFEX]).

striprtf supplies the tables. Its own reader drops wrapped HTML, and fails on damaged text.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from compressed_rtf import decompress
from striprtf.striprtf import charset_map, destinations, specialchars

from nbcore.sources.outlook.item import encoding_of

_TOKEN = re.compile(
    r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n\0]+)", re.S
)
_CODE_PAGE = re.compile(r"\\ansicpg(\d{1,5})")
_FONT = re.compile(r"\\f(\d{1,5})\\[^{};]{0,80}?fcharset(\d{1,3})")
_FONT_ENCODINGS = {charset: name for charset, name in charset_map.items() if name.startswith("cp")}
_UNICODE = "utf-16-le"


class _Group(NamedTuple):
    """What holds between a pair of braces."""

    encoding: str
    rtf_only: bool = False  # formatting that was added to wrapped HTML
    ignored: bool = False
    stand_in: int = 1  # the length of what follows each Unicode character, for old readers


def unpack(compressed: bytes) -> bytes:
    """The RTF in a compressed body, or nothing if it is absent or damaged."""
    try:
        return bytes(decompress(compressed))
    except Exception:  # the library raises this very class
        return b""


def wraps_html(rtf: bytes) -> bool:
    """Whether `content_of` gives HTML, rather than plain text."""
    return b"\\fromhtml" in rtf[:1024]


def content_of(rtf: bytes) -> str:
    """The text of an RTF body, or the HTML that it wraps."""
    runs = groupby(_characters(rtf.decode("latin-1")), key=itemgetter(0))
    return "".join(b"".join(data for _, data in run).decode(name, "replace") for name, run in runs)


def _characters(rtf: str) -> Iterator[tuple[str, bytes]]:
    """The content in small pieces, each with its encoding."""
    stated = _CODE_PAGE.search(rtf, 0, 1024)
    default = (encoding_of(int(stated[1])) if stated else None) or "cp1252"
    fonts = {font: _FONT_ENCODINGS.get(int(charset)) for font, charset in _FONT.findall(rtf)}
    group, outer, to_skip = _Group(default), [], 0
    for token in _TOKEN.finditer(rtf):
        word, argument, byte, symbol, brace, text = token.groups()
        if brace == "{":
            outer.append(group)
        elif brace and outer:
            group = outer.pop()
        elif word == "htmltag":
            group = group._replace(encoding=default, rtf_only=False)
        elif word in destinations or (
            symbol == "*" and not rtf.startswith(r"\htmltag", token.end())
        ):
            group = group._replace(ignored=True)
        elif word == "htmlrtf":
            group = group._replace(rtf_only=argument != "0")
        elif word == "f":
            group = group._replace(encoding=fonts.get(argument) or default)
        elif word == "uc":
            group = group._replace(stand_in=abs(int(argument or 1)))
        elif group.rtf_only or group.ignored:
            continue
        elif word == "u" and argument:
            yield _UNICODE, (int(argument) % 0x10000).to_bytes(2, "little")
            to_skip = group.stand_in
        elif special := specialchars.get(word or symbol):
            # An escaped brace or backslash may be the second byte of a Japanese character.
            encoding = group.encoding if special.isascii() else _UNICODE
            yield encoding, special.encode("ascii" if special.isascii() else _UNICODE)
        elif byte or text:
            data = bytes.fromhex(byte) if byte else text.encode("latin-1")
            if data[to_skip:]:
                yield group.encoding, data[to_skip:]
            to_skip = max(to_skip - len(data), 0)
