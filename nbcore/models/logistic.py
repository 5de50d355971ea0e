"""L2-penalised logistic regression, solved in the dual, one message at a time.

It minimises C x sum(log(1 + exp(-sign x stretch x score))) + sum(weight^2 / trust) / 2. At the
minimum, each weight is the feature's trust times the table's sum. docs/models.md has the reasons.
"""

import math
from collections.abc import Sequence

import numpy as np

from nbcore.features.vectors import Vector
from nbcore.models.table import FeatureRows, FeatureTable, Numbers

C = 1e13
# Each message acts as if it had a feature of its own, which bounds what a wrong label can do.
OWN_FEATURE = 0.02
# A message's stretch is sqrt(its reach + this), so a novel one asks for a smaller score.
STRETCH = 0.3
# A step that would move a margin, of about 25, by less than this is not worth its cost. Most
# coefficients stay 0 for this reason, and those messages are seldom read again.
TOLERANCE = 1.0


def trust(rows: FeatureRows) -> Numbers:
    """High for a feature that is common in one class alone, and low for one that both have."""
    seen = rows.spam + rows.ham
    np.sqrt(np.sqrt(seen, out=seen), out=seen)
    seen /= 1 + np.minimum(rows.spam, rows.ham)
    return seen


def feature_weights(rows: FeatureRows) -> Numbers:
    weights = trust(rows)
    weights *= rows.values
    weights *= rows.sums
    return weights


class Scores:
    """A few messages' scores, which can be followed while coefficients change and counts do not."""

    def __init__(self, table: FeatureTable, vectors: Sequence[Vector]) -> None:
        self._table = table
        self._rows = rows = table.read(vectors)
        self._trusted = trust(rows)
        self._trusted *= rows.values
        self.at_first = self._totals(rows.sums)
        self.reaches = self._totals(rows.values)  # what a coefficient of 1 adds to each score
        self._bounds: list[int] = [*rows.starts.tolist(), len(rows.slots)]

    def now(self, number: int) -> float:
        own = slice(self._bounds[number], self._bounds[number + 1])
        weights = self._table.sums(self._rows.slots[own])
        weights *= self._trusted[own]
        return float(np.add.reduce(weights))

    def _totals(self, numbers: Numbers) -> list[float]:
        totals: list[float] = np.add.reduceat(self._trusted * numbers, self._rows.starts).tolist()
        return totals


def best_coefficient(sign: int, coefficient: float, score: float, reach: float) -> float:
    """The one that is best for a message while all the others stay as they are."""
    others = sign * score - coefficient * reach
    stretch = math.sqrt(reach + STRETCH)
    margin, growth = stretch * others, stretch**2 * (reach + OWN_FEATURE)
    smallest_step = TOLERANCE / (reach * stretch)
    if margin > math.log(C * stretch / smallest_step):  # as for most: there is no need to solve
        return 0.0
    best = stretch * _solve(margin, growth)
    if best < smallest_step:
        return 0.0
    return coefficient if abs(best - coefficient) < smallest_step else best


def _solve(margin: float, growth: float) -> float:
    """The a for which a = C / (1 + exp(margin + a x growth)). It is far below C."""
    # So log(a) + a x growth = log(C) - margin, which Newton's method solves for log(a x growth).
    target = math.log(C * growth) - margin
    guess = math.log(target) if target > 1 else target
    for _ in range(4):
        grown = math.exp(guess)
        guess -= (guess + grown - target) / (1 + grown)
    return math.exp(guess) / growth
