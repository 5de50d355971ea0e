"""The user's labels, each with its origin and its coefficient in the logistic model."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from nbcore.store.database import Database

SCHEMA = """
CREATE TABLE labels (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    sign INTEGER NOT NULL,  -- 1 spam, -1 ham; 0 if cleared, or if imported labels conflict
    origin INTEGER NOT NULL,  -- 1 folder, 2 flag, 3 click: the higher outranks the lower
    coefficient REAL NOT NULL,
    hard INTEGER NOT NULL,  -- the filter was in doubt, or wrong, just before it was labelled
    spam_seen INTEGER NOT NULL,  -- how many labels there were when it last took a step
    ham_seen INTEGER NOT NULL
);
"""

COLUMNS = ("sign", "origin", "coefficient", "hard", "spam_seen", "ham_seen")
_ROW = np.dtype({"names": ("id", *COLUMNS), "formats": ("i8", "i1", "i1", "f8", "?", "i4", "i4")})


def load(db: Database) -> NDArray[np.void]:
    return np.array(db.rows("SELECT * FROM labels"), _ROW)


def save(db: Database, rows: Iterable[Sequence[float]]) -> None:
    db.insert("REPLACE INTO labels VALUES {}", rows)
