"""Whole words, spelled out: what the textbook models count and what search finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import UNSPACED_GAP, fold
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
    times: NDArray[np.int32]  # 0 where the word is there only to be searched for

    @classmethod
    def of(cls, messages: Sequence[Message]) -> Self:
        texts = []
        for message in messages:
            body = message.text[:MAX_TEXT_CHARACTERS]
            texts += [fold(message.sender), fold(message.subject), fold(body)]
        tokens = Tokens(texts)
        starts, ends, is_pair = searchable_ranges(tokens)
        text = np.searchsorted(tokens.text_starts, starts, side="right") - 1
        words, word = distinct(tokens.spell(starts, ends))
        is_counted = (text % 3 != 0) & ~is_pair
        keys = np.sort((word * len(messages) + text // 3) * 2 + is_counted)
        pairs = keys >> 1
        firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
        word, owner = np.divmod(pairs[firsts], max(len(messages), 1))
        times = np.add.reduceat(keys & 1, firsts)
        return cls(words, word.astype(np.int32), owner.astype(np.int32), times.astype(np.int32))

    def counts(self, spam: Sequence[int], ham: Sequence[int]) -> WordCounts:
        """What the word table gains when each message joins (1) or leaves (-1) each class."""
        joins = [np.take(change, self.message) for change in (spam, ham)]
        gains = [join * amount for amount in (self.times, self.times > 0) for join in joins]
        columns = [np.bincount(self.word, gain, len(self.words)) for gain in gains]
        return WordCounts.without_zeros(self.words, columns)

    def spelled(self) -> list[str]:
        return [word.decode() for word in self.words.tolist()]


def searchable_ranges(tokens: Tokens) -> tuple[Positions, Positions, NDArray[np.bool_]]:
    """The words, then each two neighbouring characters of scripts that have no spaces."""
    starts, ends = tokens.starts[tokens.is_word], tokens.ends[tokens.is_word]
    left = np.empty(0, np.int64)
    if UNSPACED_GAP.encode() in tokens.buffer:
        is_gap = np.frombuffer(tokens.buffer, np.uint8) == ord(UNSPACED_GAP)
        between = ends[:-1]
        left = np.flatnonzero((starts[1:] - between == 2) & is_gap[between] & is_gap[between + 1])
    is_pair = np.arange(len(starts) + len(left)) >= len(starts)
    return np.append(starts, starts[left]), np.append(ends, ends[left + 1]), is_pair
