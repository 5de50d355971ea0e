"""The combined model's hashed tables.

A click changes thousands of scattered slots, far too many pages to write. So the tables are saved
only now and then, and each transaction notes which messages they are out of date for. The saved
tables and those messages give the current tables exactly.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nbcore.errors import DamagedLibraryError
from nbcore.models.table import Lesson
from nbcore.store.database import Database
from nbcore.store.packing import pack, unpack

SCHEMA = """
CREATE TABLE checkpoint (
    block INTEGER PRIMARY KEY,
    used BLOB NOT NULL,  -- a bit for each number in the block that is not 0, compressed
    numbers BLOB NOT NULL  -- those numbers, as little-endian int32, compressed
);
-- What the checkpoint holds of each message whose label or coefficient has changed since.
CREATE TABLE unsaved (id INTEGER PRIMARY KEY, sign INTEGER NOT NULL, coefficient REAL NOT NULL);
"""

_BLOCK_NUMBERS = 1 << 18

Tables = Sequence[NDArray[np.int32]]


def _blocks(tables: Tables) -> Iterator[NDArray[np.int32]]:
    for table in tables:
        yield from np.split(table.ravel(), range(_BLOCK_NUMBERS, table.size, _BLOCK_NUMBERS))


def save(db: Database, tables: Tables) -> None:
    db.execute("DELETE FROM unsaved")
    for number, block in enumerate(_blocks(tables)):
        used = block != 0
        arrays = np.packbits(used), block.compress(used).astype("<i4")
        db.execute(
            "REPLACE INTO checkpoint VALUES (?, ?, ?)",
            [number, *(pack(array.tobytes()) for array in arrays)],
        )


def load(db: Database, empty_tables: Tables) -> None:
    blocks = list(_blocks(empty_tables))
    for number, used, numbers in db.execute("SELECT * FROM checkpoint"):
        if number >= len(blocks):
            raise DamagedLibraryError(f"The library {db.path} is damaged.")
        bits = np.unpackbits(np.frombuffer(unpack(used), np.uint8)).view(bool)
        blocks[number][np.flatnonzero(bits)] = np.frombuffer(unpack(numbers), "<i4")


def clear(db: Database) -> None:
    db.execute("DELETE FROM checkpoint; DELETE FROM unsaved")


def note_unsaved(db: Database, saved: Iterable[tuple[int, int, float]]) -> None:
    """Takes each message's id, sign and coefficient from before its change."""
    db.executemany("INSERT OR IGNORE INTO unsaved VALUES (?, ?, ?)", saved)


def count_unsaved(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM unsaved"))


def unsaved(db: Database) -> dict[int, tuple[Lesson, Lesson]]:
    """Each changed message's lesson in the checkpoint, and now."""
    rows = db.rows(
        "SELECT id, unsaved.sign, unsaved.coefficient, labels.sign, labels.coefficient"
        " FROM unsaved JOIN labels USING (id)"
    )
    return {row[0]: (Lesson(*row[1:3]), Lesson(*row[3:])) for row in rows}
