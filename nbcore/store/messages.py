"""Messages: the record that lists show, and the bytes as they were found."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntFlag
from typing import NamedTuple

from nbcore.mail.dates import plausible_date
from nbcore.store.database import AMONG, Database, Ids, as_json

SCHEMA = """
-- Narrow, so that sorting reads little. Ids are never used again.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    identity BLOB NOT NULL UNIQUE,
    date INTEGER,  -- seconds since 1970
    sender TEXT NOT NULL,
    address TEXT NOT NULL,
    subject TEXT NOT NULL,
    flags INTEGER NOT NULL,  -- the bits of MessageFlag
    withdrawn INTEGER NOT NULL DEFAULT 0  -- its import is undone; kept while that can be redone
);
CREATE INDEX messages_by_date ON messages (date);
CREATE INDEX messages_by_sender ON messages (sender COLLATE NOCASE);
CREATE INDEX messages_by_subject ON messages (subject COLLATE NOCASE);
CREATE INDEX withdrawn_messages ON messages (id) WHERE withdrawn;
CREATE INDEX unusual_messages ON messages (flags) WHERE flags;
CREATE TABLE bodies (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    packed BLOB NOT NULL  -- the raw message, compressed with Zstandard
);
"""

_SORT_KEYS = {
    "date": "date",
    "sender": "sender COLLATE NOCASE",
    "subject": "subject COLLATE NOCASE",
}
# Each must be read to be sure, and a crafted mailbox could give thousands the same headers.
MOST_NAMESAKES = 20


class MessageFlag(IntFlag):
    PARTIAL = 1  # it may be cut short, or be a stub
    OUTGOING = 2  # found in Sent or Drafts
    OWN_VERDICT = 8  # Hamlight moved or stamped it as spam, so a Junk folder says nothing of it
    STUB = 16
    STALE_JUNK = 32  # found in a Junk folder that may still hold mail which was moved out of it
    DELETED = 1 << 10  # cleared from the views by the user, though what it taught stays
    CONFIRMED_SPAM = 1 << 11  # the user has said that this label is no slip
    CONFIRMED_HAM = 1 << 12


CONFIRMED = {1: MessageFlag.CONFIRMED_SPAM.value, -1: MessageFlag.CONFIRMED_HAM.value}  # by sign


# These come from where a message was found, or from the user. The others come from parsing it.
SOURCE_FLAGS = int(
    MessageFlag.PARTIAL
    | MessageFlag.OUTGOING
    | MessageFlag.OWN_VERDICT
    | MessageFlag.STUB
    | MessageFlag.STALE_JUNK
    | MessageFlag.DELETED
    | MessageFlag.CONFIRMED_SPAM
    | MessageFlag.CONFIRMED_HAM
)


class MessageRecord(NamedTuple):
    """A message's row in the `messages` table."""

    identity: bytes
    date: int | None
    sender: str
    address: str
    subject: str
    flags: int

    def found(self, arrived: int | None, flags: int) -> "MessageRecord":
        """With what its source adds to what parsing gave."""
        date = plausible_date(self.date, arrived)
        return MessageRecord(
            self.identity, date, self.sender, self.address, self.subject, self.flags | flags
        )


class StoredMessage(NamedTuple):
    id: int
    flags: int


def next_id(db: Database) -> int:
    return int(db.value("SELECT seq FROM sqlite_sequence WHERE name = 'messages'") or 0) + 1


def add(db: Database, records: Iterable[tuple[int, MessageRecord]]) -> None:
    db.insert("INSERT INTO messages VALUES {}", [(id, *record, 0) for id, record in records])


def update(db: Database, records: Iterable[tuple[int, MessageRecord]]) -> None:
    """A message whose new identity is taken keeps its old one, so that both stay."""
    sql = """UPDATE messages SET (date, sender, address, subject, flags) = (?3, ?4, ?5, ?6, ?7),
                 identity = iif(EXISTS (SELECT 1 FROM messages WHERE identity = ?2), identity, ?2)
             WHERE id = ?1"""
    db.executemany(sql, [(id, *record) for id, record in records])


def put_bodies(db: Database, bodies: Iterable[tuple[int, bytes]]) -> None:
    db.insert("REPLACE INTO bodies VALUES {}", bodies)


def find(db: Database, identities: Iterable[bytes]) -> dict[bytes, StoredMessage]:
    sql = """SELECT identity, id, flags FROM messages
             WHERE identity IN (SELECT unhex(value) FROM json_each(?))"""
    rows = db.rows(sql, [as_json(map(bytes.hex, identities))])
    return {identity: StoredMessage(id, flags) for identity, id, flags in rows}


def namesakes(db: Database, record: MessageRecord, only_partial: bool) -> list[StoredMessage]:
    """Messages with this date, sender and subject, which may be other copies of it."""
    rows = db.rows(
        "SELECT id, flags FROM messages INDEXED BY messages_by_date"
        " WHERE date IS ? AND address = ? AND subject = ? AND flags & 1 >= ?"
        " ORDER BY id DESC LIMIT ?",
        [record.date, record.address, record.subject, only_partial, MOST_NAMESAKES],
    )
    return [StoredMessage(*row) for row in rows]


def records(db: Database, ids: Iterable[int]) -> dict[int, MessageRecord]:
    sql = f"SELECT id, {', '.join(MessageRecord._fields)} FROM messages WHERE id {AMONG}"
    return {row[0]: MessageRecord(*row[1:]) for row in db.rows(sql, [as_json(ids)])}


def flags(db: Database, ids: Iterable[int]) -> dict[int, int]:
    return dict(db.integers("id, flags", f"messages WHERE id {AMONG}", [as_json(ids)]).tolist())


def ids_by_identity(db: Database) -> dict[bytes, int]:
    return dict(db.rows("SELECT identity, id FROM messages WHERE NOT withdrawn"))


def packed_bodies(db: Database, ids: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    """Read one at a time, so that no query stays open while the caller works."""
    for id in ids:
        if (packed := db.value("SELECT packed FROM bodies WHERE id = ?", [id])) is not None:
            yield id, packed


def all_ids(db: Database) -> Ids:
    """Withdrawn messages too."""
    ids = sorted_ids(db, "date")  # this index is far smaller than the table
    ids.sort()
    return ids


def sorted_ids(db: Database, order: str) -> Ids:
    return db.ids(f"SELECT id FROM messages ORDER BY {_SORT_KEYS[order]}, id")


def ids_with(db: Database, flag: MessageFlag) -> Ids:
    return db.ids("SELECT id FROM messages WHERE flags AND flags & ?", [flag])


def add_flags(db: Database, more: Iterable[tuple[int, int]]) -> None:
    db.executemany("UPDATE messages SET flags = flags | ?2 WHERE id = ?1", more)


def set_flag(db: Database, ids: Iterable[int], flag: MessageFlag, is_set: bool) -> None:
    sql = f"UPDATE messages SET flags = flags & ~? | ? WHERE id {AMONG}"
    db.execute(sql, [flag, flag * is_set, as_json(ids)])


def withdrawn_ids(db: Database) -> Ids:
    return db.ids("SELECT id FROM messages WHERE withdrawn")


def set_withdrawn(db: Database, ids: Sequence[int], withdrawn: bool) -> None:
    sql = f"UPDATE messages SET withdrawn = ?1 WHERE withdrawn != ?1 AND id {AMONG}"
    db.execute(sql, [withdrawn, as_json(ids)])


def delete(db: Database, ids: Sequence[int]) -> None:
    db.execute(f"DELETE FROM messages WHERE id {AMONG}", [as_json(ids)])
