"""How far each unfinished import got."""

from collections.abc import Iterable

from nbcore.store.database import Database

SCHEMA = """
-- Rows exist only while an import is unfinished. Undoing any import clears them all.
CREATE TABLE bookmarks (
    folder TEXT NOT NULL,
    label TEXT NOT NULL,
    bookmark TEXT NOT NULL,
    PRIMARY KEY (folder, label)
) WITHOUT ROWID;
"""


def get(db: Database, folder: str, label: str) -> str | None:
    sql = "SELECT bookmark FROM bookmarks WHERE folder = ? AND label = ?"
    bookmark: str | None = db.value(sql, [folder, label])
    return bookmark


def put(db: Database, folder: str, label: str, bookmark: str) -> None:
    db.execute("REPLACE INTO bookmarks VALUES (?, ?, ?)", [folder, label, bookmark])


def drop(db: Database, folders: Iterable[str]) -> None:
    db.executemany("DELETE FROM bookmarks WHERE folder = ?", zip(folders))


def clear(db: Database) -> None:
    db.execute("DELETE FROM bookmarks")
