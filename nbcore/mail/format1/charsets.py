"""Bytes to text, as format 1 read them."""

import codecs
import re
from encodings.aliases import aliases
from functools import lru_cache

import webencodings

from nbcore.mail.recoding import BYTE_ORDER_MARKS, marked_codec

# Mail labelled with the first is written in the second, which extends it.
_SUPERSETS = {
    "big5": "cp950",
    "euc_jp": "euc_jis_2004",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
}
# Python also has codecs that are no charsets, such as "hex" and "punycode".
_CHARSETS = set(aliases.values()) - {"ascii"} | {"cp720", "cp737", "cp874", "koi8_u"}
_SEVEN_BIT = ("iso2022", "utf-7", "hz")
_WIDE = ("utf-16", "utf-32")
_DOUBLE_BYTE = {"big5hkscs", "cp932", "cp949", "cp950", "euc_jis_2004", "gb18030"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_EIGHT_BIT_LETTER = re.compile(rb"[\x80-\xff][A-Za-z\x80-\xff]")
_EIGHT_BIT_WORD = re.compile(rb"[\xa1-\xff][\xa1-\xff]{5,}")
_SAMPLED_BYTES = 200_000
_JAPANESE_ESCAPE = b"\x1b$B"


class GuessNeededError(Exception):
    """Format 1 asked a detector for this text's charset."""


def decode_text(data: bytes, label: str, guess: str) -> str:
    """`guess` is the codec that stands in for the detector's answer."""
    codec = codec_for(label)
    if data.startswith(BYTE_ORDER_MARKS):
        text = data.decode(marked_codec(data), "replace")
    elif codec.startswith(_WIDE) and (b"\0" in data or not data.isascii()):
        text = data.decode(_with_byte_order(codec, data), "replace")
    elif not data.isascii():
        text = _decode_eight_bit(data, codec, guess)
    elif 0x1B in data and _JAPANESE_ESCAPE in data:
        text = _decode_japanese(data)
    elif codec.startswith(_SEVEN_BIT):
        text = _SURROGATE.sub("\ufffd", data.decode(codec, "replace"))
    else:
        text = data.decode("ascii")
    return text.replace("\0", "") if "\0" in text else text


@lru_cache(maxsize=256)
def codec_for(label: str) -> str:
    """Python's codec for a label; empty if the label is unknown or promises only ASCII."""
    label = label.strip("\"' \t").lower()
    if "ascii" in label or not label.isascii():
        return ""
    web = webencodings.lookup(label)
    if web and web.name not in ("replacement", "x-user-defined") and label != "utf-16":
        name: str = web.codec_info.name
    else:
        key = re.sub(r"[^a-z0-9]+", "_", label).removeprefix("x_")
        key = re.sub(r"^(?:windows|win|cp|ms)_?(?=\d)", "cp", key)
        key = aliases.get(key, key)
        if key not in _CHARSETS or key.endswith(("_codec", "rot_13", "mbcs")):
            return ""
        name = codecs.lookup(key).name
    return _SUPERSETS.get(name, name)


def _with_byte_order(codec: str, data: bytes) -> str:
    if codec not in _WIDE:
        return codec
    return codec + ("-le" if data[1::2].count(0) > data[::2].count(0) else "-be")


def _decode_japanese(data: bytes) -> str:
    """ISO-2022-JP. Windows adds signs such as "①", which Python knows only in the 2004 edition."""
    newer = data.replace(_JAPANESE_ESCAPE, b"\x1b$(Q").replace(b"\x1b(J", b"\x1b(B")
    readings = data.decode("iso2022_jp_ext", "replace"), newer.decode("iso2022_jp_2004", "replace")
    return min(readings, key=lambda text: text.count("\ufffd"))


def _decode_eight_bit(data: bytes, codec: str, guess: str) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        pass
    else:
        # Other charsets are hardly ever valid UTF-8, except for a few double-byte characters.
        if codec not in _DOUBLE_BYTE or len(data) > 16 or max(text) >= "\u0800":
            return text
    if codec == "cp1252" and _is_not_western(data):  # many programs' label for any text
        codec = ""
    if codec and not codec.startswith(_SEVEN_BIT):
        text = data.decode(codec, "replace")
        if _mostly_sound(text):
            return text
    if _mostly_sound(text := data.decode("utf-8", "replace"), tolerance=10):
        return text
    return data.decode(_guess_codec(data, guess), "replace")


def _is_not_western(data: bytes) -> bool:
    """Western words have an accent here and there, never several different ones in a row."""
    run = _EIGHT_BIT_WORD.search(data, 0, _SAMPLED_BYTES)
    return bool(run and len(set(run[0])) >= 5)


def _mostly_sound(text: str, tolerance: int = 2) -> bool:
    """Whether the faults are few enough to be damage, and not a sign of another charset."""
    faults = text.count("\ufffd")
    return not faults or faults * tolerance <= len(text) - len(text.encode("ascii", "ignore"))


def _guess_codec(data: bytes, guess: str) -> str:
    lines = data[:_SAMPLED_BYTES].splitlines()
    sample = b"\n".join(line for line in lines if not line.isascii())[:4_000]
    if not _EIGHT_BIT_LETTER.search(sample):
        return "cp1252"
    if not guess:
        raise GuessNeededError
    return guess
