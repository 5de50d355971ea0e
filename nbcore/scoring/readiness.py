"""Which labels would let the filter give verdicts, or give them more freely."""

import numpy as np
from numpy.typing import NDArray

from nbcore.models.verdicts import LABELS_NEEDED, is_ready, spam_margins
from nbcore.results import Needs
from nbcore.scoring.score_cache import ScoreCache
from nbcore.scoring.senders import Senders
from nbcore.state.library_state import LibraryState
from nbcore.store.messages import MessageFlag

_GROUPS_ASKED = 12
_SMALLEST_GROUP = 3
# A margin of less than this holds back too little spam to be worth a word.
_NOTABLE_MARGIN = 2.0


class Readiness:
    def __init__(self, state: LibraryState, scores: ScoreCache, senders: Senders) -> None:
        self._state = state
        self._scores = scores
        self._senders = senders

    def needs(self) -> Needs:
        totals = self._state.table.totals
        return Needs(
            spam=max(LABELS_NEEDED - totals.spam, 0),
            ham=max(LABELS_NEEDED - totals.ham, 0),
            teach=len(self.unasked_groups()),
            variety=is_ready(totals) and min(spam_margins(self._state.table)) >= _NOTABLE_MARGIN,
        )

    def unasked_groups(self) -> list[NDArray[np.int64]]:
        """The messages of the largest senders that lean to spam only for want of ham like them."""
        labels, totals = self._state.labels, self._state.table.totals
        is_narrow = np.array(spam_margins(self._state.table)) >= _NOTABLE_MARGIN
        if not (is_ready(totals) and is_narrow.any()):
            return []
        group = self._senders.numbers
        is_asked = np.zeros(group.max() + 1, bool)
        is_asked[0] = is_asked[group.compress(labels.sign != 0)] = True
        ids = np.flatnonzero(~is_asked.take(group))
        ids = ids[labels.present[ids] & (self._scores.log_odds[ids] > 0)]
        ids = ids[is_narrow[self._senders.kinds[ids]]]
        if len(ids):
            ids = ids[~self._senders.have(MessageFlag.OUTGOING)[ids]]
        sizes = np.bincount(group[ids])
        large = np.flatnonzero(sizes >= _SMALLEST_GROUP)
        largest = large[np.argsort(-sizes[large], kind="stable")[:_GROUPS_ASKED]]
        return [ids[group[ids] == each] for each in largest]
