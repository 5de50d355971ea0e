"""Every message's label and coefficient, in arrays that are indexed by id."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.models.table import Lesson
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

    @property
    def lesson(self) -> Lesson:
        return Lesson(self.sign, self.coefficient)

    def labelled(self, sign: int, origin: int) -> "Standing":
        return Standing(self.present, sign, origin, self.coefficient if sign == self.sign else 0.0)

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
        self.spam_seen = np.zeros(size, np.int32)
        self.ham_seen = np.zeros(size, np.int32)
        for column in ("sign", "origin", "coefficient", "spam_seen", "ham_seen"):
            getattr(self, column)[rows["id"]] = rows[column]
        self._before: dict[int, Standing] = {}

    def __len__(self) -> int:
        return len(self.present)

    def __getitem__(self, id: int) -> Standing:
        columns = self.present, self.sign, self.origin, self.coefficient
        return Standing(*[column.item(id) for column in columns])

    def __setitem__(self, id: int, standing: Standing) -> None:
        if id not in self._before:
            self._before[id] = self[id]
        self.present[id], self.sign[id], self.origin[id], self.coefficient[id] = standing

    def holds(self, id: int) -> bool:
        return 0 < id < len(self) and bool(self.present[id])

    def grow(self, more: int) -> None:
        for column in ("present", "sign", "origin", "coefficient", "spam_seen", "ham_seen"):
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
        self._before = {}

        labelled = ids[(before["origin"] | after["origin"]) > 0]
        columns = self.sign, self.origin, self.coefficient, self.spam_seen, self.ham_seen
        rows = zip(labelled.tolist(), *(each[labelled].tolist() for each in columns), strict=True)
        labels.save(self._db, rows)
        learned = (before["sign"] != after["sign"]) | (
            before["coefficient"] != after["coefficient"]
        )
        saved = (each[learned].tolist() for each in (ids, before["sign"], before["coefficient"]))
        checkpoint.note_unsaved(self._db, zip(*saved, strict=True))
        moved = ids[(before["present"] != after["present"]) & (ids < new_from)]
        withdrawn = (~self.present[moved]).tolist()
        messages.set_withdrawn(self._db, zip(withdrawn, moved.tolist(), strict=True))
        changed: NDArray[np.void] = entries[before != after]
        return changed
