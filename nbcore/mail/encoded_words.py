"""Unwraps a header's encoded words (RFC 2047). Frozen: see identity.py."""

import binascii
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from nbcore.mail.transfer import decode_base64

# An atomic group, as Python before 3.11.5 (Debian 12's) mismatches a lookahead inside (...)*+.
_ENCODED_WORD = re.compile(rb"=\?([^?\s]*+)\?([bq])\?((?>(?:[^?]++|\?(?![=bq]))*))(?:\?=|\Z)", re.I)


def split_words(
    value: bytes, codec_for: Callable[[str], str]
) -> Iterator[tuple[str | None, bytes]]:
    """Each stretch of a value and its codec, which is None for text that was not encoded."""
    # Senders cut words anywhere, even inside a character, so neighbours are joined.
    for codec, words in groupby(_words(value, codec_for), itemgetter(0)):
        runs = groupby(words, itemgetter(1))
        yield codec, b"".join(_unwrap(kind, [each[2] for each in run], codec) for kind, run in runs)


def _words(
    value: bytes, codec_for: Callable[[str], str]
) -> Iterator[tuple[str | None, bytes, bytes]]:
    """Each encoded word's codec, kind and content. The text between them has no codec or kind."""
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        if (between := value[position : word.start()]).strip():
            yield None, b"", between
        codec = codec_for(word[1][:40].decode("latin-1").partition("*")[0])
        yield codec, word[2].lower(), word[3].replace(b"\n ", b"").replace(b"\n\t", b"")
        position = word.end()
    yield None, b"", value[position:]


def _unwrap(kind: bytes, words: list[bytes], codec: str | None) -> bytes:
    joined = b"".join(words)
    if kind != b"b":
        return binascii.a2b_qp(joined, header=True) if kind else joined
    if not any(len(word) % 4 for word in words[:-1]):
        return decode_base64(joined)

    # Either the words were cut between any two letters, or each has lost its padding.
    def faults(data: bytes) -> int:
        text = data.decode(codec or "utf-8", "replace")
        return sum(letter == "\ufffd" or not letter.isprintable() for letter in text)

    return min(decode_base64(b"=".join(words)), decode_base64(joined), key=faults)
