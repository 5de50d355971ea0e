"""The naive Bayes parts of the combined model: means over the text, and over the facts."""

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import FACTS, PAIRS, WORDS
from nbcore.models.table import FeatureRows, Numbers, Totals

# Far less than the textbook's 1, because pairs that were seen once carry much of the signal.
_TEXT_PSEUDO_COUNT = 0.006
_FACT_PSEUDO_COUNT = 0.5

Places = NDArray[np.int64]


def text_weights(rows: FeatureRows, totals: Totals) -> tuple[Places, Numbers]:
    """Where the words and pairs are, and their weights. The head would only add errors."""
    lengths = rows.sizes[:, WORDS] + rows.sizes[:, PAIRS]
    places = _ranges(rows.starts, lengths)
    spam, ham = rows.spam.take(places), rows.ham.take(places)
    votes = 1 / np.sqrt(1 + np.minimum(spam, ham))
    all_votes = 1 + np.add.reduceat(votes, lengths.cumsum() - lengths)
    log_ratios = _log_ratios(spam, ham, totals, _TEXT_PSEUDO_COUNT)
    return places, votes * log_ratios / all_votes.repeat(lengths)


def fact_weights(rows: FeatureRows, totals: Totals) -> tuple[Places, Numbers]:
    """Both classes have most facts, in different shares. The logistic part hardly trusts those."""
    lengths = rows.sizes[:, FACTS]
    places = _ranges(rows.starts + rows.sizes[:, :FACTS].sum(axis=1), lengths)
    spam, ham = rows.spam.take(places), rows.ham.take(places)
    log_ratios = _log_ratios(spam, ham, totals, _FACT_PSEUDO_COUNT)
    return places, log_ratios / lengths.astype(np.float32).repeat(lengths)


def _ranges(starts: Places, lengths: Places) -> Places:
    offsets: Places = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return offsets + np.arange(len(offsets))


def _log_ratios(spam: Numbers, ham: Numbers, totals: Totals, pseudo_count: float) -> Numbers:
    """Each feature's messages are shared out as if both classes were the same size."""
    spam, ham = np.minimum(spam, totals.distinct_spam), np.minimum(ham, totals.distinct_ham)
    in_spam = spam * ((totals.distinct_ham + 1) / (totals.distinct_spam + 1))
    smoothing = pseudo_count * (in_spam + ham + 1e-9) / (spam + ham + 1e-9)
    log_ratios: Numbers = np.log((in_spam + smoothing) / (ham + smoothing))
    return log_ratios
