"""The ways in which stored messages get labels. Every method runs inside a transaction."""

from collections.abc import Iterable, Mapping

import numpy as np

from nbcore.learning.history import History
from nbcore.learning.learner import Learner
from nbcore.learning.memory import Memory
from nbcore.learning.standings import RANKS, SIGNS, Rank, Standing
from nbcore.results import Action, Label, Origin, Progress


class Marker:
    def __init__(self, memory: Memory, learner: Learner, history: History) -> None:
        self._memory = memory
        self._learner = learner
        self._history = history

    def click(self, ids: Iterable[int], label: Label | None, progress: Progress) -> Action | None:
        standings = self._memory.standings
        # Clearing a label that is not there must not bar later imports from giving one.
        ranks = {id: Rank.CLICK for id in ids if label or standings.sign[id]}
        return self._give(label, ranks, progress)

    def adopt(self, claims: Mapping[int, tuple[int, int]], progress: Progress) -> int:
        standings, changed = self._memory.standings, 0
        for label, sign in SIGNS.items():
            ranks = {
                id: rank
                for id, (claimed, rank) in claims.items()
                if claimed == sign and standings.holds(id) and rank > standings[id].origin
            }
            if action := self._give(label, ranks, progress):
                changed += action.messages
        return changed

    def observe(self, ids: Iterable[int], label: Label | None, origin: Origin) -> None:
        standings, rank = self._memory.standings, RANKS[origin]
        held = [id for id in ids if standings.holds(id) and standings.origin[id] <= rank]
        self._learner.relabel({id: standings[id].labelled(SIGNS[label], rank) for id in held})

    def reset(self, progress: Progress) -> Action | None:
        standings = self._memory.standings
        ids = np.flatnonzero(standings.present & (standings.origin > Rank.NONE)).tolist()
        return self._history.relabel("reset", None, dict.fromkeys(ids, Standing()), progress)

    def _give(
        self, label: Label | None, ranks: Mapping[int, int], progress: Progress
    ) -> Action | None:
        """A message that has the label already only takes the new rank, which is no action."""
        standings, targets = self._memory.standings, {}
        for id, rank in ranks.items():
            target = standings[id].labelled(SIGNS[label], rank)
            if target.sign == standings.sign[id]:
                standings[id] = target
            else:
                targets[id] = target
        return self._history.relabel("mark", label, targets, progress)
