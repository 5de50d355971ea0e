"""What the user decided about a message, kept by its identity so that it outlasts the message."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from nbcore.sources.folder import printable
from nbcore.store.database import AMONG, Database, as_json

SCHEMA = """
-- Removed mail, which no account or watch may bring back.
CREATE TABLE removed (
    identity BLOB PRIMARY KEY,
    format INTEGER NOT NULL DEFAULT 2  -- of the identity: see `upgrade`
) WITHOUT ROWID;
-- The identities of a message's partial copies, which are removed along with it.
CREATE TABLE aliases (
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    identity BLOB NOT NULL,
    PRIMARY KEY (message, identity)
) WITHOUT ROWID;
-- Mail that must never be moved to Junk.
CREATE TABLE rescued (identity BLOB PRIMARY KEY, format INTEGER NOT NULL DEFAULT 2) WITHOUT ROWID;
CREATE TRIGGER identity_changed AFTER UPDATE OF identity ON messages BEGIN
    UPDATE OR REPLACE rescued SET identity = new.identity, format = 2 WHERE identity = old.identity;
    UPDATE OR REPLACE removed SET identity = new.identity, format = 2 WHERE identity = old.identity;
END;
-- Mail of an undone import, which a watch on the same folder must not bring back.
CREATE TABLE declined (
    identity BLOB NOT NULL,
    folder INTEGER NOT NULL REFERENCES folders,
    watch BLOB NOT NULL REFERENCES watches ON DELETE CASCADE,
    PRIMARY KEY (identity, folder, watch)
) WITHOUT ROWID;
"""

_TABLES = ("removed", "rescued")


def add_aliases(db: Database, aliases: Iterable[tuple[int, bytes]]) -> None:
    db.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?)", aliases)


def add_removed(db: Database, messages: Sequence[int]) -> None:
    sql = f"""INSERT OR IGNORE INTO removed (identity)
              SELECT identity FROM messages WHERE id {AMONG}
              UNION SELECT identity FROM aliases WHERE message {AMONG}"""
    db.execute(sql, [as_json(messages)] * 2)


def add_rescued(db: Database, messages: Iterable[int]) -> None:
    sql = f"INSERT OR IGNORE INTO rescued (identity) SELECT identity FROM messages WHERE id {AMONG}"
    db.execute(sql, [as_json(messages)])


def decline(db: Database, action: int, watch: Path) -> None:
    """Decline what an import found in a watched file, or below a watched directory."""
    sql = """INSERT OR IGNORE INTO declined SELECT identity, folder, ? FROM locations
             JOIN folders ON folders.id = folder JOIN messages ON messages.id = message
             WHERE action = ? AND (path = ? OR instr(path, ?) = 1)"""
    db.execute(sql, [bytes(watch), action, printable(watch), printable(watch) + os.sep])


def is_unwanted(db: Database, identity: bytes, folder: int) -> bool:
    sql = """SELECT EXISTS (SELECT 1 FROM removed WHERE identity = ?1)
                 OR EXISTS (SELECT 1 FROM declined WHERE identity = ?1 AND folder = ?2)"""
    return bool(db.value(sql, [identity, folder]))


def any_in_format1(db: Database, removed_too: bool) -> bool:
    tables = _TABLES if removed_too else ("rescued",)
    return any(db.value(f"SELECT 1 FROM {table} WHERE format = 1 LIMIT 1") for table in tables)


def upgrade(db: Database, identities: Mapping[bytes, bytes]) -> None:
    """Replace format 1's identities, which can be done only when their messages turn up again."""
    for table in _TABLES:
        sql = f"UPDATE OR REPLACE {table} SET identity = ?2, format = 2 WHERE identity = ?1"
        db.executemany(sql, identities.items())
