"""Decides which labelled messages have their coefficients updated, and when."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from nbcore.features.vectors import Vector
from nbcore.models import logistic
from nbcore.state.library_state import LibraryState
from nbcore.store.database import Ids

# Up to this many labels are learned as so many clicks; more are learned in bulk.
FEW_LABELS = 16

# After a label that moves the weights, so many support vectors are replayed. While there are few,
# each matters more.
_REPLAYS, _EARLY_REPLAYS, _EARLY_UNTIL = 6, 20, 200
# And so many other messages are tried, in case the boundary has moved towards them.
_PROBES = 2
_MOST_PROBES = 48
# After bulk learning the support vectors are swept until they are nearly still, or this many
# updates for each label are spent. In a small library, all the labelled mail is swept.
_SWEEPS, _MOST_REPLAYS, _SMALL_LIBRARY = 20, 4000, 2000
# A sweep in random order ends when, of this many messages, fewer than 1 in 100 moved the weights.
_QUIET_STRETCH = 2000
_UPDATES_A_STEP = 128
# Few enough that their rows are still in the processor's cache when they are changed.
_AT_ONCE = 12


class Solver:
    def __init__(self, state: LibraryState) -> None:
        self._state = state

    def fit(self, vectors: Mapping[int, Vector]) -> None:
        """Update each message whose label has changed, and then replay some earlier ones."""
        totals, labels = self._state.table.totals, self._state.labels
        if len(vectors) > FEW_LABELS:
            moved = self._update(vectors)
            if totals.spam and totals.ham:  # otherwise there is no boundary yet
                self._replay(self._sample(self._overdue(), min(_PROBES * moved, _MOST_PROBES)))
                self._replay(self._most_due(2 * moved))
        elif self._update(vectors) or not labels.sign[list(vectors)].all():
            is_early = totals.spam_with_coefficient + totals.ham_with_coefficient < _EARLY_UNTIL
            replays = self._most_due(_EARLY_REPLAYS if is_early else _REPLAYS, besides=vectors)
            probes = self._sample(np.flatnonzero(labels.sign), _PROBES)
            self._replay(replays + probes)

    def converge(self, new_labels: int) -> Iterator[int]:
        """After bulk learning, make the result the same whatever order the labels came in.

        Each item is a short piece of work, and the library may change between two of them.
        """
        if new_labels <= FEW_LABELS or not all(self._state.table.totals[:2]):
            return
        overdue = self._overdue()
        shuffled = self._sample(overdue, len(overdue))
        for start in range(0, len(shuffled), _QUIET_STRETCH):
            moved = yield from self._sweep(shuffled[start : start + _QUIET_STRETCH])
            if 100 * moved < _QUIET_STRETCH:
                break
        updates_left = min(_SWEEPS * new_labels, 2 * _MOST_REPLAYS)
        while updates_left > 0:
            labelled = np.flatnonzero(self._state.labels.sign)
            if len(labelled) <= min(2 * new_labels + _EARLY_UNTIL, _SMALL_LIBRARY):
                ids = self._sample(labelled, len(labelled))
            else:
                ids = self._most_due(min(2 * new_labels, _MOST_REPLAYS))
            moved = yield from self._sweep(ids)
            if 20 * moved <= len(ids) or not ids:
                break
            updates_left -= len(ids)

    def _sweep(self, ids: Sequence[int]) -> Generator[int, None, int]:
        moved = 0
        for start in range(0, len(ids), _UPDATES_A_STEP):
            signs = self._state.labels.sign
            moved += self._replay([id for id in ids[start : start + _UPDATES_A_STEP] if signs[id]])
            yield moved
        return moved

    def _replay(self, ids: Sequence[int]) -> int:
        return sum(map(self._update, self._state.vectors(ids)))

    def _update(self, vectors: Mapping[int, Vector]) -> int:
        """One dual coordinate update each. Returns how many of the messages moved the weights."""
        labels, table = self._state.labels, self._state.table
        ids = list(compress(vectors, labels.sign[list(vectors)].tolist()))
        labels.note_update(ids, table.totals.spam, table.totals.ham)
        chunks = (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))
        return sum(self._update_few(some, [vectors[id] for id in some]) for some in chunks)

    def _update_few(self, ids: list[int], vectors: list[Vector]) -> int:
        labels, moved = self._state.labels, 0
        scores = logistic.Scores(self._state.table, vectors)
        for number, id in enumerate(ids):
            sign, old = labels.sign.item(id), labels.coefficient.item(id)
            reach = scores.reaches[number]
            new = logistic.best_coefficient(sign, old, scores.at_first[number], reach)
            # Most have no coefficient and need none, and those are not worth a second look.
            if moved and (old or new):
                new = logistic.best_coefficient(sign, old, scores.now(number), reach)
            if new != old:
                self._state.set_label(id, vectors[number], labels[id].weighted(new))
                moved += 1
        return moved

    def _most_due(self, count: int, besides: Mapping[int, Vector] | None = None) -> list[int]:
        """The support vectors that have waited longest for an update."""
        labels, totals = self._state.labels, self._state.table.totals
        ids = np.flatnonzero(labels.coefficient > 0)
        if besides:
            ids = ids[~np.isin(ids, list(besides))]
        if len(ids) > count:
            seen = labels.spam_seen[ids] + labels.ham_seen[ids]
            ids = ids[np.argpartition(-np.abs(totals.spam + totals.ham - seen), count)[:count]]
        return self._sample(ids, count)

    def _overdue(self) -> Ids:
        """The messages that were last updated before most of the other class was known."""
        labels, totals = self._state.labels, self._state.table.totals
        return np.flatnonzero(
            ((labels.sign > 0) & (2 * labels.ham_seen < totals.ham))
            | ((labels.sign < 0) & (2 * labels.spam_seen < totals.spam))
        )

    def _sample(self, ids: Ids, count: int) -> list[int]:
        """At random, but the same whenever the same things are done in the same order."""
        chance = np.random.default_rng([self._state.revision, *self._state.table.totals])
        chosen: list[int] = chance.choice(ids, min(count, len(ids)), replace=False).tolist()
        return chosen
