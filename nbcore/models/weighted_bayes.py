"""The naive Bayes part of the combined model: a weighted mean over the text's words and pairs."""

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import PAIRS, WORDS
from nbcore.models.table import FeatureRows, Numbers, Totals

# Far less than the textbook's 1, because pairs that were seen once carry much of the signal.
PSEUDO_COUNT = 0.0025


def feature_weights(rows: FeatureRows, totals: Totals) -> tuple[NDArray[np.int64], Numbers]:
    """Where the words and pairs are, and their weights. Other groups would only add errors."""
    lengths = rows.sizes[:, WORDS] + rows.sizes[:, PAIRS]
    starts = lengths.cumsum() - lengths
    places = np.arange(lengths.sum()) + (rows.starts - starts).repeat(lengths)
    spam, ham = rows.spam.take(places), rows.ham.take(places)
    # Share each feature's messages out as if both classes were the same size.
    in_spam = spam * ((totals.ham + 1) / (totals.spam + 1))
    smoothing = PSEUDO_COUNT * (in_spam + ham + 1e-9) / (spam + ham + 1e-9)
    log_ratios = np.log((in_spam + smoothing) / (ham + smoothing))
    votes = 1 / np.sqrt(1 + np.minimum(spam, ham))
    return places, votes * log_ratios / (1 + np.add.reduceat(votes, starts)).repeat(lengths)
