"""Who sent each message, and so who has sent the user ham."""

from collections.abc import Iterable
from typing import Any, Literal

from nbcore.features.sender import Sender, SenderRecord
from nbcore.store.database import AMONG, Database, Ids, as_json

SCHEMA = """
-- A SenderRecord for each message.
CREATE TABLE senders (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    address TEXT NOT NULL,
    name TEXT NOT NULL,
    site TEXT NOT NULL,
    authentication INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    is_passed_on INTEGER NOT NULL,
    warning_bits INTEGER NOT NULL,
    list_id TEXT NOT NULL,
    is_list_verified INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    parent INTEGER NOT NULL,
    ham INTEGER NOT NULL  -- follows the label, so that these indexes can hold ham alone
);
CREATE INDEX ham_by_address ON senders (address, authentication) WHERE ham;
CREATE INDEX ham_by_name ON senders (name, site) WHERE ham;
CREATE INDEX ham_by_site ON senders (site) WHERE ham;
CREATE TRIGGER note_ham AFTER INSERT ON labels BEGIN
    UPDATE senders SET ham = new.sign < 0 WHERE id = new.id AND ham != (new.sign < 0);
END;
"""

_COLUMNS = f"id, {', '.join(Sender._fields)}, message_id, parent"


def put(db: Database, records: Iterable[tuple[int, SenderRecord]]) -> None:
    db.executemany(
        """REPLACE INTO senders VALUES (?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
               EXISTS (SELECT 1 FROM labels WHERE id = ?1 AND sign < 0))""",
        [(id, *each.sender, each.message_id, each.parent) for id, each in records],
    )


def records(db: Database, ids: Iterable[int]) -> dict[int, SenderRecord]:
    rows = db.rows(f"SELECT {_COLUMNS} FROM senders WHERE id {AMONG}", [as_json(ids)])
    return {row[0]: SenderRecord(Sender(*row[1:-2]), *row[-2:]) for row in rows}


def between(db: Database, first: int, end: int) -> tuple[Ids, Iterable[tuple[Any, ...]]]:
    """The ids in a range, and the fields of each one's Sender."""
    among = "FROM senders WHERE id >= ? AND id < ? ORDER BY id"
    ids = db.ids(f"SELECT id {among}", [first, end])
    return ids, db.execute(f"SELECT {', '.join(Sender._fields)} {among}", [first, end])


def replies_to(db: Database, message_ids: set[int], first: int, end: int) -> Ids:
    """The messages in a range that answer any of these. With none, no row is read."""
    sql = f"SELECT id FROM senders WHERE ? AND id >= ? AND id < ? AND parent AND parent {AMONG}"
    return db.ids(sql, [len(message_ids), first, end, as_json(message_ids)])


def ham_sites(db: Database) -> set[str]:
    """Each is found by a jump in the index, so the time does not grow with the labels."""
    rows = db.rows(
        """WITH RECURSIVE found (value) AS (
               SELECT '' UNION ALL
               SELECT (SELECT min(site) FROM senders WHERE ham AND site > value)
               FROM found WHERE value NOT NULL)
           SELECT value FROM found WHERE value != ''"""
    )
    return {value for (value,) in rows}


def with_ham(db: Database, column: Literal["address", "name"], values: Iterable[str]) -> set[str]:
    """Those of the values that any ham has."""
    has_ham = f"EXISTS (SELECT 1 FROM senders WHERE ham AND {column} = value)"
    rows = db.rows(f"SELECT value FROM json_each(?) WHERE {has_ham}", [as_json(values)])
    return {value for (value,) in rows}


def count_ham(db: Database, address: str, authentication: int, most: int) -> int:
    sql = "SELECT 1 FROM senders WHERE ham AND address = ? AND authentication = ? LIMIT ?"
    return len(db.rows(sql, [address, authentication, most]))


def has_ham(db: Database, address: str) -> bool:
    return bool(db.value("SELECT 1 FROM senders WHERE ham AND address = ? LIMIT 1", [address]))


def ham_sites_named(db: Database, name: str) -> dict[str, int]:
    """Where the ham under a name has come from, and how much."""
    sql = "SELECT site, count(*) FROM senders WHERE ham AND name = ? GROUP BY site"
    return dict(db.rows(sql, [name]))
