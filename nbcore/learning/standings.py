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
    """Where a label came from. The higher outranks the lower."""

    NONE = 0
    FOLDER = 1
    FLAG = 2
    CLICK = 3


RANKS: dict[Origin | None, int] = {None: 0, "folder": 1, "flag": 2, "click": 3}
ORIGINS = {rank: origin for origin, rank in RANKS.items()}


class Standing(NamedTuple):
    present: bool = True
    sign: int = 0
    origin: int = Rank.NONE
    coefficient: float = 0.0
    hard: bool = False

    @property
    def contribution(self) -> Contribution:
        return Contribution(self.sign, self.coefficient, self.hard)

    def labelled(self, sign: int, origin: int) -> "Standing":
        return (
            self._replace(origin=origin)
            if sign == self.sign
            else Standing(self.present, sign, origin)
        )

    def claimed(self, sign: int, origin: int) -> "Standing":
        """After an import has found it with a label. Equal claims that differ cancel out."""
        if origin > self.origin:
            return self.labelled(sign, origin)
        return self.labelled(0, origin) if origin == self.origin and sign != self.sign else self


class Standings:
    """Remembers what has changed since it was last saved, for the store and for the journal."""

    def __init__(self, db: Database) -> None:
        self._db = db
        with db.snapshot():
            size, rows = messages.next_id(db), labels.load(db)
            stored, withdrawn = messages.sorted_ids(db, "date"), messages.withdrawn_ids(db)
        self.present = np.zeros(size, bool)
        self.present[stored] = True
        self.present[withdrawn] = False
        self.sign = np.zeros(size, np.int8)
        self.origin = np.zeros(size, np.int8)
        self.coefficient = np.zeros(size, np.float64)
        self.hard = np.zeros(size, bool)
        self.spam_seen = np.zeros(size, np.int32)
        self.ham_seen = np.zeros(size, np.int32)
        for column in labels.COLUMNS:
            getattr(self, column)[rows["id"]] = rows[column]
        self._before: dict[int, Standing] = {}
        self._stepped: set[int] = set()

    def __len__(self) -> int:
        return len(self.present)

    def __getitem__(self, id: int) -> Standing:
        present, sign, origin = self.present.item(id), self.sign.item(id), self.origin.item(id)
        return Standing(present, sign, origin, self.coefficient.item(id), self.hard.item(id))

    def __setitem__(self, id: int, standing: Standing) -> None:
        if id not in self._before:
            self._before[id] = self[id]
        self.present[id], self.sign[id], self.origin[id], self.coefficient[id], self.hard[id] = (
            standing
        )

    def holds(self, id: int) -> bool:
        return 0 < id < len(self) and bool(self.present[id])

    def note_step(self, ids: list[int], spam: int, ham: int) -> None:
        self.spam_seen[ids], self.ham_seen[ids] = spam, ham
        self._stepped.update(ids)

    def grow(self, more: int) -> None:
        for column in ("present", *labels.COLUMNS):
            old = getattr(self, column)
            setattr(self, column, np.append(old, np.zeros(more, old.dtype)))

    def save(self, new_from: int) -> NDArray[np.void]:
        """Write the changes and return them as journal entries. Ids from `new_from` are new."""
        entries = np.zeros(len(self._before), journal.ENTRY)
        entries["id"] = ids = np.array(list(self._before), np.int64)
        entries["before"] = list(map(tuple, self._before.values()))
        before, after = entries["before"], entries["after"]
        for column in Standing._fields:
            after[column] = getattr(self, column)[ids]

        labelled = sorted(
            self._stepped.union(ids[(before["origin"] | after["origin"]) > 0].tolist())
        )
        self._before, self._stepped = {}, set()
        columns = (getattr(self, column)[labelled].tolist() for column in labels.COLUMNS)
        labels.save(self._db, zip(labelled, *columns, strict=True))
        contribution = list(Contribution._fields)
        learned = entries[before[contribution] != after[contribution]]
        saved = zip(learned["id"].tolist(), learned["before"][contribution].tolist(), strict=True)
        checkpoint.note_unsaved(self._db, [(id, *old) for id, old in saved])
        moved = ids[(before["present"] != after["present"]) & (ids < new_from)]
        withdrawn = (~self.present[moved]).tolist()
        messages.set_withdrawn(self._db, zip(withdrawn, moved.tolist(), strict=True))
        changed: NDArray[np.void] = entries[before != after]
        return changed
