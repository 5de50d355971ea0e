"""The two textbook naive Bayes models, over whole words, with add-one smoothing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple


class Counts(NamedTuple):
    """One word's line in the word table."""

    in_spam: int
    in_ham: int
    spam_messages: int
    ham_messages: int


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
        spam, ham = (
            math.fsum(words * math.log1p(-(n + 1) / (total + 2)) for n, words in histogram.items())
            for histogram, total in zip(self.histograms, self.messages, strict=True)
        )
        return spam - ham


def multinomial_weight(counts: Counts, vocabulary: Vocabulary) -> float:
    """The log-odds that each occurrence of a word adds."""
    spam, ham = (total + vocabulary.size for total in vocabulary.occurrences)
    return math.log((counts.in_spam + 1) * ham / ((counts.in_ham + 1) * spam))


def bernoulli_weight(counts: Counts, vocabulary: Vocabulary) -> float:
    """The log-odds that a word adds by being present, and so no longer absent."""
    spam, ham = vocabulary.messages
    odds_in_spam = (counts.spam_messages + 1) / (spam - counts.spam_messages + 1)
    odds_in_ham = (counts.ham_messages + 1) / (ham - counts.ham_messages + 1)
    return math.log(odds_in_spam / odds_in_ham)


def weigh(
    model: str, words: Mapping[str, int], known: Mapping[str, Counts], vocabulary: Vocabulary
) -> tuple[float, dict[str, float]]:
    """The prior, and the weight of each known word, of a message that holds `words`."""
    spam, ham = vocabulary.messages
    if not (spam and ham):
        return 0.0, {}
    prior = math.log(spam / ham)
    held = [word for word in words if word in known]
    if model == "multinomial":
        return prior, {w: words[w] * multinomial_weight(known[w], vocabulary) for w in held}
    return prior + vocabulary.all_absent, {w: bernoulli_weight(known[w], vocabulary) for w in held}
