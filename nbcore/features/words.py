"""Whole words, spelled out: what the textbook models count."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import fold
from nbcore.features.tokens import WORD_BYTES, Positions, Spellings, Tokens, scramble
from nbcore.mail import Message

# Words are read from this much of a body, which is several hundred pages.
MAX_TEXT_CHARACTERS = 1_000_000


def distinct(words: Spellings) -> tuple[Spellings, Positions]:
    """Each word once, and which of those each given word is. Much faster than sorting strings."""
    chunks = words.view("<u8").reshape(-1, WORD_BYTES // 8)
    hashes = chunks[:, 0]
    for column in range(1, chunks.shape[1]):
        hashes = scramble(hashes) ^ chunks[:, column]
    kinds, which = np.unique(hashes, return_inverse=True)
    examples = np.empty(len(kinds), np.int64)
    examples[which] = np.arange(len(words))
    return words.take(examples), which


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
        starts, ends = tokens.starts[tokens.is_word], tokens.ends[tokens.is_word]
        owner = (np.searchsorted(tokens.text_starts, starts, side="right") - 1) // 2
        words, word = distinct(tokens.spell(starts, ends))
        pairs, times = np.unique(word * len(messages) + owner, return_counts=True)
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
