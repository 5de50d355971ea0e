"""Bytes to text, for bodies and for header values."""

import codecs
import re
from contextlib import suppress
from functools import lru_cache

import webencodings

from nbcore.mail.encoded_words import split_words

# Mail needs these beside the web's labels, or needs more of them than Python's codec of that name.
_MAIL_CODECS = {
    "gbk": "gb18030",
    "iso-2022-jp": "iso2022_jp_ext",
    "iso-2022-kr": "iso2022_kr",
    "hz-gb-2312": "hz",
    "utf-7": "utf-7",
    "unicode-1-1-utf-7": "utf-7",
    "ibm850": "cp850",
    "cp850": "cp850",
    "cp932": "cp932",
}
_ASCII = bytes(range(1, 0x80)).replace(b"\x1b", b"")  # less the signs of UTF-16 and ISO-2022
_LEAD, _SAMPLE = 100, 1_000  # bytes
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def decode_text(data: bytes, label: str = "") -> str:
    """Text in its declared charset or else a detected one, with no surrogates and no NUL."""
    return _decode(data, codec_for(label) or _detect(data))


def decode_header(value: bytes, charset: str = "") -> str:
    """A field's text on one line. `charset` is the likeliest one for raw 8-bit bytes."""
    text = value.decode("latin-1")
    if "=?" in text or not text.isascii() or "\x1b" in text or "\0" in text:
        words = list(split_words(value, codec_for))
        unlabelled = _header_codec(b"".join(data for codec, data in words if not codec), charset)
        text = "".join(_decode(data, codec or unlabelled) for codec, data in words)
    return " ".join(text.split())


@lru_cache(maxsize=256)
def codec_for(label: str) -> str:
    """Python's codec for a label; empty if the label is unknown or promises only ASCII."""
    web = webencodings.lookup(label)
    if web is None or web.name in ("replacement", "x-user-defined") or "ascii" in label.lower():
        return _MAIL_CODECS.get(label.lower(), "")
    return _MAIL_CODECS.get(web.name, str(web.codec_info.name))


def _decode(data: bytes, codec: str) -> str:
    text: str = webencodings.decode(data, webencodings.Encoding(codec, codecs.lookup(codec)))[0]
    if codec == "utf-7":
        return _SURROGATE.sub("\ufffd", text).replace("\0", "")
    return text.replace("\0", "") if 0 in data else text  # bytes are far quicker to search


def _detect(data: bytes) -> str:
    if data.isascii() and 0x1B not in data:
        return "utf-8"
    import chardet  # slow to load, and most runs never need it

    # It takes time by the byte, and learns nothing from the ASCII before the first other letter.
    start = max(len(data) - len(data.lstrip(_ASCII)) - _LEAD, 0)
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data[start:], encoding_era=era, max_bytes=_SAMPLE, prefer_superset=True)
    return found["encoding"] or "utf-8"


def _header_codec(data: bytes, charset: str) -> str:
    """Unlabelled text is UTF-8 by RFC 6532. Older programs wrote it in the body's charset."""
    with suppress(UnicodeDecodeError):
        if "\x1b" not in data.decode():
            return "utf-8"
    codec = codec_for(charset)
    return codec if codec and not codec.startswith("utf") else _detect(data)
