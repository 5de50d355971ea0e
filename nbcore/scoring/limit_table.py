"""The limits on every stored message's verdict, for the views.

A label can change any sender's limits, and working them all out is too slow for a click. So they
lag behind the labels as the cached scores do, and are renewed with them.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from nbcore.results import Change
from nbcore.scoring.sender_policy import SenderPolicy
from nbcore.scoring.senders import Senders
from nbcore.state.library_state import LibraryState
from nbcore.steps import Steps

Limits = NDArray[np.int8]  # a row for each: the lowest sign, the highest, and 1 for a warning

_SENDERS_A_STEP = 200


def _unlimited(count: int) -> Limits:
    return np.full((count, 3), (-1, 1, 0), np.int8)


@dataclass(slots=True)
class _Known:
    basis: object = None
    revision: int = 0
    by_sender: Limits = field(default_factory=lambda: _unlimited(0))
    by_id: Limits = field(default_factory=lambda: _unlimited(0))


class LimitTable:
    def __init__(self, state: LibraryState, senders: Senders, policy: SenderPolicy) -> None:
        self._state = state
        self._senders = senders
        self._policy = policy

    def by_id(self) -> Limits:
        known, policy, senders = self._known(), self._policy, self._senders
        if len(known.by_id) != len(senders.places):
            new = senders.distinct[len(known.by_sender) :]
            added = _unlimited(len(new))
            for place in policy.limited_among(new):
                added[place] = policy.limits_of(new[place], False).numbers
            known.by_sender = np.concatenate((known.by_sender, added))
            known.by_id, of_replies = known.by_sender[senders.places], known.by_sender.copy()
            replies = np.isin(senders.parents, list(policy.contacts.own_message_ids))
            for place in np.unique(senders.places[replies]).tolist():
                of_replies[place] = policy.limits_of(senders.distinct[place], True).numbers
            known.by_id[replies] = of_replies[senders.places[replies]]
        return known.by_id

    def renew(self) -> Steps[None]:
        with self._state.snapshot():
            known, revision = self._known(), self._state.revision
            if known.revision == revision:
                return
            every = self._senders.distinct[:]
            limited, renewed = self._policy.limited_among(every), _unlimited(len(every))
        for start in range(0, len(limited), _SENDERS_A_STEP):
            yield 0, 0
            with self._state.snapshot():
                for place in limited[start : start + _SENDERS_A_STEP]:
                    renewed[place] = self._policy.limits_of(every[place], False).numbers
        known.revision, known.by_sender, known.by_id = revision, renewed, _unlimited(0)

    def _known(self) -> _Known:
        slot = self._state.cached("limit table", Change.NOTHING, lambda: [_Known()])
        if slot[0].basis != (basis := self._policy.basis):
            slot[0] = _Known(basis, self._state.revision)
        return slot[0]
