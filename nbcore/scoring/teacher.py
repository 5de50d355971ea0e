"""Chooses the messages whose labels would help most, and the labels that look like slips."""

from collections.abc import Collection

import numpy as np

from nbcore.learning.memory import Memory
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.scoreboard import Ids, Scoreboard
from nbcore.scoring.senders import Senders
from nbcore.store.messages import Trait


class Teacher:
    def __init__(
        self, memory: Memory, board: Scoreboard, senders: Senders, readiness: Readiness
    ) -> None:
        self._memory = memory
        self._board = board
        self._senders = senders
        self._readiness = readiness

    def questions(self, among: Ids, limit: int, skip: Collection[int]) -> list[int]:
        standings = self._memory.standings
        among = among[(standings.sign[among] == 0) & ~self._senders.have(Trait.OUTGOING)[among]]
        among = among[~np.isin(among, list(skip))]
        first = [
            int(g[-1])
            for group in self._readiness.unasked_groups()
            if len(g := np.intersect1d(group, among))
        ]
        self._board.renew(among[np.argsort(np.abs(self._board.log_odds[among]))[:200]])
        ranked = among[np.argsort(np.abs(self._board.log_odds[among]), kind="stable")]
        return list(dict.fromkeys(first + ranked[:limit].tolist()))[:limit]

    def doubtful(self, limit: int) -> list[int]:
        standings = self._memory.standings
        ids = np.flatnonzero(standings.coefficient)
        return ids[np.argsort(-standings.coefficient[ids])][:limit].tolist()
