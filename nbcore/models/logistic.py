"""L2-penalised logistic regression, solved in the dual, one message at a time.

It minimises C x sum(log(1 + exp(-sign x stretch x score))) + sum(weight^2 / trust) / 2. At the
minimum, each weight is the feature's trust times the table's sum. docs/models.md has the reasons.
"""

import math

import numpy as np
from numpy.typing import NDArray

from nbcore.models.table import Lesson, Reading

C = 1e13
# Each message acts as if it had a feature of its own, which bounds what a wrong label can do.
OWN_FEATURE = 0.02
# A message's stretch is sqrt(its reach + this), so a novel one asks for a smaller score.
STRETCH = 0.3
# A step that would move a margin, of about 25, by less than this is not worth its cost. Most
# coefficients stay 0 for this reason, and those messages are never read again.
TOLERANCE = 1.0


def trust(reading: Reading) -> NDArray[np.float32]:
    """High for a feature that is common in one class alone, and low for one that both have."""
    seen: NDArray[np.float32] = np.sqrt(np.sqrt(reading.spam + reading.ham))
    seen /= 1 + np.minimum(reading.spam, reading.ham)
    return seen


def feature_weights(reading: Reading) -> NDArray[np.float64]:
    return reading.sums * reading.values * trust(reading)


def step(reading: Reading, lesson: Lesson) -> Lesson:
    """Give a message the coefficient that is best while all the others stay as they are."""
    trusted = reading.values * trust(reading)
    reach = float(trusted @ reading.values)  # what a coefficient of 1 adds to its own score
    others = lesson.sign * float(trusted @ reading.sums) - lesson.coefficient * reach
    stretch = math.sqrt(reach + STRETCH)
    best = stretch * _solve(stretch * others, stretch**2 * (reach + OWN_FEATURE))
    smallest_step = TOLERANCE / (reach * stretch)
    if best < smallest_step:
        return Lesson(lesson.sign, 0.0)
    return lesson if abs(best - lesson.coefficient) < smallest_step else Lesson(lesson.sign, best)


def _solve(margin: float, growth: float) -> float:
    """The a for which a = C / (1 + exp(margin + a x growth)). It is far below C."""
    # So log(a) + a x growth = log(C) - margin, which Newton's method solves for log(a x growth).
    target = math.log(C * growth) - margin
    guess = math.log(target) if target > 1 else target
    for _ in range(4):
        grown = math.exp(guess)
        guess -= (guess + grown - target) / (1 + grown)
    return math.exp(guess) / growth
