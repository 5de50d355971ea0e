"""Chooses the messages whose labels would help most."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import PAIRS, WORDS, Vector
from nbcore.models import combined
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.score_cache import ScoreCache
from nbcore.scoring.senders import Senders
from nbcore.state.library_state import LibraryState
from nbcore.store import parsed, predictions
from nbcore.store.database import Ids
from nbcore.store.messages import MessageFlag

# Each question scores afresh the most doubtful by their last scores, and some at random of those
# whose scores may be far off.
_DOUBTFUL, _RANDOM = 120, 80
_OLD = 0.05  # the share of the labels that have changed since
_SHORTLIST = 60
_DENSITY_SHARE = 2.5
_DENSITY_BITS = 18
# A message that shares half its words and pairs with one of the last few asked is passed over.
_RECENT = 3


class QuestionPicker:
    def __init__(
        self, state: LibraryState, scores: ScoreCache, senders: Senders, readiness: Readiness
    ) -> None:
        self._state = state
        self._scores = scores
        self._senders = senders
        self._readiness = readiness

    def questions(self, among: Ids, limit: int, skip: Collection[int]) -> list[int]:
        """Unlabelled messages, the most helpful first."""
        labels = self._state.labels
        askable = np.zeros(len(labels), bool)
        askable[among] = True
        askable &= (labels.sign == 0) & ~self._senders.have(MessageFlag.OUTGOING)
        skipped = [id for id in skip if labels.holds(id)]
        askable[skipped] = False
        groups = [group[askable[group]] for group in self._readiness.unasked_groups()]
        # The one most like spam is the one that would be lost first.
        chosen = [int(ids[self._scores.log_odds[ids].argmax()]) for ids in groups if len(ids)]
        askable[chosen] = False
        ids = np.flatnonzero(askable)
        if len(chosen) < limit and len(ids):
            answered = predictions.latest(self._state.db, _RECENT)
            recent = [id for id in answered if labels.holds(id)] + skipped[-_RECENT:]
            chosen += self._without_near_copies(self._shortlist(ids), recent, limit - len(chosen))
        if len(chosen) < limit:
            askable[chosen] = False
            chosen += self._most_doubtful(np.flatnonzero(askable), limit - len(chosen))
        return chosen[:limit]

    def _most_doubtful(self, ids: Ids, count: int) -> list[int]:
        doubt = np.abs(self._scores.log_odds[ids])
        if count < len(ids):  # sorting them all would take longer than choosing a question
            is_near = doubt <= np.partition(doubt, count)[count]
            ids, doubt = ids[is_near], doubt[is_near]
        ordered: list[int] = ids[np.argsort(doubt, kind="stable")[:count]].tolist()
        return ordered

    def _shortlist(self, ids: Ids) -> list[int]:
        """Doubtful messages, first those that are most like many other doubtful ones."""
        table = self._state.table
        ids = np.random.default_rng(self._state.revision).permutation(ids)
        if len(ids) > _DOUBTFUL:
            is_old = self._scores.ages[ids] > _OLD * (table.totals.spam + table.totals.ham)
            doubt = np.abs(self._scores.log_odds[ids])
            at_random = np.flatnonzero(is_old)[:_RANDOM]
            doubt[at_random] = -1
            count = min(_DOUBTFUL + len(at_random), len(ids))
            ids = ids[doubt.argpartition(count - 1)[:count]]
        candidates: dict[int, Vector] = {}
        for vectors in self._state.vectors(ids.tolist()):
            candidates |= vectors
        scores = np.array(self._scores.score(candidates)) / combined.scale(table.totals)
        # Lean towards the class that has fewer labels.
        costs = np.abs(scores - 0.5 * np.sign(table.totals.ham - table.totals.spam))
        best = np.argsort(costs, kind="stable")[:_SHORTLIST]
        # While a class is missing, the message least like those seen is the likeliest to be of it.
        if table.totals.spam and table.totals.ham:
            density = self._density(list(candidates.values()), np.exp(-np.abs(scores) / 3))
            best = best[np.argsort(costs[best] - _DENSITY_SHARE * np.log(density[best] + 0.001))]
        shortlist: list[int] = np.array(list(candidates))[best].tolist()
        return shortlist

    def _density(self, vectors: list[Vector], doubt: NDArray[np.float64]) -> NDArray[np.float64]:
        """How much each message shares with the doubtful others, in features still unexplained."""
        rows = self._state.table.read(vectors)
        hashed = rows.slots.astype(np.uint32) * np.uint32(0x9E3779B1)
        slots = (hashed >> 32 - _DENSITY_BITS).astype(np.intp)
        novelty = rows.values / (1 + rows.spam + rows.ham)
        own = novelty * doubt.repeat(rows.sizes.sum(axis=1))
        others = np.bincount(slots, own).take(slots) - own
        return rows.per_message(novelty * others)

    def _without_near_copies(self, ids: list[int], recent: Sequence[int], limit: int) -> list[int]:
        asked = list(self._texts(recent))
        chosen: list[int] = []
        for id, text in zip(ids, self._texts(ids), strict=True):
            if not any(_are_near_copies(text, earlier) for earlier in asked):
                chosen.append(id)
                asked.append(text)
                if len(chosen) == limit:
                    break
        return chosen

    def _texts(self, ids: Sequence[int]) -> Iterator[NDArray[np.uint32]]:
        for id in ids:  # the first is usually the only one needed
            vector = parsed.vectors(self._state.db, [id])[id]
            yield vector.slots[: vector.sizes[WORDS] + vector.sizes[PAIRS]]


def _are_near_copies(one: NDArray[np.uint32], other: NDArray[np.uint32]) -> bool:
    return 2 * len(np.intersect1d(one, other, assume_unique=True)) > max(len(one), len(other))
