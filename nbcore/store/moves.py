"""The log of Hamlight's own moves."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from nbcore.account_values import Reason, Workload
from nbcore.store.database import AMONG, Database, Ids, as_json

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
    state TEXT NOT NULL DEFAULT 'intended',  -- then 'done'; 'recalled' once the user undoes it
    rule TEXT  -- the sender rule that gave the verdict
);
CREATE INDEX moves_by_delivery ON moves (delivery);
CREATE INDEX moves_by_state ON moves (account, state);
"""

# In place of a rule: the "verdict" was a spam label that is no click.
BY_LABEL = ""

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
    approved: int
    rule: str | None


def intend(db: Database, account: int, moves: Iterable[Move]) -> None:
    sql = f"INSERT INTO moves (account, {', '.join(Move._fields)}) VALUES (?{', ?' * 8})"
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


def still_in_junk(db: Database, deliveries: Iterable[int]) -> dict[int, tuple[Reason, bool]]:
    """For each that is in Junk by Hamlight's doing: why, and whether it is recalled.

    Here the reason is "label" for a label of any origin.
    """
    sql = f"""SELECT delivery, iif(rule = ?, 'label', reason), state = 'recalled' FROM moves
              WHERE delivery {AMONG} AND state != 'intended' AND {_STILL_IN_JUNK}"""
    rows = db.rows(sql, [BY_LABEL, as_json(deliveries)])
    return {delivery: (why, recalled) for delivery, why, recalled in rows}


def messages_in_junk(db: Database) -> Ids:
    return db.ids(
        "SELECT message AS id FROM moves JOIN deliveries d ON d.id = delivery"
        f" WHERE state != 'intended' AND {_STILL_IN_JUNK}"
    )


def by_rule(db: Database, pattern: str) -> list[int]:
    """The moves that a rule made, of mail that is still in Junk and is not labelled spam."""
    sql = f"""SELECT moves.id FROM moves JOIN deliveries d ON d.id = delivery
              WHERE rule = ? AND state = 'done' AND {_STILL_IN_JUNK}
                  AND NOT EXISTS (SELECT 1 FROM labels WHERE id = message AND sign > 0)"""
    return [id for (id,) in db.rows(sql, [pattern])]


def workload(db: Database, account: int) -> Workload:
    seen, missed = db.rows(
        """SELECT count(*), count(*) FILTER (WHERE verdict != 'spam' AND sign > 0)
           FROM deliveries LEFT JOIN labels ON labels.id = message
           WHERE account = ? AND verdict NOTNULL""",
        [account],
    )[0]
    moved, rescued = db.rows(
        """SELECT count(DISTINCT delivery), count(DISTINCT delivery) FILTER (
               WHERE reason = 'verdict'
                   AND (sign < 0 OR identity IN (SELECT identity FROM rescued)))
           FROM moves JOIN deliveries d ON d.id = delivery JOIN messages ON messages.id = message
           LEFT JOIN labels ON labels.id = message
           WHERE moves.account = ? AND state != 'intended' AND reason IN ('label', 'verdict')""",
        [account],
    )[0]
    return Workload(seen, moved, rescued, missed)


def recall(db: Database, account: int | None, ids: Iterable[int]) -> list[int]:
    """Ask for the moves that can be undone to be, and give their deliveries."""
    sql = f"""UPDATE moves SET state = 'recalled' WHERE account = coalesce(?, account)
              AND id {AMONG} AND state = 'done' AND {_STILL_IN_JUNK} RETURNING delivery"""
    return [delivery for (delivery,) in db.rows(sql, [account, as_json(ids)])]


def log(db: Database, account: int, message: int | None, limit: int) -> list[tuple[Any, ...]]:
    """(id, time, message, reason, target, rule, undoable), newest first."""
    sql = f"""SELECT moves.id, time, message, reason, target, rule,
                  state = 'done' AND {_STILL_IN_JUNK}
              FROM deliveries d JOIN moves ON d.id = delivery
              WHERE d.account = ?1 AND state != 'intended' {"AND message = ?3" if message else ""}
              ORDER BY moves.id DESC LIMIT ?2"""
    return db.rows(sql, [account, limit, *filter(None, [message])])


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
