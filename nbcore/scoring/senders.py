"""Who sent each message, in arrays that are indexed by id."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from nbcore.results import Change
from nbcore.state.library_state import LibraryState
from nbcore.store import messages
from nbcore.store.messages import MessageFlag


@dataclass(slots=True)
class _Numbering:
    numbers: dict[str, int] = field(default_factory=lambda: {"": 0})
    by_id: NDArray[np.int32] = field(default_factory=lambda: np.zeros(1, np.int32))


class Senders:
    """Read when first needed. After that only new messages are read."""

    def __init__(self, state: LibraryState) -> None:
        self._state = state

    @property
    def addresses(self) -> list[str]:
        """The address that each sender number stands for. Number 0 is for mail with none."""
        return list(self._current().numbers)

    @property
    def numbers(self) -> NDArray[np.int32]:
        return self._current().by_id

    def have(self, flag: MessageFlag) -> NDArray[np.bool_]:
        ids = messages.ids_with(self._state.db, flag)
        return np.bincount(ids, minlength=len(self._state.labels)) > 0

    def _current(self) -> _Numbering:
        senders = self._state.cached("senders", Change.NOTHING, _Numbering)
        known, size = len(senders.by_id), len(self._state.labels)
        if known < size:
            senders.by_id = np.append(senders.by_id, np.zeros(size - known, np.int32))
            for id, address in messages.senders(self._state.db, range(known, size)):
                senders.by_id[id] = senders.numbers.setdefault(address, len(senders.numbers))
        return senders
