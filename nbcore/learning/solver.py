"""Decides which labelled messages take a step of the logistic model, and when."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import Vector
from nbcore.learning.memory import Memory
from nbcore.models import logistic
from nbcore.models.table import Contribution

# Up to this many labels are learned as so many clicks; more are learned in bulk.
FEW_LABELS = 16

# After a label that moves the weights, so many messages on the boundary answer it. While there
# are few, each matters more, and they are all at hand.
_REPLAYS, _EARLY_REPLAYS, _EARLY_UNTIL = 6, 20, 200
# And so many others are tried, in case the boundary has moved towards them.
_PROBES = 2
_MOST_PROBES = 48
# After bulk learning the boundary is swept until it is nearly still, or this many steps for each
# label are spent. In a small library, all the labelled mail is swept.
_SWEEPS, _MOST_REPLAYS, _ALL_AT_HAND = 20, 4000, 2000
# A sweep in random order ends when, of this many messages, fewer than 1 in 100 moved the weights.
_QUIET_STRETCH = 2000

Ids = NDArray[np.int64]


class Solver:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def study(self, vectors: Mapping[int, Vector]) -> None:
        """Take a step for each message whose label has changed, and let earlier ones answer."""
        totals, standings = self._memory.table.totals, self._memory.standings
        if len(vectors) > FEW_LABELS:
            moved = self._steps(vectors)
            if totals.spam and totals.ham:  # otherwise there is no boundary to answer for yet
                self._revisit(self._sample(self._overdue(), min(_PROBES * moved, _MOST_PROBES)))
                self._revisit(self._most_due(2 * moved))
        elif self._steps(vectors) or not standings.sign[list(vectors)].all():
            is_early = totals.spam_with_coefficient + totals.ham_with_coefficient < _EARLY_UNTIL
            replays = self._most_due(_EARLY_REPLAYS if is_early else _REPLAYS, besides=vectors)
            probes = self._sample(np.flatnonzero(standings.sign), _PROBES)
            self._revisit(replays + probes)

    def consolidate(self, labels: int, action: int | None, between: Callable[[], None]) -> None:
        """After bulk learning, make the result the same whatever order the labels came in.

        Outside a transaction, each batch has one of its own, and `between` may use the library.
        """
        if labels <= FEW_LABELS or not all(self._memory.table.totals[:2]):
            return
        overdue = self._overdue()
        seen = moves = 0
        for batch, moved in self._sweep(self._sample(overdue, len(overdue)), action, between):
            seen, moves = seen + batch, moves + moved
            if seen >= _QUIET_STRETCH:
                if 100 * moves < seen:
                    break
                seen = moves = 0
        labelled = np.flatnonzero(self._memory.standings.sign)
        steps_left = min(_SWEEPS * labels, 2 * _MOST_REPLAYS)
        while steps_left > 0:
            if len(labelled) <= min(2 * labels + _EARLY_UNTIL, _ALL_AT_HAND):
                ids = self._sample(labelled, len(labelled))
            else:
                ids = self._most_due(min(2 * labels, _MOST_REPLAYS))
            if 20 * sum(moved for _, moved in self._sweep(ids, action, between)) <= len(ids):
                break
            steps_left -= len(ids)

    def prepare(self, between: Callable[[], None]) -> None:
        """Read, while the user pauses, the messages that the next clicks will replay."""
        for id in self._most_due(_EARLY_UNTIL):
            between()
            if self._memory.standings.holds(id):
                self._memory.mail.vector(id)

    def _sweep(
        self, ids: Sequence[int], action: int | None, between: Callable[[], None]
    ) -> Iterator[tuple[int, int]]:
        """Yields each batch's size, and how many of it moved the weights."""
        for vectors in self._memory.mail.vectors(ids, len(ids) <= _ALL_AT_HAND, between):
            with self._memory.changing(durable=False):
                moved = self._steps(vectors)
                self._memory.save(action)
            between()
            yield len(vectors), moved

    def _revisit(self, ids: Sequence[int]) -> None:
        for vectors in self._memory.mail.vectors(ids, keep=False):
            self._steps(vectors)

    def _steps(self, vectors: Mapping[int, Vector]) -> int:
        """Returns how many of the messages moved the weights."""
        standings, table = self._memory.standings, self._memory.table
        ids = [id for id in vectors if standings.sign[id]]
        standings.note_step(ids, table.totals.spam, table.totals.ham)
        # Most have no coefficient and need none, which is quicker to see for many at once.
        resting = [id for id in ids if not standings.coefficient[id]]
        readings = table.read_in_chunks([vectors[id] for id in resting])
        looks = chain.from_iterable(map(logistic.scores_and_reaches, readings))
        settled = {
            id
            for id, look in zip(resting, looks, strict=True)
            if not logistic.best_coefficient(Contribution(standings.sign.item(id)), *look)
        }
        moved = 0
        for id in [id for id in ids if id not in settled]:
            old, vector = standings[id], vectors[id]
            (look,) = logistic.scores_and_reaches(table.read([vector]))
            coefficient = logistic.best_coefficient(old.contribution, *look)
            if coefficient != old.coefficient:
                self._memory.change(id, vector, old._replace(coefficient=coefficient))
                moved += 1
            if coefficient:
                self._memory.mail.keep(id, vector)
        return moved

    def _most_due(self, count: int, besides: Mapping[int, Vector] | None = None) -> list[int]:
        """Of the messages that hold the boundary, those that have waited longest for a step."""
        standings, totals = self._memory.standings, self._memory.table.totals
        ids = np.flatnonzero(standings.coefficient > 0)
        if besides:
            ids = ids[~np.isin(ids, list(besides))]
        if len(ids) > count:
            seen = standings.spam_seen[ids] + standings.ham_seen[ids]
            ids = ids[np.argpartition(-np.abs(totals.spam + totals.ham - seen), count)[:count]]
        return self._sample(ids, count)

    def _overdue(self) -> Ids:
        """The messages that took their last step before most of the other class was known."""
        standings, totals = self._memory.standings, self._memory.table.totals
        return np.flatnonzero(
            ((standings.sign > 0) & (2 * standings.ham_seen < totals.ham))
            | ((standings.sign < 0) & (2 * standings.spam_seen < totals.spam))
        )

    def _sample(self, ids: Ids, count: int) -> list[int]:
        """At random, but the same whenever the same things are done in the same order."""
        chance = np.random.default_rng([self._memory.revision, *self._memory.table.totals])
        chosen: list[int] = chance.choice(ids, min(count, len(ids)), replace=False).tolist()
        return chosen
