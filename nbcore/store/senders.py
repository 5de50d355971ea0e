"""Who sent each message, and so who has sent the user ham."""

from collections.abc import Iterable
from typing import Literal

from nbcore.features.sender import Sender, SenderRecord
from nbcore.store.database import AMONG, Database, as_json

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


def since(db: Database, first: int, end: int) -> list[tuple[int, int, tuple[object, ...]]]:
    """The id, the parent and the Sender's fields of each message in a range."""
    rows = db.rows(f"SELECT {_COLUMNS} FROM senders WHERE id >= ? AND id < ?", [first, end])
    return [(row[0], row[-1], row[1:-2]) for row in rows]


def of_ham(db: Database, column: Literal["address", "name", "site"]) -> set[str]:
    """Each value is found by a jump in the index, so the time does not grow with the labels."""
    rows = db.rows(
        f"""WITH RECURSIVE found (value) AS (
                SELECT '' UNION ALL
                SELECT (SELECT min({column}) FROM senders WHERE ham AND {column} > value)
                FROM found WHERE value NOT NULL)
            SELECT value FROM found WHERE value != ''"""
    )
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
