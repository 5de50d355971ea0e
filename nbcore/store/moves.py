"""The log of Hamlight's own moves."""

from collections.abc import Iterable
from typing import NamedTuple

from nbcore.account_values import Reason
from nbcore.store.database import AMONG, Database, as_json

SCHEMA = """
-- A row is committed before the server is asked, so that a cut connection can be cleared up.
CREATE TABLE moves (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    delivery INTEGER NOT NULL REFERENCES deliveries ON DELETE CASCADE,
    source TEXT NOT NULL,  -- folder names
    target TEXT NOT NULL,
    uidvalidity INTEGER NOT NULL,  -- of the source
    uid INTEGER NOT NULL,
    reason TEXT NOT NULL,
    approved INTEGER NOT NULL,  -- in a preview, so it is no part of a burst
    time INTEGER NOT NULL DEFAULT (unixepoch()),
    state TEXT NOT NULL DEFAULT 'intended'  -- then 'done'; 'recalled' once the user undoes it
);
CREATE INDEX moves_by_delivery ON moves (delivery);
CREATE INDEX moves_by_state ON moves (account, state);
"""

_IS_LATEST = "moves.id = (SELECT max(id) FROM moves later WHERE later.delivery = moves.delivery)"
_STILL_IN_JUNK = f"""reason IN ('label', 'verdict') AND {_IS_LATEST} AND EXISTS (
    SELECT 1 FROM remote_copies c JOIN remote_folders f ON f.id = c.folder
    WHERE c.delivery = moves.delivery AND role = 'junk')"""


class Move(NamedTuple):
    delivery: int
    source: str
    target: str
    uidvalidity: int
    uid: int
    reason: Reason
    approved: bool


def intend(db: Database, account: int, moves: Iterable[Move]) -> None:
    sql = f"INSERT INTO moves (account, {', '.join(Move._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    db.executemany(sql, ((account, *move) for move in moves))


def intended(db: Database, account: int) -> list[Move]:
    sql = f"SELECT {', '.join(Move._fields)} FROM moves WHERE account = ? AND state = 'intended'"
    return [Move(*row) for row in db.rows(sql, [account])]


def finish(db: Database, deliveries: Iterable[int]) -> None:
    sql = f"UPDATE moves SET state = 'done' WHERE state = 'intended' AND delivery {AMONG}"
    db.execute(sql, [as_json(deliveries)])


def abandon(db: Database, deliveries: Iterable[int]) -> None:
    sql = f"DELETE FROM moves WHERE state = 'intended' AND delivery {AMONG}"
    db.execute(sql, [as_json(deliveries)])


def still_in_junk(db: Database, account: int) -> dict[int, tuple[Reason, bool]]:
    """For each delivery that is in Junk by Hamlight's doing: why, and whether it is recalled."""
    sql = f"""SELECT delivery, reason, state = 'recalled' FROM moves
              WHERE account = ? AND state != 'intended' AND {_STILL_IN_JUNK}"""
    return {delivery: (why, recalled) for delivery, why, recalled in db.rows(sql, [account])}


def recall(db: Database, account: int, ids: Iterable[int]) -> list[int]:
    """Ask for the moves that can be undone to be, and give their deliveries."""
    sql = f"""UPDATE moves SET state = 'recalled'
              WHERE account = ? AND id {AMONG} AND state = 'done' AND {_STILL_IN_JUNK}
              RETURNING delivery"""
    return [delivery for (delivery,) in db.rows(sql, [account, as_json(ids)])]


def log(db: Database, account: int, limit: int) -> list[tuple[int, int, int, Reason, str, bool]]:
    """(id, time, message, reason, target, undoable), newest first."""
    sql = f"""SELECT moves.id, time, message, reason, target, state = 'done' AND {_STILL_IN_JUNK}
              FROM moves JOIN deliveries ON deliveries.id = delivery
              WHERE moves.account = ? AND state != 'intended' ORDER BY moves.id DESC LIMIT ?"""
    return db.rows(sql, [account, limit])


def verdicts_by_age(db: Database, account: int) -> dict[int, int]:
    """How many messages moved on a verdict, by whole days ago, oldest first."""
    sql = """SELECT (unixepoch() - time) / 86400 AS age, count(*) FROM moves
             WHERE account = ? AND reason = 'verdict' GROUP BY age ORDER BY age DESC"""
    return dict(db.rows(sql, [account]))


def unapproved_today(db: Database, account: int) -> int:
    sql = """SELECT count(*) FROM moves WHERE account = ? AND reason = 'verdict'
             AND NOT approved AND time > unixepoch() - 86400"""
    return int(db.value(sql, [account]))


def approve_past(db: Database, account: int) -> None:
    db.execute("UPDATE moves SET approved = 1 WHERE account = ? AND NOT approved", [account])
