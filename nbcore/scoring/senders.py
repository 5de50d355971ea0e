"""Who sent each message, in arrays that are indexed by id."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbcore.features.sender import NOBODY, Sender
from nbcore.features.sites import is_free_mail
from nbcore.results import Change
from nbcore.state.library_state import LibraryState
from nbcore.store import messages, senders
from nbcore.store.messages import MessageFlag

_COLUMNS = np.dtype([("sender", "i4"), ("group", "i4"), ("kind", "i1"), ("parent", "i8")])


@dataclass(slots=True)
class _Numbering:
    senders: list[Sender] = field(default_factory=lambda: [NOBODY])
    numbers: dict[Any, tuple[int, int, int]] = field(default_factory=dict)
    groups: dict[str, int] = field(default_factory=lambda: {"": 0})
    by_id: NDArray[np.void] = field(default_factory=lambda: np.zeros(1, _COLUMNS))

    def add(self, fields: Any) -> tuple[int, int, int]:
        sender = Sender(*fields)
        key = sender.address if is_free_mail(sender.site) else sender.site
        group = self.groups.setdefault(key, len(self.groups))
        self.numbers[fields] = len(self.senders), group, sender.kind
        self.senders.append(sender)
        return self.numbers[fields]


class Senders:
    """Read when first needed. After that only new messages are read."""

    def __init__(self, state: LibraryState) -> None:
        self._state = state

    @property
    def distinct(self) -> list[Sender]:
        """An address is here once for each way in which it has sent mail."""
        return self._current().senders

    @property
    def places(self) -> NDArray[np.int32]:
        """Where in `distinct` each message's sender is."""
        return self._current().by_id["sender"]

    @property
    def numbers(self) -> NDArray[np.int32]:
        """A number for each site, or each address at a free provider. 0 is for mail with none."""
        return self._current().by_id["group"]

    @property
    def kinds(self) -> NDArray[np.int8]:
        return self._current().by_id["kind"]

    @property
    def parents(self) -> NDArray[np.int64]:
        return self._current().by_id["parent"]

    def have(self, flag: MessageFlag) -> NDArray[np.bool_]:
        return self._state.labels.mask(messages.ids_with(self._state.db, flag))

    def _current(self) -> _Numbering:
        known = self._state.cached("senders", Change.NOTHING, _Numbering)
        first, size = len(known.by_id), len(self._state.labels)
        if first < size:
            rows, numbers = senders.since(self._state.db, first, size), known.numbers
            known.by_id = np.append(known.by_id, np.zeros(size - first, _COLUMNS))
            known.by_id[[row[0] for row in rows]] = [
                (*(numbers.get(fields) or known.add(fields)), parent) for _, parent, fields in rows
            ]
        return known
