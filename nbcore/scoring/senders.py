"""Who sent each message, in arrays that are indexed by id."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbcore.features.sender import NOBODY, Sender
from nbcore.features.sites import is_free_mail
from nbcore.state.library_state import LibraryState
from nbcore.store import messages, senders
from nbcore.store.database import Ids
from nbcore.store.messages import MessageFlag

_COLUMNS = {"place": np.int32, "group": np.int32, "kind": np.int8, "address": np.int64}


def _nobody() -> dict[str, NDArray[Any]]:
    return {name: np.zeros(1, kind) for name, kind in _COLUMNS.items()}


@dataclass(slots=True)
class _Numbering:
    senders: list[Sender] = field(default_factory=lambda: [NOBODY])
    places: dict[tuple[Any, ...], int] = field(default_factory=lambda: {NOBODY: 0})
    groups: dict[str, int] = field(default_factory=lambda: {"": 0})
    by_place: dict[str, NDArray[Any]] = field(default_factory=_nobody)
    by_id: dict[str, NDArray[Any]] = field(default_factory=_nobody)

    def extend(self, size: int, ids: Ids, sent_by: Iterable[tuple[Any, ...]]) -> None:
        first, known, find = len(self.by_id["place"]), len(self.by_place["place"]), self.places.get
        places = np.zeros(size - first, np.intp)
        places[ids - first] = [find(fields) or self._add(fields) for fields in sent_by]
        new, groups = self.senders[known:], self.groups
        keys = [each.address if is_free_mail(each.site) else each.site for each in new]
        columns: dict[str, Iterable[int]] = {
            "place": range(known, len(self.senders)),
            "group": [groups.setdefault(key, len(groups)) for key in keys],
            "kind": [each.kind for each in new],
            "address": [hash(each.address) if each.address else 0 for each in new],
        }
        for name, values in columns.items():
            by_place = np.append(self.by_place[name], np.fromiter(values, _COLUMNS[name]))
            self.by_place[name] = by_place
            self.by_id[name] = np.append(self.by_id[name], by_place[places])

    def _add(self, fields: tuple[Any, ...]) -> int:
        sender = Sender._make(fields)
        place = self.places.setdefault(sender, len(self.senders))
        if place:
            self.senders.append(sender)
        return place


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
        return self._current().by_id["place"]

    @property
    def numbers(self) -> NDArray[np.int32]:
        """A number for each site, or each address at a free provider. 0 is for mail with none."""
        return self._current().by_id["group"]

    @property
    def kinds(self) -> NDArray[np.int8]:
        return self._current().by_id["kind"]

    def with_address_of(self, id: int) -> Ids:
        """The messages from the same address as this one, if it has any."""
        hashes = self._current().by_id["address"]  # 0 for none
        return np.flatnonzero(hashes == hashes[id]) if hashes[id] else np.zeros(0, np.int64)

    def have(self, flag: MessageFlag) -> NDArray[np.bool_]:
        return self._state.labels.mask(messages.ids_with(self._state.db, flag))

    def _current(self) -> _Numbering:
        known = self._state.lasting("senders", _Numbering)
        first, size = len(known.by_id["place"]), len(self._state.labels)
        if first < size:
            known.extend(size, *senders.between(self._state.db, first, size))
        return known
