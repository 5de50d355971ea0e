"""Carries changes of label into all four models."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing

from nbcore.features.vectors import Vector
from nbcore.features.words import WordBag
from nbcore.models import combined
from nbcore.parsing.batch import Work
from nbcore.parsing.queue import parse_all
from nbcore.results import Progress, no_progress
from nbcore.state.labels import LabelState
from nbcore.state.library_state import LibraryState
from nbcore.store import parsed, waiting_words, words
from nbcore.training.solver import FEW_LABELS, Solver

# The words of fewer stored messages are counted sooner than a worker could start. One keeps up.
_WORTH_A_WORKER = 3000


class Trainer:
    def __init__(self, state: LibraryState) -> None:
        self._state = state
        self._db = state.db
        self.solver = Solver(state)

    def relabel(self, targets: Mapping[int, LabelState], progress: Progress = no_progress) -> None:
        """Give stored messages new labels, and fit the weights to them."""
        if len(targets) > FEW_LABELS:
            for vectors in self._change_all(targets, progress):
                self.solver.fit(vectors)
            return
        for id, target in targets.items():
            for vectors in self._change_all({id: self._judged(id, target)}, no_progress):
                self.solver.fit(vectors)

    def restore(self, targets: Mapping[int, LabelState], progress: Progress = no_progress) -> None:
        """Give stored messages exactly these states, coefficients included."""
        for _ in self._change_all(targets, progress):
            pass

    def count(
        self,
        targets: Sequence[tuple[int, LabelState] | None],
        vectors: Sequence[Vector],
        bag: WordBag,
        in_bulk: bool,
    ) -> dict[int, Vector]:
        """Change the counts for a batch, and return the messages whose label changed.

        In bulk, the words wait for `waiting_words.settle`.
        """
        labels = self._state.labels
        spam, ham = [0] * len(targets), [0] * len(targets)
        relabelled = {}
        for number, target in enumerate(targets):
            if target:
                id, new = target
                was = labels.sign.item(id)
                self._state.set_label(id, vectors[number], new)
                if was != new.sign:
                    relabelled[id] = vectors[number]
                    spam[number] = (new.sign > 0) - (was > 0)
                    ham[number] = (new.sign < 0) - (was < 0)
        if relabelled:
            # What is taken away may still be waiting, and no count may go below 0.
            waiting = waiting_words.size(self._db)
            must_wait = in_bulk or (waiting and min(spam + ham) < 0)
            add = waiting_words.add if must_wait else words.add
            add(self._db, bag.counts(spam, ham), (sum(spam), sum(ham)))
            if in_bulk and waiting > waiting_words.MOST_BYTES:
                waiting_words.settle(self._db)
        return relabelled

    def _judged(self, id: int, target: LabelState) -> LabelState:
        """Note whether a message that is getting its first label was a hard one."""
        state = self._state
        if state.labels.sign[id] or not (target.sign and all(state.table.totals[:2])):
            return target
        (log_odds,) = combined.log_odds(state.table, [state.analysed(id).vector])
        return target._replace(hard=target.sign * log_odds < combined.HARD_BELOW)

    def _change_all(
        self, targets: Mapping[int, LabelState], progress: Progress
    ) -> Iterator[dict[int, Vector]]:
        state, labels = self._state, self._state.labels
        relabelled: list[int] = []
        reweighted: list[int] = []
        for id, target in targets.items():
            old = labels[id]
            if old.contribution == target.contribution:
                labels[id] = target
            else:
                (reweighted if old.sign == target.sign else relabelled).append(id)
        for vectors in state.vectors(reweighted):
            for id, vector in vectors.items():
                state.set_label(id, vector, targets[id])
        done, in_bulk = 0, len(relabelled) > 1
        takes_away = labels.sign[relabelled].any()
        for ids, batch, bag in read_stored(state, relabelled):
            yield self.count([(id, targets[id]) for id in ids], batch, bag, in_bulk)
            progress(done := done + len(ids), len(relabelled))
        if in_bulk and takes_away:
            waiting_words.settle(self._db)


def read_stored(
    state: LibraryState, ids: Sequence[int]
) -> Iterator[tuple[list[int], list[Vector], WordBag]]:
    """The vectors and the words of stored messages, a batch at a time."""
    if len(ids) == 1:  # a click, on a message that is on show
        analysed = state.analysed(ids[0])
        yield list(ids), [analysed.vector], analysed.words
        return
    encoded = ((id, parsed.encoded_message(state.db, id)) for id in ids)
    with closing(parse_all(encoded, Work.ONLY_WORDS, int(len(ids) >= _WORTH_A_WORKER))) as batches:
        for some, batch in batches:
            yield some, list(parsed.vectors(state.db, some).values()), batch.words
