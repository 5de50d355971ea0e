"""Opens S/MIME mail that is signed but not encrypted, whose text lies inside the signature."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from nbcore.mail.limits import MAX_MIME_DEPTH, MAX_MIME_PARTS, past_limit
from nbcore.mail.mime import Part, read_parts

# The object identifiers and tags of RFC 5652.
_SIGNED_DATA = bytes.fromhex("2a864886f70d010702")
_DATA = bytes.fromhex("2a864886f70d010701")
_OCTETS, _IDENTIFIER, _OCTETS_IN_PIECES, _CONTENT = 0x04, 0x06, 0x24, 0xA0
_CONSTRUCTED = 0x20
_MOST_VALUES = 1_000_000
_MOST_SIGNATURES = 3  # one inside another: each copies the message


def open_signed(parts: list[Part]) -> list[Part]:
    """The parts, with what each opaque signature holds as its child. It is not verified."""
    if not any(map(_may_be_signed, parts)):
        return parts
    opened: list[Part] = []
    _open(parts[0], opened, 0, 0)
    return opened


def _may_be_signed(part: Part) -> bool:
    """Not a signed file, such as contract.pdf.p7m, which stays an attachment."""
    if not part.content_type.endswith(("pkcs7-mime", "octet-stream")):
        return False
    default = b"smime.p7m" if part.content_type.endswith("mime") else b""
    return part.parameters.get("name", default).lower() == b"smime.p7m"


def _open(part: Part, opened: list[Part], depth: int, signatures: int) -> Part:
    if depth > MAX_MIME_DEPTH:
        raise past_limit(MAX_MIME_DEPTH, "levels of MIME nesting")
    if len(opened) >= MAX_MIME_PARTS:
        raise past_limit(MAX_MIME_PARTS, "MIME parts")
    children = part.children
    may_open = signatures < _MOST_SIGNATURES and _may_be_signed(part)
    if may_open and (content := _signed_content(part.content())):
        children, signatures = read_parts(content)[:1], signatures + 1
    opened.append(copy := replace(part))
    copy.children = [_open(child, opened, depth + 1, signatures) for child in children]
    return copy


def _signed_content(data: bytes) -> bytes:
    values = islice(_values(data), _MOST_VALUES)
    identifiers = (value for tag, value in values if tag == _IDENTIFIER)
    if next(identifiers, None) != _SIGNED_DATA or _DATA not in identifiers:
        return b""
    pieces = []
    for tag, value in values:  # those after the identifier _DATA
        if tag not in (_CONTENT, _OCTETS_IN_PIECES, _OCTETS):
            break
        pieces.append(value)
    return b"".join(pieces)


def _values(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each BER tag and its value, in order. A constructed one is empty, and its members follow."""
    position = 0
    while position + 2 <= len(data):
        tag, length = data[position : position + 2]
        position += 2
        if length >= 0x80:
            start, position = position, position + length - 0x80
            length = int.from_bytes(data[start:position])
        if tag & _CONSTRUCTED:
            length = 0
        yield tag, data[position : position + length]
        position += length
