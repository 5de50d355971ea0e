"""The default model: the logistic and naive Bayes parts, added and calibrated."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import Vector
from nbcore.models import logistic, weighted_bayes
from nbcore.models.table import FeatureRows, FeatureTable, Numbers, Totals

BAYES_SHARE = 3.0
FACTS_SHARE = 2.0
# A label is hard if the log-odds were less than this on its side just before it was given.
HARD_BELOW = 0.9

# Without this, the class that has more messages on the boundary wins nearly every doubtful case.
# Twice as much feeds back through Teach, and diverges.
_TILT = 5.5
_BASE_SCALE = 0.45
# Likeness to the only class that has been seen says little.
_ONE_CLASS_SCALE = 0.1


def scale(totals: Totals) -> float:
    """Log-odds for each unit of raw score.

    When the labels are mostly hard cases, as from Teach or from correcting mistakes, the rest of
    the mail is easier than they are, and the same raw score deserves more confidence.
    """
    if not (totals.spam and totals.ham):
        return _ONE_CLASS_SCALE
    return _BASE_SCALE + totals.hard / (totals.spam + totals.ham + 20)


def prior(totals: Totals) -> float:
    fewest = min(totals.spam, totals.ham)
    if not fewest:  # Laplace's rule of succession
        return math.log((totals.spam + 1) / (totals.ham + 1))
    imbalance = math.log((totals.ham_with_coefficient + 1) / (totals.spam_with_coefficient + 1))
    return scale(totals) * _TILT * imbalance * fewest**2 / (fewest**2 + 16)


def log_odds(
    table: FeatureTable, vectors: Sequence[Vector], logistic_alone: bool = False
) -> list[float]:
    if not (table.totals.spam or table.totals.ham):  # as in most people's first import
        return [0.0] * len(vectors)
    scores: list[float] = []
    for rows in table.read_in_chunks(vectors):
        start, factor, weights = _terms(rows, table.totals, logistic_alone)
        scores += (start + factor * rows.per_message(weights)).tolist()
    return scores


def weigh(
    table: FeatureTable, vector: Vector, logistic_alone: bool = False
) -> tuple[float, NDArray[np.float64]]:
    """The prior and each feature's weight, which add up to the log-odds."""
    start, factor, weights = _terms(table.read([vector]), table.totals, logistic_alone)
    return start, factor * weights.astype(np.float64)


def _terms(rows: FeatureRows, totals: Totals, logistic_alone: bool) -> tuple[float, float, Numbers]:
    weights = logistic.feature_weights(rows)
    if logistic_alone:
        return 0.0, 1.0 if totals.spam and totals.ham else 0.0, weights
    places, of_text = weighted_bayes.text_weights(rows, totals)
    weights[places] += BAYES_SHARE * of_text
    places, of_facts = weighted_bayes.fact_weights(rows, totals)
    weights[places] += FACTS_SHARE * of_facts
    return prior(totals), scale(totals), weights
