"""The limits on every stored message's verdict, for the views.

A label can change any sender's limits, and working them all out is too slow for a click. So they
lag behind the labels as the cached scores do, and are renewed with them.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from nbcore import steps
from nbcore.scoring.sender_policy import SenderPolicy
from nbcore.scoring.senders import Senders
from nbcore.state.library_state import LibraryState
from nbcore.steps import Steps
from nbcore.store import senders, settings

# Three rows: the lowest sign, the highest, and 1 for a warning.
Limits = NDArray[np.int8]

_SENDERS_A_STEP, _LIMITED_A_STEP = 2000, 200


def _unlimited(count: int) -> Limits:
    return np.array([[-1], [1], [0]], np.int8).repeat(count, axis=1)


@dataclass(slots=True)
class _Known:
    basis: object = None
    revision: int = 0
    by_id: Limits = field(default_factory=lambda: _unlimited(0))


class LimitTable:
    def __init__(self, state: LibraryState, sent_by: Senders, policy: SenderPolicy) -> None:
        self._state = state
        self._senders = sent_by
        self._policy = policy

    def by_id(self) -> Limits:
        known = self._known()
        if (first := known.by_id.shape[1]) < len(self._state.labels):
            known.by_id = np.hstack((known.by_id, steps.run(self._work_out(first))))
        return known.by_id

    def renew(self) -> Steps[None]:
        with self._state.snapshot():
            known, revision = self._known(), self._state.revision
        if known.revision != revision:
            known.by_id = yield from self._work_out(0)
            known.revision = revision

    def _work_out(self, first: int) -> Steps[Limits]:
        """For the messages from this id on."""
        policy, snapshot = self._policy, self._state.snapshot
        with snapshot():
            every, places = self._senders.distinct, self._senders.places[first:]
            own, end = policy.contacts.own_message_ids, first + len(places)
            replies = senders.replies_to(self._state.db, own, first, end)
        # A case is a sender's place, doubled, and 1 more for its replies to the user.
        cases = 2 * places
        cases[replies - first] += 1
        is_held = np.bincount(cases, minlength=2 * len(every)).reshape(-1, 2) > 0
        ordinary, limited = np.flatnonzero(is_held[:, 0]), 2 * np.flatnonzero(is_held[:, 1]) + 1
        for start in range(0, len(ordinary), _SENDERS_A_STEP):
            yield 0, 0
            some = ordinary[start : start + _SENDERS_A_STEP]
            with snapshot():
                found = policy.limited_among([every[place] for place in some.tolist()])
            limited = np.append(limited, 2 * some[found])
        by_case = _unlimited(is_held.size)
        for start in range(0, len(limited), _LIMITED_A_STEP):
            yield 0, 0
            with snapshot():
                for case in limited[start : start + _LIMITED_A_STEP].tolist():
                    by_case[:, case] = policy.limits_of(every[case // 2], bool(case % 2)).numbers
        return by_case.take(cases, axis=1)

    def _known(self) -> _Known:
        slot = self._state.lasting("limit table", lambda: [_Known()])
        # No rescore may follow here if another process gave the labels, or has rescored after ours.
        basis = self._policy.basis, self._state.revision_from_elsewhere
        if slot[0].basis != basis or slot[0].revision < settings.get(self._state.db, "rescored", 0):
            slot[0] = _Known(basis, self._state.revision)
        return slot[0]
