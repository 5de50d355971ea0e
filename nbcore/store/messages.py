"""Whole messages, and every place where each was found."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.store.database import AMONG, Database, as_json

SCHEMA = """
-- Narrow, so that sorting reads little. Ids are never used again.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    identity BLOB NOT NULL UNIQUE,
    date INTEGER,  -- seconds since 1970
    sender TEXT NOT NULL,
    address TEXT NOT NULL,
    subject TEXT NOT NULL,
    traits INTEGER NOT NULL,  -- the bits of MessageFlag
    withdrawn INTEGER NOT NULL DEFAULT 0  -- its import is undone; kept while that can be redone
);
CREATE INDEX messages_by_date ON messages (date);
CREATE INDEX messages_by_sender ON messages (sender COLLATE NOCASE);
CREATE INDEX messages_by_subject ON messages (subject COLLATE NOCASE);
CREATE INDEX withdrawn_messages ON messages (id) WHERE withdrawn;
CREATE INDEX unusual_messages ON messages (traits) WHERE traits;
CREATE TABLE bodies (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    packed BLOB NOT NULL  -- the message as it was found, compressed with Zstandard
);
CREATE TABLE places (
    id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    source TEXT NOT NULL,
    UNIQUE (id, source)
);
CREATE INDEX places_by_source ON places (source);
-- The identities of removed messages, so that a sync does not bring them back.
CREATE TABLE removed (identity BLOB PRIMARY KEY) WITHOUT ROWID;
"""

_SORT_KEYS = {
    "date": "date",
    "sender": "sender COLLATE NOCASE",
    "subject": "subject COLLATE NOCASE",
}


class MessageFlag(IntFlag):
    PARTIAL = 1  # its source had not downloaded all of it
    OUTGOING = 2  # found in Sent or Drafts
    FAILED_AUTHENTICATION = 4
    OWN_VERDICT = 8  # Hamlight moved or stamped it as spam, so a Junk folder says nothing of it


class MessageRecord(NamedTuple):
    """A message's line in the `messages` table."""

    identity: bytes
    date: int | None
    sender: str
    address: str
    subject: str
    traits: int


class Stored(NamedTuple):
    id: int
    traits: int


def next_id(db: Database) -> int:
    return int(db.value("SELECT seq FROM sqlite_sequence WHERE name = 'messages'") or 0) + 1


def add(db: Database, new: Sequence[tuple[int, MessageRecord, bytes]]) -> None:
    rows = [(id, *heading) for id, heading, _ in new]
    db.executemany("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, 0)", rows)
    db.executemany("INSERT INTO bodies VALUES (?, ?)", [(id, packed) for id, _, packed in new])


def replace(db: Database, id: int, heading: MessageRecord, packed: bytes) -> None:
    db.execute(
        "UPDATE messages SET (identity, date, sender, address, subject, traits)"
        " = (?, ?, ?, ?, ?, ?) WHERE id = ?",
        [*heading, id],
    )
    db.execute("UPDATE bodies SET packed = ? WHERE id = ?", [packed, id])


def find(db: Database, identities: Iterable[bytes]) -> dict[bytes, Stored]:
    rows = db.executemany(
        "SELECT identity, id, traits FROM messages WHERE identity = ?", zip(identities)
    )
    return {identity: Stored(id, traits) for identity, id, traits in rows}


def any_partial(db: Database) -> bool:
    return bool(db.value("SELECT 1 FROM messages WHERE traits AND traits & 1 LIMIT 1"))


def headings(db: Database, ids: Iterable[int]) -> dict[int, MessageRecord]:
    rows = db.rows(
        f"SELECT id, {', '.join(MessageRecord._fields)} FROM messages WHERE id {AMONG}",
        [as_json(ids)],
    )
    return {row[0]: MessageRecord(*row[1:]) for row in rows}


def senders(db: Database, ids: range) -> list[tuple[int, str]]:
    """The id and the sender's address of each message in a range."""
    sql = "SELECT id, address FROM messages WHERE id >= ? AND id < ?"
    return db.rows(sql, [ids.start, ids.stop])


def packed_bodies(db: Database, ids: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    """Read one at a time, so that no query stays open while the caller works."""
    for id in ids:
        if (packed := db.value("SELECT packed FROM bodies WHERE id = ?", [id])) is not None:
            yield id, packed


def sorted_ids(db: Database, order: str) -> NDArray[np.int64]:
    return db.ids(f"SELECT id FROM messages ORDER BY {_SORT_KEYS[order]}, id")


def ids_with(db: Database, trait: MessageFlag) -> NDArray[np.int64]:
    return db.ids("SELECT id FROM messages WHERE traits AND traits & ?", [trait])


def withdrawn_ids(db: Database) -> NDArray[np.int64]:
    return db.ids("SELECT id FROM messages WHERE withdrawn")


def set_withdrawn(db: Database, changes: Iterable[tuple[bool, int]]) -> None:
    db.executemany("UPDATE messages SET withdrawn = ? WHERE id = ?", changes)


def add_trait(db: Database, ids: Iterable[int], trait: MessageFlag) -> None:
    db.execute(f"UPDATE messages SET traits = traits | ? WHERE id {AMONG}", [trait, as_json(ids)])


def add_places(db: Database, places: Iterable[tuple[int, str]]) -> None:
    db.executemany("INSERT OR IGNORE INTO places VALUES (?, ?)", places)


def places(db: Database, ids: Iterable[int]) -> dict[int, list[str]]:
    """Where each message was found, earliest first."""
    found: dict[int, list[str]] = {}
    sql = f"SELECT id, source FROM places WHERE id {AMONG} ORDER BY rowid"
    for id, source in db.rows(sql, [as_json(ids)]):
        found.setdefault(id, []).append(source)
    return found


def is_known(db: Database, source: str) -> bool:
    return bool(db.value("SELECT 1 FROM places WHERE source = ? LIMIT 1", [source]))


def delete(db: Database, ids: Sequence[int]) -> None:
    db.execute(f"DELETE FROM messages WHERE id {AMONG}", [as_json(ids)])


def remember_removed(db: Database, ids: Sequence[int]) -> None:
    db.execute(
        f"INSERT OR IGNORE INTO removed SELECT identity FROM messages WHERE id {AMONG}",
        [as_json(ids)],
    )


def were_removed(db: Database, identities: Iterable[bytes]) -> set[bytes]:
    if not db.value("SELECT 1 FROM removed LIMIT 1"):
        return set()
    rows = db.executemany("SELECT identity FROM removed WHERE identity = ?", zip(identities))
    return {identity for (identity,) in rows}
