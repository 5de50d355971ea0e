"""Who sent each message, in arrays that are indexed by id."""

import numpy as np
from numpy.typing import NDArray

from nbcore.learning.memory import Memory
from nbcore.store import messages
from nbcore.store.messages import MessageFlag


class Senders:
    """Read when first needed. After that only new messages are read."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._numbers: dict[str, int] = {"": 0}
        self._sender = np.zeros(1, np.int32)

    @property
    def addresses(self) -> list[str]:
        """The address that each sender number stands for. Number 0 is for mail with none."""
        self._catch_up()
        return list(self._numbers)

    @property
    def numbers(self) -> NDArray[np.int32]:
        self._catch_up()
        return self._sender

    def have(self, trait: MessageFlag) -> NDArray[np.bool_]:
        size = len(self._memory.standings)
        ids = messages.ids_with(self._memory.db, trait)
        return np.bincount(ids, minlength=size)[:size] > 0

    def _catch_up(self) -> None:
        known, size = len(self._sender), len(self._memory.standings)
        if known != size:
            self._sender = np.resize(self._sender, size)
            self._sender[known:] = 0
            for id, address in messages.senders(self._memory.db, range(known, size)):
                self._sender[id] = self._numbers.setdefault(address, len(self._numbers))
