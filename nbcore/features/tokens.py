"""The one tokeniser. It works on many texts at once, in arrays, and makes no Python strings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import fold

# A longer word counts as its beginning.
WORD_BYTES = 32
SPELLING = f"S{WORD_BYTES}"  # the dtype of spelled words

Hashes = NDArray[np.uint64]
Positions = NDArray[np.int64]
Spellings = NDArray[np.bytes_]

_GAP, _LETTER, _MARK = 0, 1, 2
_KINDS = bytes(
    _LETTER if byte > 127 or chr(byte).isalnum() else _MARK if 32 < byte < 127 else _GAP
    for byte in range(256)
)
_GAPS = bytes(byte for byte, kind in enumerate(_KINDS) if kind == _GAP)
_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def scramble(values: Hashes) -> Hashes:
    """Spread each value's bits over the whole word, one to one."""
    mixed = values * _GOLDEN_RATIO
    mixed ^= mixed >> np.uint64(32)
    return mixed


def has_tokens(folded: bytes) -> bool:
    return bool(folded.lstrip(_GAPS))


class Tokens:
    """The words and punctuation marks of some folded texts, as ranges of one buffer."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        # Padding gives every token an edge on both sides, and lets loads run past the end.
        self.buffer = b" ".join([b"", *texts, b" " * WORD_BYTES])
        self.text_starts: Positions = np.cumsum([1] + [len(text) + 1 for text in texts])
        kinds = np.frombuffer(self.buffer.translate(_KINDS), np.uint8)
        is_letter = kinds == _LETTER
        within_word = is_letter[1:] & is_letter[:-1]
        is_token = kinds != _GAP
        self.starts: Positions = np.flatnonzero(is_token[1:] > within_word) + 1
        self.ends: Positions = np.flatnonzero(is_token[:-1] > within_word) + 1
        self.is_word: NDArray[np.bool_] = is_letter.take(self.starts)
        # Text i holds the tokens from firsts[i] up to firsts[i + 1].
        self.firsts: Positions = np.searchsorted(self.starts, self.text_starts)

    def hashes(self, starts: Positions, ends: Positions) -> Hashes:
        """A hash of each range of the buffer."""
        sizes = ends - starts
        hashes = scramble(self._load(starts, sizes))
        longer = np.flatnonzero(sizes > 8)
        for offset in range(8, WORD_BYTES, 8):
            more = self._load(starts[longer] + offset, sizes[longer] - offset)
            hashes[longer] = scramble(hashes[longer] ^ more)
            longer = longer[sizes[longer] > offset + 8]
        return hashes

    def spell(self, starts: Positions, ends: Positions) -> Spellings:
        """The bytes of each range of the buffer, cut to WORD_BYTES between two characters."""
        sizes = np.minimum(ends - starts, WORD_BYTES)
        data = np.frombuffer(self.buffer, np.uint8)
        cut = np.flatnonzero(sizes == WORD_BYTES)
        while len(cut := cut[data[starts[cut] + sizes[cut]] & 0xC0 == 0x80]):
            sizes[cut] -= 1
        chunks = np.zeros((len(starts), WORD_BYTES // 8), "<u8")
        chunks[:, 0] = self._load(starts, sizes)
        longer = np.flatnonzero(sizes > 8)
        for offset in range(8, WORD_BYTES, 8):
            chunks[longer, offset // 8] = self._load(
                starts[longer] + offset, sizes[longer] - offset
            )
            longer = longer[sizes[longer] > offset + 8]
        return chunks.view(SPELLING).ravel()

    def _load(self, starts: Positions, sizes: Positions) -> Hashes:
        """Up to eight bytes from each start, as one number."""
        windows: Hashes = np.ndarray(len(self.buffer) - 7, "<u8", self.buffer, strides=(1,))
        return windows[starts] & _FIRST_BYTES.take(sizes, mode="clip")


def words_of(text: str) -> list[str]:
    """The words of a text, in order, as the word table spells them."""
    tokens = Tokens([fold(text)])
    spellings = tokens.spell(tokens.starts[tokens.is_word], tokens.ends[tokens.is_word])
    return [word.decode() for word in spellings.tolist()]
