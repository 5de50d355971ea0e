"""Whether the labels so far are enough, and varied enough, to give verdicts.

A month of Junk against years of answered mail teaches that every newsletter is spam. So such labels
give no `spam` verdict until the user has been asked about the largest groups of unlabelled mail.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbcore.features.signals import site
from nbcore.models.verdicts import LABELS_NEEDED
from nbcore.results import Change, Needs
from nbcore.scoring.senders import Senders
from nbcore.state.labels import Rank
from nbcore.state.library_state import LibraryState
from nbcore.store import settings
from nbcore.store.messages import MessageFlag

_GROUPS_ASKED = 12
_SMALLEST_GROUP = 3
# With this many ham clicks, imported labels no longer set the tone.
_AMPLE_CLICKS = 100
# Answers stand until the library has grown so much, or one burst of spam would stop the filter.
_GROWTH_ALLOWED = 1.25


class Readiness:
    def __init__(self, state: LibraryState, senders: Senders) -> None:
        self._state = state
        self._senders = senders

    def needs(self) -> Needs:
        """As last stored, so that scoring one message need not read every label."""
        return Needs(*settings.get(self._state.db, "needs", (LABELS_NEEDED, LABELS_NEEDED, 0)))

    def settings_to_store(self) -> dict[str, Any]:
        """After messages or labels have changed."""
        labels = self._state.labels
        spam, ham = (int(np.count_nonzero(labels.sign == sign)) for sign in (1, -1))
        questions, stored = 0, {}
        if self._must_ask():
            clicks, messages = self._totals()
            questions = max(len(self.unasked_groups()), 0 if clicks else 1)
            stored = {"answered": None if questions else [clicks, messages]}
        needs = [max(LABELS_NEEDED - spam, 0), max(LABELS_NEEDED - ham, 0), questions]
        return stored if Needs(*needs) == self.needs() else stored | {"needs": needs}

    def unasked_groups(self) -> list[NDArray[np.int64]]:
        """The unlabelled messages of each of the largest groups that has had no click."""
        if not self._must_ask():
            return []
        labels, sender, clicked = self._state.labels, self._senders.numbers, self._clicked()
        unlabelled = labels.present & (labels.sign == 0) & ~self._senders.have(MessageFlag.OUTGOING)
        # Friends' unanswered mail would fill the list, and it is like the ham that is known.
        friends = sender[(labels.sign < 0) & ~clicked]
        # Clicked messages still count, or each answer would bring another group to the top.
        ids = np.flatnonzero((unlabelled | clicked) & (sender > 0) & ~np.isin(sender, friends))
        group, is_answer = self._groups(sender[ids]), clicked[ids]
        sizes = np.bincount(group)
        large = np.flatnonzero(sizes >= _SMALLEST_GROUP)
        largest = large[np.argsort(-sizes[large], kind="stable")[:_GROUPS_ASKED]]
        return [ids[group == each] for each in largest[~np.isin(largest, group[is_answer])]]

    def _groups(self, sender: NDArray[np.int32]) -> NDArray[np.int64]:
        """A group is one address or, since some use a new address each time, a site's others."""
        addresses = self._senders.addresses
        numbers: dict[str, int] = self._state.cached("site numbers", Change.NOTHING, dict)
        sites: list[int] = self._state.cached("senders' sites", Change.NOTHING, list)
        names = (site(address.rpartition("@")[2]) for address in addresses[len(sites) :])
        sites += [numbers.setdefault(name, len(numbers)) for name in names]
        is_regular = np.bincount(sender)[sender] >= _SMALLEST_GROUP
        return np.where(is_regular, sender, len(addresses) + np.array(sites)[sender])

    def _must_ask(self) -> bool:
        if not self._is_lopsided():
            return False
        answered = settings.get(self._state.db, "answered")
        clicks, messages = self._totals()
        return not answered or clicks < answered[0] or messages > _GROWTH_ALLOWED * answered[1]

    def _is_lopsided(self) -> bool:
        sign, origin = self._state.labels.sign, self._state.labels.origin
        is_ham = sign < 0
        return bool(
            2 * np.count_nonzero(self._clicked()) < np.count_nonzero(sign)
            and not np.any(is_ham & (origin == Rank.FOLDER))
            and np.count_nonzero(is_ham & (origin == Rank.CLICK)) < _AMPLE_CLICKS
        )

    def _clicked(self) -> NDArray[np.bool_]:
        labels = self._state.labels
        clicked: NDArray[np.bool_] = (labels.origin == Rank.CLICK) & (labels.sign != 0)
        return clicked

    def _totals(self) -> tuple[int, int]:
        """How many clicks, and how many messages."""
        present = self._state.labels.present
        return int(np.count_nonzero(self._clicked())), int(np.count_nonzero(present))
