"""The two textbook naive Bayes models, over whole words, with add-one smoothing."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nbcore.features.words import WordBag

# A row for each word: times in spam, times in ham, spam messages with it, ham messages with it.
Counts = NDArray[np.int64]
Weights = NDArray[np.float64]


@dataclass(frozen=True)
class Vocabulary:
    """What the models need to know of all the words together. Pairs are (spam, ham)."""

    messages: tuple[int, int] = (0, 0)
    occurrences: tuple[int, int] = (0, 0)
    # For each class: how many words are in exactly n of its messages, n = 0 included.
    histograms: tuple[dict[int, int], dict[int, int]] = field(default_factory=lambda: ({}, {}))

    @cached_property
    def size(self) -> int:
        return sum(self.histograms[0].values())

    @cached_property
    def all_absent(self) -> float:
        """The Bernoulli log-ratio of a message that holds no known word."""
        spam, ham = map(_log_chance_of_none, self.histograms, self.messages)
        return spam - ham


def _log_chance_of_none(histogram: dict[int, int], messages: int) -> float:
    seen_in, words = (np.fromiter(each, np.int64) for each in (histogram, histogram.values()))
    return math.fsum((words * np.log1p(-(seen_in + 1) / (messages + 2))).tolist())


def multinomial_weights(counts: Counts, vocabulary: Vocabulary) -> Weights:
    """The log-odds that each occurrence of each word adds."""
    spam, ham = (counts[:, :2] + 1).T / np.add(vocabulary.occurrences, vocabulary.size)[:, None]
    return np.asarray(np.log(spam / ham))


def bernoulli_weights(counts: Counts, vocabulary: Vocabulary) -> Weights:
    """The log-odds that each word adds by being present, and so no longer absent."""
    spam, ham = ((counts[:, 2:] + 1) / (vocabulary.messages - counts[:, 2:] + 1)).T
    return np.asarray(np.log(spam / ham))


def weigh(
    model: str, bag: WordBag, counts: Counts, vocabulary: Vocabulary
) -> tuple[float, Weights]:
    """The prior, and the weight of each of the bag's entries. Unknown words have none."""
    spam, ham = vocabulary.messages
    if not (spam and ham and vocabulary.size):
        return math.log(spam / ham) if spam and ham else 0.0, np.zeros(len(bag.word))
    prior, is_known = math.log(spam / ham), counts.any(axis=1)
    if model == "multinomial":
        return prior, (multinomial_weights(counts, vocabulary) * is_known)[bag.word] * bag.times
    weights = (bernoulli_weights(counts, vocabulary) * is_known)[bag.word]
    return prior + vocabulary.all_absent, weights
