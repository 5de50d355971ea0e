"""Bodies that Outlook holds as RTF, which often wraps the HTML that was sent ([MS-OXRTFEX])."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from compressed_rtf import decompress
from striprtf.striprtf import rtf_to_text

from nbcore.sources.outlook.item import encoding_of

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.S
)
_CODE_PAGE = re.compile(rb"\\ansicpg(\d{1,5})")
_FONT = re.compile(rb"\{\\f(\d{1,5})\\[^{};]{0,80}?fcharset(\d{1,3})")
_FONT_CODE_PAGES = {
    **{0: 1252, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258},
    **{177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250},
}
_ESCAPES = {b"par": b"\n", b"line": b"\n", b"tab": b"\t", b"\\": b"\\", b"{": b"{", b"}": b"}"}
_TABLES = {b"fonttbl", b"colortbl", b"stylesheet", b"pict"}


class _Group(NamedTuple):
    """What holds between a pair of braces."""

    encoding: str
    rtf_only: bool = False
    ignored: bool = False
    stand_in: int = 1  # the length of what follows each Unicode character, for old readers


def unpack(compressed: bytes) -> bytes:
    """The RTF in a compressed body, or nothing if it is absent or damaged."""
    try:
        return bytes(decompress(compressed))
    except Exception:  # the library raises this very class
        return b""


def text_of(rtf: bytes) -> str:
    """The text of an RTF body."""
    # Line ends mean nothing in RTF. More of them stop striprtf's patterns taking cubic time.
    short_lines = re.sub(r"(?<!\\)(?=\{|\\f\d)", "\n", rtf.decode(_encoding(rtf), "replace"))
    text: str = rtf_to_text(short_lines, _encoding(rtf), "replace")  # type: ignore[no-untyped-call]
    # RTF writes an emoji as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def html_in(rtf: bytes) -> str:
    """The HTML that an RTF body wraps, if it wraps any."""
    if b"\\fromhtml" not in rtf[:1024]:
        return ""
    runs = groupby(_visible_characters(rtf), key=itemgetter(0))
    return "".join(b"".join(data for _, data in run).decode(name, "replace") for name, run in runs)


def _visible_characters(rtf: bytes) -> Iterator[tuple[str, bytes]]:
    """The wrapped HTML in small pieces, each with its encoding."""
    default = _encoding(rtf)
    fonts = {
        font: encoding_of(_FONT_CODE_PAGES.get(int(charset), 0)) or default
        for font, charset in _FONT.findall(rtf)
    }
    group, outer, to_skip = _Group(default), [], 0
    for token in _TOKEN.finditer(rtf):
        word, argument, byte, symbol, brace, text = token.groups()
        if brace == b"{":
            outer.append(group)
        elif brace and outer:
            group = outer.pop()
        elif word in _TABLES or (symbol == b"*" and not rtf.startswith(b"\\htmltag", token.end())):
            group = group._replace(ignored=True)
        elif word == b"htmltag":
            group = group._replace(encoding=default, rtf_only=False)
        elif word == b"htmlrtf":
            group = group._replace(rtf_only=argument != b"0")
        elif word == b"f":
            group = group._replace(encoding=fonts.get(argument, default))
        elif word == b"uc":
            group = group._replace(stand_in=abs(int(argument or 1)))
        elif group.rtf_only or group.ignored:
            continue
        elif word == b"u" and argument:
            yield "utf-16-le", (int(argument) % 0x10000).to_bytes(2, "little")
            to_skip = group.stand_in
        else:
            data = (
                bytes.fromhex(byte.decode()) if byte else text or _ESCAPES.get(word or symbol, b"")
            )
            if data[to_skip:]:
                yield group.encoding, data[to_skip:]
            to_skip = max(to_skip - len(data), 0)


def _encoding(rtf: bytes) -> str:
    stated = _CODE_PAGE.search(rtf, 0, 1024)
    return (encoding_of(int(stated[1])) if stated else None) or "cp1252"
