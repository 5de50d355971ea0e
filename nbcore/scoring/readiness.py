"""Whether the labels so far are enough, and varied enough, to give verdicts.

A month of Junk against years of answered mail teaches that every newsletter is spam. So such labels
give no `spam` verdict until the user has been asked about the largest groups of unlabelled mail.
"""

import numpy as np
from numpy.typing import NDArray

from nbcore.learning.memory import Memory
from nbcore.learning.standings import Rank
from nbcore.models.verdicts import LABELS_NEEDED
from nbcore.results import Needs
from nbcore.scoring.senders import Senders
from nbcore.store import settings
from nbcore.store.messages import Trait

_GROUPS_ASKED = 12
_SMALLEST_GROUP = 3
# With this many ham clicks, imported labels no longer set the tone.
_AMPLE_CLICKS = 100


class Readiness:
    def __init__(self, memory: Memory, senders: Senders) -> None:
        self._memory = memory
        self._senders = senders

    def needs(self) -> Needs:
        """As last stored, so that scoring one message need not read every label."""
        return Needs(*settings.get(self._memory.db, "needs", (LABELS_NEEDED, LABELS_NEEDED, 0)))

    def update(self) -> None:
        """Runs inside every transaction that changes messages or labels."""
        standings = self._memory.standings
        spam, ham = (np.count_nonzero(standings.sign == sign) for sign in (1, -1))
        questions = 0
        if self._is_lopsided():
            has_clicked = np.any((standings.origin == Rank.CLICK) & (standings.sign != 0))
            questions = max(len(self.unasked_groups()), 0 if has_clicked else 1)
        needs = [max(LABELS_NEEDED - int(spam), 0), max(LABELS_NEEDED - int(ham), 0), questions]
        if Needs(*needs) != self.needs():
            settings.put(self._memory.db, "needs", needs)

    def unasked_groups(self) -> list[NDArray[np.int64]]:
        """The unlabelled messages of each of the largest senders that has had no click."""
        if not self._is_lopsided():
            return []
        standings, sender = self._memory.standings, self._senders.numbers
        unlabelled = standings.present & (standings.sign == 0) & ~self._senders.have(Trait.OUTGOING)
        clicked = (standings.origin == Rank.CLICK) & (standings.sign != 0)
        # Clicked messages still count, or each answer would bring another group to the top.
        sizes = np.bincount(sender[unlabelled | clicked], minlength=1)
        sizes[0] = 0
        largest = np.argsort(-sizes, kind="stable")[:_GROUPS_ASKED]
        largest = largest[(sizes[largest] >= _SMALLEST_GROUP) & ~np.isin(largest, sender[clicked])]
        return [np.flatnonzero(unlabelled & (sender == number)) for number in largest]

    def _is_lopsided(self) -> bool:
        sign, origin = self._memory.standings.sign, self._memory.standings.origin
        is_ham = sign < 0
        return bool(
            np.any((sign != 0) & (origin < Rank.CLICK))
            and not np.any(is_ham & (origin == Rank.FOLDER))
            and np.count_nonzero(is_ham & (origin == Rank.CLICK)) < _AMPLE_CLICKS
        )
