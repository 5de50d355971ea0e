"""Local mail that is watched, and how far each of its folders has been read."""

import os
from pathlib import Path
from typing import NamedTuple

from nbcore.results import Watch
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
    signature TEXT NOT NULL,  -- when it was last read to its end
    newest_change INTEGER NOT NULL DEFAULT 0,  -- of its message files by then, in nanoseconds
    PRIMARY KEY (watch, key)
) WITHOUT ROWID;
"""


class WatchedFolder(NamedTuple):
    exception: str = ""
    bookmark: str = ""
    signature: str = ""
    newest_change: int = 0


def load(db: Database) -> list[Watch]:
    rows = db.rows("SELECT path, label FROM watches")
    return [Watch(Path(os.fsdecode(path)), label) for path, label in rows]


def add(db: Database, watch: Watch) -> None:
    sql = "INSERT INTO watches VALUES (?, ?) ON CONFLICT DO UPDATE SET label = excluded.label"
    db.execute(sql, [bytes(watch.path), watch.label])


def remove(db: Database, path: Path) -> None:
    db.execute("DELETE FROM watches WHERE path = ?", [bytes(path)])


def folder_keys(db: Database, path: Path) -> list[str]:
    sql = "SELECT key FROM watched_folders WHERE watch = ?"
    return [key for (key,) in db.rows(sql, [bytes(path)])]


def folder(db: Database, path: Path, key: str) -> WatchedFolder:
    columns = ", ".join(WatchedFolder._fields)
    sql = f"SELECT {columns} FROM watched_folders WHERE watch = ? AND key = ?"
    rows = db.rows(sql, [bytes(path), key])
    return WatchedFolder(*rows[0]) if rows else WatchedFolder()


def save_folder(db: Database, path: Path, key: str, folder: WatchedFolder) -> None:
    """Nothing is saved if the watch has been removed meanwhile."""
    sql = "REPLACE INTO watched_folders SELECT path, ?, ?, ?, ?, ? FROM watches WHERE path = ?"
    db.execute(sql, [key, *folder, bytes(path)])
