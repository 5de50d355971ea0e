"""The naive Bayes part of the combined model: a weighted mean over the text's words and pairs."""

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import PAIRS, WORDS, Vector
from nbcore.models.table import Reading

# Far less than the textbook's 1, because pairs that were seen once carry much of the signal.
PSEUDO_COUNT = 0.0025


def feature_weights(
    vector: Vector, reading: Reading, messages: tuple[int, int]
) -> NDArray[np.float64]:
    """For the words and pairs, which come first. Over other groups this part only adds errors."""
    read = vector.sizes[WORDS] + vector.sizes[PAIRS]
    spam, ham = reading.spam[:read], reading.ham[:read]
    # Share each feature's messages out as if both classes were the same size.
    in_spam = spam * ((messages[1] + 1) / (messages[0] + 1))
    smoothing = PSEUDO_COUNT * (in_spam + ham + 1e-9) / (spam + ham + 1e-9)
    log_ratios = np.log((in_spam + smoothing) / (ham + smoothing))
    votes = 1 / np.sqrt(1 + np.minimum(spam, ham))
    weights: NDArray[np.float64] = np.multiply(
        votes * log_ratios, 1 / (1 + votes.sum()), dtype=float
    )
    return weights
