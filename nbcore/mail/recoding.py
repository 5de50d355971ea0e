"""Changes text to UTF-8 without guessing. Frozen: see identity.py.

The labels are listed here because a library's list, Python's included, grows with its versions.
"""

import codecs
import re
from functools import lru_cache

_CODECS = {
    "iso88591|latin1|(?:us)?ascii": "cp1252",
    "iso8859([2-9]|1[013-6])i?": r"iso8859_\1",
    "(?:windows|cp)(125[0-8]|874)": r"cp\1",
    "koi8([ru])": r"koi8_\1",
    "tis620": "cp874",
    "gb2312|gbk|gb18030": "gb18030",
    "big5": "cp950",
    "shiftjis|windows31j": "cp932",
    "eucjp": "euc_jp",
    "iso2022jp": "iso2022_jp_ext",
    "euckr|ksc56011987": "cp949",
    "utf16(?:le)?": "utf_16_le",
    "utf16be": "utf_16_be",
}
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
BYTE_ORDER_MARKS = tuple(_MARKS)


def marked_codec(data: bytes) -> str:
    """The codec named by the byte-order mark that the data starts with."""
    return next(codec for mark, codec in _MARKS.items() if data.startswith(mark))


@lru_cache(maxsize=256)
def exact_codec(label: str) -> str:
    """Python's codec for a common label; empty for UTF-8 and for any other."""
    name = re.sub("[^a-z0-9]", "", label.lower())
    for pattern, codec in _CODECS.items():
        if found := re.fullmatch(pattern, name):
            return found.expand(codec)
    return ""


def in_utf8(data: bytes, codec: str) -> bytes:
    """Bytes that the codec does not explain stay as they are, so that none is dropped."""
    if data.startswith(BYTE_ORDER_MARKS):
        codec = marked_codec(data)
    elif not codec or (data.isascii() and 0x1B not in data and 0 not in data):
        return data
    try:
        return data.decode(codec).encode()
    except UnicodeError:
        return data
