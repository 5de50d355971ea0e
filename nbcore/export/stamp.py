"""The X-Hamlight header, added and removed without disturbing any other byte."""

import re
from codecs import BOM_UTF8

from nbcore.results import Verdict

# A lone CR ends lines only where the whole header block is written that way. Elsewhere it is text.
_HEADER_IN_CR_LINES = re.compile(rb"[^\r\n]*+\r(?:[^\r\n]++\r)*(?:\r(?!\n)|[^\r\n]*+\Z)")


def stamp(raw: bytes, verdict: Verdict, p_spam: float) -> bytes:
    """The message with its verdict as the first header, and no other copy of that header."""
    probability = re.sub(r"(?<=\d)0+$", "", f"{p_spam:.6f}")
    opening, headers, rest, line_end = _split(raw)
    header = f"X-Hamlight: {verdict}; p={probability}".encode() + line_end
    return b"".join((opening, header, headers, rest))


def unstamp(raw: bytes) -> bytes:
    """The message with no X-Hamlight header."""
    opening, headers, rest, _ = _split(raw)
    return b"".join((opening, headers, rest))


def _split(raw: bytes) -> tuple[bytes, bytes, memoryview, bytes]:
    """What must stay first, the headers without stamps, the rest, and the line end in use."""
    end = b"\r" if _HEADER_IN_CR_LINES.match(raw) else b"\n"
    line = rb"[^%b]*+%b" % (end, end)
    # An indented first line would read as a continuation of the stamp, so it stays above.
    opening = re.match(rb"(?:%b)?(?:From %b)?(?:[ \t]%b)*" % (BOM_UTF8, line, line), raw)
    start = opening.end() if opening else 0
    blank_line = re.search(rb"(?<![^%b])\r?%b" % (end, end), memoryview(raw)[start:])
    stop = start + blank_line.start() if blank_line else len(raw)
    any_line = rb"[^%b]*+%b?" % (end, end)
    stamps = rb"(?i)(?<![^%b])X-Hamlight[ \t]*+:%b(?:[ \t]%b)*" % (end, any_line, any_line)
    first_end = raw.find(end, start)
    uses_crlf = first_end > 0 and raw[first_end - 1 : first_end + 1] == b"\r\n"
    headers = re.sub(stamps, b"", raw[start:stop])
    return raw[:start], headers, memoryview(raw)[stop:], b"\r\n" if uses_crlf else end
