"""Sender rules, and the addresses that the user writes from and to."""

from collections.abc import Iterable, Mapping

from nbcore.results import Label
from nbcore.store.database import Database
from nbcore.store.locations import IN_FORCE

SCHEMA = """
-- A pattern is an address or a domain.
CREATE TABLE rules (pattern TEXT PRIMARY KEY, label TEXT NOT NULL) WITHOUT ROWID;
-- Besides the senders of the mail in Sent.
CREATE TABLE own_addresses (address TEXT PRIMARY KEY) WITHOUT ROWID;
-- The recipients of mail that was found in Sent.
CREATE TABLE recipients (
    id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    address TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '',  -- its key
    PRIMARY KEY (id, address)
) WITHOUT ROWID;
"""

_SENT = f"""SELECT message FROM folders CROSS JOIN locations ON folder = folders.id
            WHERE role = 'sent' AND {IN_FORCE}"""


def load(db: Database) -> dict[str, Label]:
    return dict(db.rows("SELECT * FROM rules ORDER BY pattern"))


def put(db: Database, patterns: Iterable[str], label: Label | None) -> None:
    if label:
        db.executemany("REPLACE INTO rules VALUES (?, ?)", [(each, label) for each in patterns])
    else:
        db.executemany("DELETE FROM rules WHERE pattern = ?", zip(patterns))


def own_addresses(db: Database) -> set[str]:
    sql = f"SELECT * FROM own_addresses UNION SELECT address FROM messages WHERE id IN ({_SENT})"
    return {address for (address,) in db.rows(sql)} - {""}


def add_own_addresses(db: Database, addresses: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO own_addresses VALUES (?)", zip(addresses))


def add_recipients(db: Database, id: int, names: Mapping[str, str]) -> None:
    rows = [(id, *each) for each in names.items()]
    db.executemany("INSERT OR IGNORE INTO recipients VALUES (?, ?, ?)", rows)


def recipients(db: Database) -> list[tuple[str, str]]:
    """Each address that the user has written to, with each name that it had."""
    return db.rows(f"SELECT DISTINCT address, name FROM recipients WHERE id IN ({_SENT})")


def sent_message_ids(db: Database) -> set[int]:
    return set(
        db.ids(f"SELECT message_id AS id FROM senders WHERE senders.id IN ({_SENT})").tolist()
    ) - {0}


def correspondents(db: Database) -> list[str]:
    """Those most written to first, without the user, and without those who have a rule."""
    rows = db.rows(
        f"""SELECT address FROM recipients WHERE id IN ({_SENT})
            AND address NOT IN (SELECT pattern FROM rules) GROUP BY 1 ORDER BY count(*) DESC, 1"""
    )
    own = own_addresses(db)
    return [address for (address,) in rows if address not in own]
