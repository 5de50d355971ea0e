"""Whether the labels so far are enough, and varied enough, to give verdicts.

A month of Junk against years of answered mail teaches that every newsletter is spam. So such labels
give no `spam` verdict until the user has been asked about the largest groups of unlabelled mail.
"""

import numpy as np
from numpy.typing import NDArray

from nbcore.features.signals import site
from nbcore.learning.memory import Memory
from nbcore.learning.standings import Rank
from nbcore.models.verdicts import LABELS_NEEDED
from nbcore.results import Needs
from nbcore.scoring.senders import Senders
from nbcore.store import settings
from nbcore.store.messages import MessageFlag

_GROUPS_ASKED = 12
_SMALLEST_GROUP = 3
# With this many ham clicks, imported labels no longer set the tone.
_AMPLE_CLICKS = 100
# Answers stand until the library has grown so much, or one burst of spam would stop the filter.
_GROWTH_ALLOWED = 1.25


class Readiness:
    def __init__(self, memory: Memory, senders: Senders) -> None:
        self._memory = memory
        self._senders = senders
        self._site_numbers: dict[str, int] = {}
        self._sites: NDArray[np.int64] = np.zeros(0, np.int64)  # by sender number

    def needs(self) -> Needs:
        """As last stored, so that scoring one message need not read every label."""
        return Needs(*settings.get(self._memory.db, "needs", (LABELS_NEEDED, LABELS_NEEDED, 0)))

    def update(self) -> None:
        """Runs inside every transaction that changes messages or labels."""
        standings = self._memory.standings
        spam, ham = (np.count_nonzero(standings.sign == sign) for sign in (1, -1))
        questions = 0
        if self._must_ask():
            clicks, messages = self._totals()
            questions = max(len(self.unasked_groups()), 0 if clicks else 1)
            settings.put(self._memory.db, "answered", None if questions else [clicks, messages])
        needs = [max(LABELS_NEEDED - int(spam), 0), max(LABELS_NEEDED - int(ham), 0), questions]
        if Needs(*needs) != self.needs():
            settings.put(self._memory.db, "needs", needs)

    def unasked_groups(self) -> list[NDArray[np.int64]]:
        """The unlabelled messages of each of the largest groups that has had no click."""
        if not self._must_ask():
            return []
        standings, sender, clicked = self._memory.standings, self._senders.numbers, self._clicked()
        unlabelled = (
            standings.present & (standings.sign == 0) & ~self._senders.have(MessageFlag.OUTGOING)
        )
        # Friends' unanswered mail would fill the list, and it is like the ham that is known.
        friends = sender[(standings.sign < 0) & ~clicked]
        # Clicked messages still count, or each answer would bring another group to the top.
        ids = np.flatnonzero((unlabelled | clicked) & (sender > 0) & ~np.isin(sender, friends))
        group, is_answer = self._groups(sender[ids]), clicked[ids]
        sizes = np.bincount(group)
        large = np.flatnonzero(sizes >= _SMALLEST_GROUP)
        largest = large[np.argsort(-sizes[large], kind="stable")[:_GROUPS_ASKED]]
        return [ids[group == each] for each in largest[~np.isin(largest, group[is_answer])]]

    def _groups(self, sender: NDArray[np.int32]) -> NDArray[np.int64]:
        """A group is one address or, since some use a new address each time, a site's others."""
        addresses, numbers = self._senders.addresses, self._site_numbers
        sites = (site(address.rpartition("@")[2]) for address in addresses[len(self._sites) :])
        new = np.fromiter((numbers.setdefault(name, len(numbers)) for name in sites), np.int64)
        self._sites = np.append(self._sites, new)
        is_regular = np.bincount(sender)[sender] >= _SMALLEST_GROUP
        return np.where(is_regular, sender, len(addresses) + self._sites[sender])

    def _must_ask(self) -> bool:
        if not self._is_lopsided():
            return False
        answered = settings.get(self._memory.db, "answered")
        clicks, messages = self._totals()
        return not answered or clicks < answered[0] or messages > _GROWTH_ALLOWED * answered[1]

    def _is_lopsided(self) -> bool:
        sign, origin = self._memory.standings.sign, self._memory.standings.origin
        is_ham = sign < 0
        return bool(
            2 * np.count_nonzero(self._clicked()) < np.count_nonzero(sign)
            and not np.any(is_ham & (origin == Rank.FOLDER))
            and np.count_nonzero(is_ham & (origin == Rank.CLICK)) < _AMPLE_CLICKS
        )

    def _clicked(self) -> NDArray[np.bool_]:
        standings = self._memory.standings
        clicked: NDArray[np.bool_] = (standings.origin == Rank.CLICK) & (standings.sign != 0)
        return clicked

    def _totals(self) -> tuple[int, int]:
        """How many clicks, and how many messages."""
        present = self._memory.standings.present
        return int(np.count_nonzero(self._clicked())), int(np.count_nonzero(present))
