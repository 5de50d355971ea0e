"""Carries changes of label into all four models."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import Vector
from nbcore.features.words import WordBag
from nbcore.learning.memory import Memory
from nbcore.learning.standings import Standing
from nbcore.models import logistic
from nbcore.reading.digest import Work
from nbcore.results import Progress, no_progress
from nbcore.store import words

# How many earlier messages take a step after a label that moved the weights.
REPLAYS = 6
# Up to this many labels are learned as so many clicks; more are learned in bulk.
FEW_LABELS = 16
_MOST_REVISITED = 4000
_WORD_BATCHES_WAITING = 64


class Learner:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def relabel(self, targets: Mapping[int, Standing], progress: Progress = no_progress) -> None:
        """Give stored messages new standings, and fit the weights to their labels."""
        if len(targets) <= FEW_LABELS:
            for id, target in targets.items():
                for vectors in self._change_all({id: target}, no_progress):
                    self.study(vectors)
        else:
            for vectors in self._change_all(targets, progress):
                self.study(vectors)

    def restore(self, targets: Mapping[int, Standing], progress: Progress = no_progress) -> None:
        """Give stored messages exactly these standings, coefficients included."""
        for _ in self._change_all(targets, progress):
            pass

    def change(
        self,
        targets: Sequence[tuple[int, Standing] | None],
        vectors: Sequence[Vector],
        bag: WordBag,
        in_bulk: bool,
    ) -> dict[int, Vector]:
        """Change the standings of a batch, and return the messages whose label changed."""
        db, standings = self._memory.db, self._memory.standings
        spam, ham = [0] * len(targets), [0] * len(targets)
        relabelled = {}
        for number, target in enumerate(targets):
            if target:
                id, new = target
                old = standings[id]
                self._set(id, vectors[number], old, new)
                if old.sign != new.sign:
                    relabelled[id] = vectors[number]
                    spam[number] = (new.sign > 0) - (old.sign > 0)
                    ham[number] = (new.sign < 0) - (old.sign < 0)
        if relabelled:
            words.defer(db, bag.counts(spam, ham), (sum(spam), sum(ham)))
            if not in_bulk or words.batches_waiting(db) >= _WORD_BATCHES_WAITING:
                words.settle(db)
        return relabelled

    def study(self, vectors: Mapping[int, Vector]) -> None:
        """Take a step for each newly labelled message, and let earlier ones answer."""
        if len(vectors) > FEW_LABELS and not all(self._memory.model.table.messages):
            return  # there is no boundary to find yet; consolidation comes back to these
        moved = self._steps(vectors)
        if len(vectors) > FEW_LABELS:
            self.revisit(self._shuffled(self._overdue())[: len(vectors) // 8])
            self.revisit(self._most_due(3 * moved))
        elif moved or not self._memory.standings.sign[list(vectors)].all():
            self.revisit(self._most_due(REPLAYS))

    def consolidation(self, labels: int, action: int | None) -> Iterator[None]:
        """After bulk learning, make the result the same whatever order the labels came in.

        Outside a transaction, each batch has its own. Yields after each.
        """
        yield from self._revisiting(self._shuffled(self._overdue()), action)
        for _ in range(2):
            yield from self._revisiting(
                self._most_due(min(REPLAYS * labels, _MOST_REVISITED)), action
            )

    def calibrate(self) -> None:
        pass

    def revisit(self, ids: Sequence[int]) -> None:
        for vectors in self._memory.mail.vectors(ids):
            self._steps(vectors)

    def _revisiting(self, ids: Sequence[int], action: int | None) -> Iterator[None]:
        for vectors in self._memory.mail.vectors(ids):
            with self._memory.changing(durable=False):
                self.revisit(self._most_due(self._steps(vectors)))
                self._memory.save(action)
            yield

    def _change_all(
        self, targets: Mapping[int, Standing], progress: Progress
    ) -> Iterator[dict[int, Vector]]:
        memory, standings = self._memory, self._memory.standings
        relabelled, reweighted = [], []
        for id, target in targets.items():
            old = standings[id]
            if old.lesson == target.lesson:
                standings[id] = target
            else:
                (reweighted if old.sign == target.sign else relabelled).append(id)
        for vectors in memory.mail.vectors(reweighted):
            for id, vector in vectors.items():
                self._set(id, vector, standings[id], targets[id])
        done = 0
        for ids, batch, bag in self._read(relabelled):
            yield self.change([(id, targets[id]) for id in ids], batch, bag, in_bulk=True)
            done += len(ids)
            progress(done, len(relabelled))
        words.settle(memory.db)

    def _read(self, ids: list[int]) -> Iterator[tuple[list[int], list[Vector], WordBag]]:
        mail = self._memory.mail
        if len(ids) == 1:  # a click, on a message that is at hand
            yield ids, [mail.vector(ids[0])], WordBag.of([mail.message(ids[0])])
        else:
            for found, digest in mail.digests(ids, Work.WORDS):
                yield found, digest.vectors, digest.words

    def _set(self, id: int, vector: Vector, old: Standing, new: Standing) -> None:
        standings = self._memory.standings
        if old.lesson != new.lesson:
            self._memory.model.table.change(vector, old.lesson, new.lesson)
        if old.sign != new.sign and not new.coefficient:
            standings.spam_seen[id] = standings.ham_seen[id] = 0
        standings[id] = new

    def _steps(self, vectors: Mapping[int, Vector]) -> int:
        """Returns how many of the messages moved the weights."""
        standings, table = self._memory.standings, self._memory.model.table
        seen, moved = table.messages, 0
        for id, vector in vectors.items():
            old = standings[id]
            if old.sign:
                lesson = logistic.step(table.read(vector), old.lesson)
                self._set(id, vector, old, old._replace(coefficient=lesson.coefficient))
                standings.spam_seen[id], standings.ham_seen[id] = seen
                moved += lesson != old.lesson
                if lesson.coefficient:
                    self._memory.mail.keep(id, vector)
        return moved

    def _most_due(self, count: int) -> list[int]:
        """Of the messages that hold the boundary, those that have waited longest for a step."""
        standings = self._memory.standings
        ids = np.flatnonzero(standings.coefficient > 0)
        if len(ids) > count:
            seen = standings.spam_seen[ids] + standings.ham_seen[ids]
            waited = np.abs(sum(self._memory.model.table.messages) - seen)
            ids = ids[np.argpartition(-waited, count)[:count]]
        return self._shuffled(ids)

    def _overdue(self) -> NDArray[np.int64]:
        """The messages that took their last step before most of the other class was known."""
        standings = self._memory.standings
        spam, ham = self._memory.model.table.messages
        return np.flatnonzero(
            ((standings.sign > 0) & (2 * standings.ham_seen < ham))
            | ((standings.sign < 0) & (2 * standings.spam_seen < spam))
        )

    def _shuffled(self, ids: Sequence[int] | NDArray[np.int64]) -> list[int]:
        order: list[int] = np.random.default_rng(self._memory.revision).permutation(ids).tolist()
        return order
