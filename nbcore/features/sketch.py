"""A few bytes that near-copies of a text mostly share: a MinHash of its first words."""

import zlib
from string import ascii_letters, digits

import numpy as np

SKETCH_BYTES = 32
NO_SKETCH = bytes(SKETCH_BYTES)

# Footers, and the random words that spam is padded with, come at the end.
_TEXT_BYTES = 1000
_FEWEST_WORDS = 8
_MIXERS = np.array([zlib.crc32(b"mix %d" % n) | 1 for n in range(SKETCH_BYTES)], np.uint32)[:, None]
# Other scripts become letters too, so that `isalpha` drops only the words that hold a digit.
_WORDS = bytes(
    ord(ascii_letters[byte % 52])
    if byte > 127
    else byte
    if chr(byte) in ascii_letters + digits
    else 32
    for byte in range(256)
)


def sketch(folded: bytes) -> bytes:
    """Two sketches agree in about the share of their bytes that the texts do of their words."""
    words = set(filter(bytes.isalpha, folded[:_TEXT_BYTES].translate(_WORDS).split()))
    if len(words) < _FEWEST_WORDS:
        return NO_SKETCH
    hashes = np.fromiter(map(zlib.crc32, words), np.uint32, len(words))
    least: bytes = ((_MIXERS * hashes).min(axis=1) >> 8).astype(np.uint8).tobytes()
    return least
