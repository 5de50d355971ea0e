"""Who sent each message, in arrays that are indexed by id."""

import numpy as np
from numpy.typing import NDArray

from nbcore.learning.memory import Memory
from nbcore.store import messages
from nbcore.store.messages import Trait


class Senders:
    """Read when first needed. After that only new messages are read."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._numbers: dict[str, int] = {"": 0}
        self._sender = np.zeros(1, np.int32)
        self._traits = np.zeros(1, np.uint8)

    @property
    def addresses(self) -> list[str]:
        """The address that each sender number stands for. Number 0 is for mail with none."""
        self._catch_up()
        return list(self._numbers)

    @property
    def numbers(self) -> NDArray[np.int32]:
        self._catch_up()
        return self._sender

    def have(self, trait: Trait) -> NDArray[np.bool_]:
        self._catch_up()
        return self._traits & trait.value > 0

    def _catch_up(self) -> None:
        known, size = len(self._sender), len(self._memory.standings)
        if known != size:
            self._sender, self._traits = (
                np.resize(self._sender, size),
                np.resize(self._traits, size),
            )
            self._sender[known:] = self._traits[known:] = 0
            rows = messages.senders(self._memory.db, range(known, size))
            ids = [id for id, _, _ in rows]
            self._sender[ids] = [
                self._numbers.setdefault(row[1], len(self._numbers)) for row in rows
            ]
            self._traits[ids] = [traits for _, _, traits in rows]
