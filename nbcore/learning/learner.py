"""Carries changes of label into all four models. Every method runs inside a transaction."""

from collections.abc import Iterator, Mapping, Sequence

from nbcore.features.vectors import Vector
from nbcore.features.words import WordBag
from nbcore.learning.memory import Memory
from nbcore.learning.solver import FEW_LABELS, Solver
from nbcore.learning.standings import Standing
from nbcore.models import combined
from nbcore.parsing.digest import Work
from nbcore.results import Progress, no_progress
from nbcore.store import words

_WORD_BATCHES_WAITING = 48


class Learner:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.solver = Solver(memory)

    def relabel(self, targets: Mapping[int, Standing], progress: Progress = no_progress) -> None:
        """Give stored messages new standings, and fit the weights to their labels."""
        if len(targets) > FEW_LABELS:
            for vectors in self._change_all(targets, progress):
                self.solver.study(vectors)
            return
        for id, target in targets.items():
            for vectors in self._change_all({id: self._judged(id, target)}, no_progress):
                self.solver.study(vectors)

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
                was = standings.sign.item(id)
                self._memory.change(id, vectors[number], new)
                if was != new.sign:
                    relabelled[id] = vectors[number]
                    spam[number] = (new.sign > 0) - (was > 0)
                    ham[number] = (new.sign < 0) - (was < 0)
        if relabelled:
            gain, joined = bag.counts(spam, ham), (sum(spam), sum(ham))
            batches_waiting = words.batches_waiting(db)
            if not in_bulk and not batches_waiting:
                words.add(db, gain, joined)
            else:
                words.defer(db, gain, joined)
                if not in_bulk or batches_waiting >= _WORD_BATCHES_WAITING:
                    words.settle(db)
        return relabelled

    def _judged(self, id: int, target: Standing) -> Standing:
        """Note whether a message that is getting its first label was a hard one."""
        table = self._memory.table
        if self._memory.standings.sign[id] or not (target.sign and all(table.totals[:2])):
            return target
        (log_odds,) = combined.log_odds(table, [self._memory.mail.vector(id)])
        return target._replace(hard=target.sign * log_odds < combined.HARD_BELOW)

    def _change_all(
        self, targets: Mapping[int, Standing], progress: Progress
    ) -> Iterator[dict[int, Vector]]:
        memory, standings = self._memory, self._memory.standings
        relabelled: list[int] = []
        reweighted: list[int] = []
        for id, target in targets.items():
            old = standings[id]
            if old.contribution == target.contribution:
                standings[id] = target
            else:
                (reweighted if old.sign == target.sign else relabelled).append(id)
        for vectors in memory.mail.vectors(reweighted):
            for id, vector in vectors.items():
                memory.change(id, vector, targets[id])
        done, in_bulk = 0, len(relabelled) > 1
        for ids, batch, bag in self._read(relabelled):
            yield self.change([(id, targets[id]) for id in ids], batch, bag, in_bulk)
            progress(done := done + len(ids), len(relabelled))
        if in_bulk:
            words.settle(memory.db)

    def _read(self, ids: list[int]) -> Iterator[tuple[list[int], list[Vector], WordBag]]:
        mail = self._memory.mail
        if len(ids) == 1:  # a click, on a message that is at hand
            yield ids, [mail.vector(ids[0])], mail.specimen(ids[0]).words
        else:
            for found, digest in mail.digests(ids, Work.WORDS):
                yield found, digest.vectors, digest.words
