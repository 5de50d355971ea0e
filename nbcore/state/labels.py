"""Every message's label and coefficient, in arrays that are indexed by id."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.models.table import Contribution
from nbcore.results import Label, Origin
from nbcore.store import checkpoint, journal, labels, messages
from nbcore.store.database import Database

SIGNS: dict[Label | None, int] = {"spam": 1, "ham": -1, None: 0}
LABELS = {sign: label for label, sign in SIGNS.items()}


class Rank(IntEnum):
    """A label's origin, as it is stored. The higher outranks the lower."""

    NONE = 0
    FOLDER = 1
    FLAG = 2
    CLICK = 3


ORIGINS: dict[int, Origin] = {Rank.FOLDER: "folder", Rank.FLAG: "flag", Rank.CLICK: "click"}


class LabelState(NamedTuple):
    sign: int = 0
    origin: int = Rank.NONE
    coefficient: float = 0.0
    hard: bool = False

    @property
    def contribution(self) -> Contribution:
        return Contribution(self.sign, self.coefficient, self.hard)

    def weighted(self, coefficient: float) -> "LabelState":
        return LabelState(self.sign, self.origin, coefficient, self.hard)

    def labelled(self, sign: int, origin: int) -> "LabelState":
        if sign == self.sign:
            return LabelState(sign, origin, self.coefficient, self.hard)
        return LabelState(sign, origin)


class LabelTable:
    """Remembers what has changed since it was last saved, for the store and for the journal."""

    def __init__(self, db: Database) -> None:
        self._db = db
        size, rows = messages.next_id(db), labels.load(db)
        self.present = np.zeros(size, bool)  # stored, and not withdrawn
        self.present[messages.all_ids(db)] = True
        self.present[messages.withdrawn_ids(db)] = False
        self.sign = np.zeros(size, np.int8)
        self.origin = np.zeros(size, np.int8)
        self.coefficient = np.zeros(size, np.float64)
        self.hard = np.zeros(size, bool)
        self.spam_seen = np.zeros(size, np.int32)
        self.ham_seen = np.zeros(size, np.int32)
        for column in labels.COLUMNS:
            getattr(self, column)[rows["id"]] = rows[column]
        self._before: dict[int, LabelState] = {}
        self._updated: set[int] = set()

    def __len__(self) -> int:
        return len(self.present)

    def __getitem__(self, id: int) -> LabelState:
        sign, origin = self.sign.item(id), self.origin.item(id)
        return LabelState(sign, origin, self.coefficient.item(id), self.hard.item(id))

    def __setitem__(self, id: int, state: LabelState) -> None:
        if id not in self._before:
            self._before[id] = self[id]
        self.sign[id], self.origin[id], self.coefficient[id], self.hard[id] = state

    def mask(self, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
        """By id: whether it is one of these."""
        return np.bincount(ids, minlength=len(self)) > 0

    def holds(self, id: int) -> bool:
        return 0 < id < len(self) and bool(self.present[id])

    def note_update(self, ids: list[int], spam: int, ham: int) -> None:
        """The solver has looked at these, with so many labels known."""
        self.spam_seen[ids], self.ham_seen[ids] = spam, ham
        self._updated.update(ids)

    def grow(self, more: int) -> None:
        for column in ("present", *labels.COLUMNS):
            old = getattr(self, column)
            setattr(self, column, np.append(old, np.zeros(more, old.dtype)))

    def save(self) -> NDArray[np.void]:
        """Write the changes, and return them as journal entries."""
        entries = np.zeros(len(self._before), journal.ENTRY)
        if not self._before and not self._updated:
            return entries
        entries["id"] = ids = np.array(list(self._before), np.int64)
        entries["before"] = list(map(tuple, self._before.values()))
        before, after = entries["before"], entries["after"]
        for column in LabelState._fields:
            after[column] = getattr(self, column)[ids]

        written = sorted(self._updated.union(ids[before != after].tolist()))
        self._before, self._updated = {}, set()
        columns = (getattr(self, column)[written].tolist() for column in labels.COLUMNS)
        labels.save(self._db, zip(written, *columns, strict=True))
        fields = list(Contribution._fields)
        learned = entries[before[fields] != after[fields]]
        saved = zip(learned["id"].tolist(), learned["before"][fields].tolist(), strict=True)
        checkpoint.note_unsaved(self._db, [(id, *old) for id, old in saved])
        changed: NDArray[np.void] = entries[before != after]
        return changed
