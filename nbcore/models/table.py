"""What the combined and logistic models remember: three whole numbers for each feature.

They are how many spam and how many ham messages have the feature, and the sum, over labelled
messages, of sign x coefficient x the feature's value. The sum is in fixed point, so a message can
be taken out exactly, in any order.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.provenance import KINDS
from nbcore.features.vectors import GROUPS, SENDER_SLOTS, SLOTS, Vector

_FIXED_POINT = 1 << 16
# For each group of features: its length, and how many it is taken to have besides its own. That
# keeps a head of only a few lines from counting as much as a full one.
_GROUPS = ((1.0, 0), (0.4, 0), (1.2, 0), (0.55, 0), (1.7, 100), (1.7, 100), (1.2, 0))
_LENGTHS, _BESIDES = np.array(_GROUPS + ((0.0, 0),) * (GROUPS - len(_GROUPS))).T
# Of one campaign, only so many copies count towards the size of their class.
_COPIES_COUNTED = 3
# A fourth, unused number keeps each row within one cache line. Fetching rows is the main cost.
_SPAM, _HAM, _SUM, _COLUMNS = 0, 1, 2, 4
# Enough to spread numpy's overhead, and few enough for the arrays to stay in cache.
_READ_AT_ONCE = 32

Numbers = NDArray[np.float32]


class Contribution(NamedTuple):
    """What the table holds of one message."""

    sign: int = 0  # 1 for spam, -1 for ham, 0 if it is not learned
    coefficient: float = 0.0
    hard: bool = False  # it was scored as doubtful, or wrongly, just before it was labelled


class Totals(NamedTuple):
    """Numbers of labelled messages."""

    spam: int = 0
    ham: int = 0
    spam_with_coefficient: int = 0
    ham_with_coefficient: int = 0
    hard: int = 0
    distinct_spam: int = 0  # without the further copies of a campaign
    distinct_ham: int = 0


_WITH_COEFFICIENT, _HARD, _DISTINCT = map(
    Totals._fields.index, ("spam_with_coefficient", "hard", "distinct_spam")
)


class FeatureRows(NamedTuple):
    """The table's numbers for the features of some messages, one message after another."""

    slots: NDArray[np.intp]
    spam: Numbers
    ham: Numbers
    sums: Numbers
    values: Numbers
    sizes: NDArray[np.int64]  # of each message's groups
    starts: NDArray[np.int64]  # of each message

    def per_message(self, numbers: NDArray[np.floating]) -> NDArray[np.float64]:
        return np.add.reduceat(numbers.astype(np.float64), self.starts)


def _group_values(sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    values: NDArray[np.float64] = _LENGTHS / np.sqrt(np.maximum(sizes + _BESIDES, 1))
    return values


class FeatureTable:
    def __init__(self) -> None:
        self.totals = Totals()
        self.rows = np.zeros((SLOTS, _COLUMNS), np.int32)

    def read(self, vectors: Sequence[Vector]) -> FeatureRows:
        slots = np.concatenate([each.slots for each in vectors], dtype=np.intp)
        spam, ham, sums = self.rows.take(slots, 0).T[: _SUM + 1].astype(np.float32, order="C")
        sums *= 1 / _FIXED_POINT
        sizes = np.array([each.sizes for each in vectors])
        values = _group_values(sizes).astype(np.float32).repeat(sizes.ravel())
        lengths = sizes.sum(axis=1)
        return FeatureRows(slots, spam, ham, sums, values, sizes, lengths.cumsum() - lengths)

    def sums(self, slots: NDArray[np.intp]) -> Numbers:
        sums = self.rows.ravel().take(slots * _COLUMNS + _SUM).astype(np.float32)
        sums *= 1 / _FIXED_POINT
        return sums

    def read_in_chunks(self, vectors: Sequence[Vector]) -> Iterator[FeatureRows]:
        """The same for any number of messages, a few at a time."""
        for start in range(0, len(vectors), _READ_AT_ONCE):
            yield self.read(vectors[start : start + _READ_AT_ONCE])

    def ham_senders(self) -> list[int]:
        """For each kind of mail: how many senders and lists its ham has come from."""
        counts: list[int] = (self.rows[SENDER_SLOTS, _HAM].reshape(KINDS, -1) > 0).sum(1).tolist()
        return counts

    def change(self, vector: Vector, old: Contribution, new: Contribution) -> None:
        """Learning, unlearning and relabelling are all this one change."""
        slots, totals = vector.slots.astype(np.intp), list(self.totals)
        if old.sign != new.sign:
            if old.sign:
                self._count(slots, old.sign, -1, totals)
            if new.sign:
                self._count(slots, new.sign, 1, totals)
        for each, change in ((old, -1), (new, 1)):
            totals[_HARD] += change * each.hard
            if each.sign and each.coefficient > 0:
                totals[_WITH_COEFFICIENT + (each.sign < 0)] += change
        self.totals = Totals._make(totals)
        before, after = old.sign * old.coefficient, new.sign * new.coefficient
        if before != after:
            sizes = np.array(vector.sizes)
            values = _group_values(sizes) * _FIXED_POINT
            moves = (np.rint(values * after) - np.rint(values * before)).astype(np.int32)
            np.add.at(self.rows[:, _SUM], slots, moves.repeat(sizes))

    def _count(self, slots: NDArray[np.intp], sign: int, change: int, totals: list[int]) -> None:
        """A message joins a class, or leaves it, as the last copy of its campaign."""
        column = _SPAM if sign > 0 else _HAM
        other_copies = self.rows.item(slots.item(-2), column) - (change < 0)
        np.add.at(self.rows[:, column], slots, np.int32(change))
        totals[column] += change
        if other_copies < _COPIES_COUNTED:
            totals[_DISTINCT + column] += change
