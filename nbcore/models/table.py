"""What the combined and logistic models remember: three whole numbers for each feature.

They are how many spam and how many ham messages have the feature, and the sum, over labelled
messages, of sign x coefficient x the feature's value. The sum is in fixed point, so a message can
be taken out exactly, in any order.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import SLOTS, Vector

_FIXED_POINT = 1 << 16
# For each group of features: its length, and how many it is taken to have besides its own. That
# keeps a head of only a few lines from counting as much as a full one.
_GROUPS = ((1.0, 0), (0.5, 0), (1.2, 0), (1.5, 100), (1.5, 100))


class Lesson(NamedTuple):
    """What the table holds of one message."""

    sign: int = 0  # 1 for spam, -1 for ham, 0 if it is not learned
    coefficient: float = 0.0


class Reading(NamedTuple):
    """The table's numbers for one message's features, and those features' values."""

    spam: NDArray[np.float32]
    ham: NDArray[np.float32]
    sums: NDArray[np.float64]
    values: NDArray[np.float64]


def _group_values(vector: Vector) -> NDArray[np.float64]:
    groups = zip(_GROUPS, vector.sizes, strict=True)
    return np.array([length / math.sqrt(size + more or 1) for (length, more), size in groups])


class Table:
    def __init__(self) -> None:
        self._classes = np.zeros(2, np.int32)
        self._counts = np.zeros((SLOTS, 2), np.int32)
        self._sums = np.zeros(SLOTS, np.int32)

    @property
    def arrays(self) -> list[NDArray[np.int32]]:
        return [self._classes, self._counts, self._sums]

    @property
    def messages(self) -> tuple[int, int]:
        """How many spam and how many ham it holds."""
        spam, ham = self._classes.tolist()
        return spam, ham

    def read(self, vector: Vector) -> Reading:
        slots = vector.slots.astype(np.intp)
        spam, ham = self._counts.take(slots, axis=0).T.astype(np.float32, order="C")
        sums = self._sums.take(slots) * (1 / _FIXED_POINT)
        return Reading(spam, ham, sums, _group_values(vector).repeat(vector.sizes))

    def change(self, vector: Vector, old: Lesson, new: Lesson) -> None:
        """Learning, unlearning and relabelling are all this one change."""
        slots = vector.slots.astype(np.intp)
        if old.sign != new.sign:
            for sign, change in ((old.sign, -1), (new.sign, 1)):
                if sign:
                    self._classes[int(sign < 0)] += change
                    np.add.at(self._counts[:, int(sign < 0)], slots, np.int32(change))
        before, after = old.sign * old.coefficient, new.sign * new.coefficient
        if before != after:
            values = _group_values(vector) * _FIXED_POINT
            moves = (np.rint(values * after) - np.rint(values * before)).astype(np.int32)
            np.add.at(self._sums, slots, moves.repeat(vector.sizes))
