"""Whole words, spelled out: what the textbook models count."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import fold
from nbcore.features.tokens import WORD_BYTES, Hashes, Positions, Spellings, Tokens, scramble
from nbcore.mail import Message

# Words are read from this much of a body, which is several hundred pages.
MAX_TEXT_CHARACTERS = 1_000_000


def distinct(words: Spellings) -> tuple[Spellings, Positions]:
    """Each word once, and which of those each given word is. Much faster than sorting strings."""
    chunks = words.view("<u8").reshape(-1, WORD_BYTES // 8)
    hashes = scramble(chunks[:, 0])
    for column in range(1, chunks.shape[1]):
        hashes = scramble(hashes ^ chunks[:, column])
    examples, which = _distinct_hashes(hashes)
    return words.take(examples), which


def _distinct_hashes(hashes: Hashes) -> tuple[Positions, Positions]:
    """A place of each hash, and which of those each is. Only those that share a cell are sorted."""
    places, bits = np.arange(len(hashes)), len(hashes).bit_length() + 1
    cells = (hashes >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int64)
    table[cells] = places
    example = table.take(cells)
    lost = np.flatnonzero(hashes.take(example) != hashes)
    _, firsts, which = np.unique(hashes[lost], return_index=True, return_inverse=True)
    example[lost] = lost[firsts[which]]
    examples = np.flatnonzero(example == places)
    places[examples] = np.arange(len(examples))
    return examples, places.take(example)


class WordCounts(NamedTuple):
    """For each word: times in spam, times in ham, spam messages with it, ham messages with it."""

    words: Spellings
    counts: NDArray[np.int64]

    @classmethod
    def total(cls, parts: Sequence["WordCounts"]) -> "WordCounts":
        words, which = distinct(np.concatenate([part.words for part in parts]))
        columns = np.concatenate([part.counts for part in parts]).T
        sums = [np.bincount(which, column, len(words)) for column in columns]
        return cls.without_zeros(words, sums)

    @classmethod
    def without_zeros(
        cls, words: Spellings, columns: Sequence[NDArray[np.generic]]
    ) -> "WordCounts":
        counts = np.array(columns, np.int64)
        counted = counts.any(axis=0)
        return cls(words[counted], counts.T[counted])


@dataclass(frozen=True, slots=True)
class WordBag:
    """Which messages of a batch hold which words, with one entry for each such pair.

    Entries are in the order of `words`, so for one message, entry i is word i.
    """

    words: Spellings
    word: NDArray[np.int32]  # an index into `words`
    message: NDArray[np.int32]
    times: NDArray[np.int32]

    @classmethod
    def of(cls, messages: Sequence[Message]) -> Self:
        texts = []
        for message in messages:
            texts += [fold(message.subject), fold(message.text[:MAX_TEXT_CHARACTERS])]
        tokens = Tokens(texts)
        starts, ends = tokens.starts.compress(tokens.is_word), tokens.ends.compress(tokens.is_word)
        owner = np.arange(len(messages)).repeat(
            np.diff(starts.searchsorted(tokens.text_starts[::2]))
        )
        # Spelling is slow, so repeats go first. Cutting long words can still make two of them one.
        examples, kind = _distinct_hashes(tokens.hashes(starts, ends))
        words, word = distinct(tokens.spell(starts[examples], ends[examples]))
        pairs, times = np.unique(word.take(kind) * len(messages) + owner, return_counts=True)
        word, owner = np.divmod(pairs, max(len(messages), 1))
        return cls(words, word.astype(np.int32), owner.astype(np.int32), times.astype(np.int32))

    def counts(self, spam: Sequence[int], ham: Sequence[int]) -> WordCounts:
        """What the word table gains when each message joins (1) or leaves (-1) each class."""
        joins = [np.take(change, self.message) for change in (spam, ham)]
        gains = [join * amount for amount in (self.times, 1) for join in joins]
        columns = [np.bincount(self.word, gain, len(self.words)) for gain in gains]
        return WordCounts.without_zeros(self.words, columns)

    def spelled(self) -> list[str]:
        return [word.decode() for word in self.words.tolist()]
