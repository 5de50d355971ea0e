"""Sender rules, and the addresses that the user writes from and to."""

from collections.abc import Iterable

from nbcore.results import Label
from nbcore.store.database import Database

SCHEMA = """
-- A pattern is an address or a domain.
CREATE TABLE rules (pattern TEXT PRIMARY KEY, label TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE own_addresses (address TEXT PRIMARY KEY) WITHOUT ROWID;
-- The recipients of mail that was found in Sent.
CREATE TABLE recipients (
    id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    address TEXT NOT NULL,
    PRIMARY KEY (id, address)
) WITHOUT ROWID;
"""


def load(db: Database) -> dict[str, Label]:
    return dict(db.rows("SELECT * FROM rules ORDER BY pattern"))


def put(db: Database, patterns: Iterable[str], label: Label | None) -> None:
    if label:
        db.executemany("REPLACE INTO rules VALUES (?, ?)", [(each, label) for each in patterns])
    else:
        db.executemany("DELETE FROM rules WHERE pattern = ?", zip(patterns))


def own_addresses(db: Database) -> set[str]:
    return {address for (address,) in db.rows("SELECT * FROM own_addresses")}


def add_own_addresses(db: Database, addresses: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO own_addresses VALUES (?)", zip(addresses))


def add_recipients(db: Database, rows: Iterable[tuple[int, str]]) -> None:
    db.executemany("INSERT OR IGNORE INTO recipients VALUES (?, ?)", rows)


def correspondents(db: Database) -> list[str]:
    """Those most written to first, without the user, and without those who have a rule."""
    rows = db.rows(
        """
        SELECT recipients.address FROM recipients JOIN messages USING (id)
        WHERE NOT withdrawn AND recipients.address NOT IN own_addresses
            AND recipients.address NOT IN (SELECT pattern FROM rules)
        GROUP BY 1 ORDER BY count(*) DESC, 1
        """
    )
    return [address for (address,) in rows]
