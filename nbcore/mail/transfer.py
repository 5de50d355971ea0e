"""Undoes transfer encodings, keeping what a damaged one still holds. Frozen: see identity.py."""

import binascii
import re
from contextlib import suppress
from functools import lru_cache

_SPELLINGS = {"base64": "base64", "quoted": "quoted-printable", "uue": "uuencode"}
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+\n")
_CRS_BEFORE_LF = re.compile(rb"\r(?<!\r\r)\r*+\n")
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]")
_UUENCODED = re.compile(rb"^begin [0-7]{3,4} .*\n", re.MULTILINE)


@lru_cache(maxsize=64)
def encoding_name(field: bytes) -> str:
    """The standard name for a Content-Transfer-Encoding, however it is spelt."""
    name = re.sub(r"[^a-z0-9]", "", field.decode("latin-1").lower())
    return next((standard for sign, standard in _SPELLINGS.items() if sign in name), name)


def decode_transfer(data: bytes, encoding: str) -> bytes:
    if encoding == "quoted-printable":
        return binascii.a2b_qp(_PADDED_SOFT_BREAK.sub(b"=\n", with_lf(data)))
    if encoding == "base64":
        try:
            return binascii.a2b_base64(data.translate(None, b"\r\n"), strict_mode=True)
        except binascii.Error:
            return _salvage_base64(data)
    if encoding == "uuencode":
        return _uudecode(with_lf(data))
    return data


def with_lf(data: bytes) -> bytes:
    """With LF for each CR, CRLF, and CRLF that has been converted again and again."""
    if 0x0D not in data:
        return data
    data = data.replace(b"\r\n", b"\n")
    return _CRS_BEFORE_LF.sub(b"\n", data).replace(b"\r", b"\n") if 0x0D in data else data


def decode_base64(data: bytes) -> bytes:
    """Decodes blocks that follow one another, with or without their padding."""
    blocks = _NOT_BASE64.sub(b"", data).split(b"=")
    whole = (block[:-1] if len(block) % 4 == 1 else block for block in blocks if block)
    return b"".join(binascii.a2b_base64(block + b"==") for block in whole)


def _salvage_base64(data: bytes) -> bytes:
    """Decodes the encoded lines. Plain ones, such as a mailing list's footer, follow them."""
    encoded: list[bytes] = []
    plain: list[bytes] = []
    in_block = True
    for line in data.strip().splitlines():
        in_block = _is_base64(line, in_block)
        if in_block:
            encoded.append(line)
            in_block = not line.endswith(b"=")
        elif line or plain:
            plain.append(line)
    return b"\n".join([decode_base64(b"".join(encoded)), *plain])


def _is_base64(line: bytes, in_block: bool) -> bool:
    words = line.split()
    letters = b"".join(words)
    strays = len(_NOT_BASE64.findall(letters))
    if not letters or strays * 8 > len(letters) or b"://" in letters or b"@" in letters[1:-1]:
        return False
    if all(word.istitle() or word.islower() for word in words) and letters.isalpha():
        return in_block and len(letters) < 4  # ordinary words, unless they are a block's last bytes
    if len(words) > 1:
        return len(letters) >= 16 * len(words) or all(len(word) % 4 == 0 for word in words)
    return in_block or len(letters) >= 40 or (not strays and len(letters) % 4 == 0)


def _uudecode(data: bytes) -> bytes:
    begin = _UUENCODED.search(data)
    if not begin:
        return data
    decoded = []
    for line in data[begin.end() :].partition(b"\nend")[0].splitlines():
        with suppress(binascii.Error):
            decoded.append(binascii.a2b_uu(line) if line else b"")
    return b"".join(decoded)
