"""Local mail that is watched, and how far each of its folders has been read."""

import os
from pathlib import Path
from typing import NamedTuple

from nbcore.results import ImportLabel
from nbcore.store.database import Database

SCHEMA = """
CREATE TABLE watches (
    path BLOB PRIMARY KEY,  -- as the system spells it, which may not be valid text
    label TEXT NOT NULL  -- for new mail
) WITHOUT ROWID;
CREATE TABLE watched_folders (
    watch BLOB NOT NULL REFERENCES watches ON DELETE CASCADE,
    key TEXT NOT NULL,
    exception TEXT NOT NULL,  -- 'skip' or 'none' as chosen at its import, else ''
    bookmark TEXT NOT NULL,
    signature TEXT NOT NULL,  -- of a folder in one file, when it was last read to its end
    PRIMARY KEY (watch, key)
) WITHOUT ROWID;
"""


class Watch(NamedTuple):
    path: Path
    label: ImportLabel


class Reading(NamedTuple):
    exception: str = ""
    bookmark: str = ""
    signature: str = ""


def load(db: Database) -> list[Watch]:
    rows = db.rows("SELECT path, label FROM watches")
    return [Watch(Path(os.fsdecode(path)), label) for path, label in rows]


def add(db: Database, watch: Watch) -> None:
    sql = "INSERT INTO watches VALUES (?, ?) ON CONFLICT DO UPDATE SET label = excluded.label"
    db.execute(sql, [bytes(watch.path), watch.label])


def remove(db: Database, path: Path) -> bool:
    return bool(db.rows("DELETE FROM watches WHERE path = ? RETURNING 1", [bytes(path)]))


def files_read(db: Database, path: Path) -> list[str]:
    sql = "SELECT key FROM watched_folders WHERE watch = ? AND signature != ''"
    return [key for (key,) in db.rows(sql, [bytes(path)])]


def reading(db: Database, path: Path, key: str) -> Reading:
    sql = f"SELECT {', '.join(Reading._fields)} FROM watched_folders WHERE watch = ? AND key = ?"
    rows = db.rows(sql, [bytes(path), key])
    return Reading(*rows[0]) if rows else Reading()


def save_reading(db: Database, path: Path, key: str, reading: Reading) -> None:
    """Nothing is saved if the watch has been removed meanwhile."""
    sql = "REPLACE INTO watched_folders SELECT path, ?, ?, ?, ? FROM watches WHERE path = ?"
    db.execute(sql, [key, *reading, bytes(path)])
