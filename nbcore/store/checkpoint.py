"""The combined model's table.

A click changes thousands of scattered slots, far too many pages to write. So the table is saved
only now and then, and each transaction notes which messages it is out of date for. The saved table
and those messages give the current one exactly.
"""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from nbcore.errors import DamagedLibraryError
from nbcore.models.table import Contribution, FeatureTable, Totals
from nbcore.store import settings
from nbcore.store.database import AMONG, Database, as_json
from nbcore.store.packing import pack, unpack

SCHEMA = """
CREATE TABLE checkpoint (
    block INTEGER PRIMARY KEY,
    used BLOB NOT NULL,  -- a bit for each of the block's rows that is not all 0, compressed
    rows BLOB NOT NULL  -- those rows, as little-endian int32, compressed
);
-- What the checkpoint holds of each message whose label or coefficient has changed since.
CREATE TABLE unsaved (
    id INTEGER PRIMARY KEY,
    sign INTEGER NOT NULL,
    coefficient REAL NOT NULL,
    hard INTEGER NOT NULL
);
"""

_BLOCKS = 64
# Packing and unpacking a block hardly need the GIL.
_THREADS = min(os.cpu_count() or 1, 4)


def _blocks(table: FeatureTable) -> NDArray[np.complex128]:
    """Each row as one 16-byte number, which numpy moves much faster than four small ones."""
    return table.rows.view(np.complex128).reshape(_BLOCKS, -1)


def save(db: Database, table: FeatureTable) -> None:
    db.execute("DELETE FROM unsaved")
    settings.put(db, "checkpoint", table.totals)
    with ThreadPoolExecutor(_THREADS) as threads:
        for number, packed in enumerate(threads.map(_packed, _blocks(table))):
            db.execute("REPLACE INTO checkpoint VALUES (?, ?, ?)", [number, *packed])


def _packed(block: NDArray[np.complex128]) -> tuple[bytes, bytes]:
    used = block.view(np.int64)[::2] != 0  # a feature that no message has has no sum either
    return pack(np.packbits(used).tobytes()), pack(block.compress(used).tobytes())


def load(db: Database) -> FeatureTable:
    table = FeatureTable()
    table.totals = Totals(*settings.get(db, "checkpoint", table.totals))
    blocks = _blocks(table)

    def fill(row: tuple[int, bytes, bytes]) -> None:
        number, used, rows = row
        bits = np.unpackbits(np.frombuffer(unpack(used), np.uint8)).view(bool)
        blocks[number][np.flatnonzero(bits)] = np.frombuffer(unpack(rows), np.complex128)

    try:
        with ThreadPoolExecutor(_THREADS) as threads:
            list(threads.map(fill, db.execute("SELECT * FROM checkpoint")))
    except (IndexError, ValueError) as error:
        raise DamagedLibraryError(f"The library {db.path} is damaged.") from error
    return table


def clear(db: Database) -> None:
    db.execute("DELETE FROM checkpoint; DELETE FROM unsaved")
    db.execute("DELETE FROM settings WHERE name = 'checkpoint'")


def note_unsaved(db: Database, saved: Iterable[tuple[int, int, float, bool]]) -> None:
    """Takes each message's id, and its contribution from before its change."""
    db.insert("INSERT OR IGNORE INTO unsaved VALUES {}", saved)


def needs_any(db: Database, ids: Iterable[int]) -> bool:
    """Whether correcting the checkpoint would take any of these messages' vectors."""
    return bool(db.value(f"SELECT 1 FROM unsaved WHERE sign AND id {AMONG}", [as_json(ids)]))


def count_unsaved(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM unsaved"))


def unsaved(db: Database) -> dict[int, tuple[Contribution, Contribution]]:
    """Each changed message's contribution in the checkpoint, and now."""
    rows = db.rows(
        "SELECT unsaved.*, labels.sign, labels.coefficient, labels.hard"
        " FROM unsaved JOIN labels USING (id)"
    )
    return {row[0]: (_contribution(*row[1:4]), _contribution(*row[4:])) for row in rows}


def _contribution(sign: int, coefficient: float, hard: int) -> Contribution:
    return Contribution(sign, coefficient, bool(hard))
