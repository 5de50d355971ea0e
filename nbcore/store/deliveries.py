"""What each account's folders hold, so that a move made in another program shows."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from nbcore.results import Verdict
from nbcore.store.database import AMONG, Database, as_json
from nbcore.store.messages import MessageFlag

SCHEMA = """
-- One arrival of a message in an account. It keeps its row as it goes from folder to folder,
-- while the same message sent again gets another, and so never looks like a move.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    route INTEGER NOT NULL,  -- a checksum of its Received headers
    side TEXT,  -- where it last was beyond doubt: see Side
    unsettled INTEGER NOT NULL DEFAULT 1,  -- its copies have changed since `side` was worked out
    held INTEGER NOT NULL DEFAULT 0,  -- the user put it in Junk in spite of its ham label
    -- 1: the user agreed to its move in a preview. -1: older mail that came too late for that.
    approved INTEGER NOT NULL DEFAULT 0,
    first_seen INTEGER NOT NULL DEFAULT 0,
    fingerprint TEXT,  -- what the server says of it without sending it
    header_checksum INTEGER,
    verdict TEXT,  -- when it arrived in the inbox; NULL for older mail
    UNIQUE (message, account, route)
);
CREATE INDEX unsettled_deliveries ON deliveries (account) WHERE unsettled;
CREATE INDEX held_deliveries ON deliveries (account) WHERE held;
CREATE INDEX deliveries_by_fingerprint ON deliveries (fingerprint);
-- What each folder holds, less the mail that is flagged as deleted.
CREATE TABLE remote_copies (
    folder INTEGER NOT NULL REFERENCES remote_folders ON DELETE CASCADE,
    uid INTEGER NOT NULL,
    delivery INTEGER REFERENCES deliveries ON DELETE CASCADE,  -- NULL if refused or removed
    starred INTEGER NOT NULL,  -- or answered
    seen INTEGER NOT NULL DEFAULT 0,  -- it had been read when it was fetched
    PRIMARY KEY (folder, uid)
) WITHOUT ROWID;
CREATE INDEX remote_copies_by_delivery ON remote_copies (delivery);
CREATE TRIGGER remote_copy_gone AFTER DELETE ON remote_copies BEGIN
    UPDATE deliveries SET unsettled = 1 WHERE id = old.delivery;
END;
"""

# CROSS JOIN fixes the order, so that asking about a few messages does not read a whole folder.
_BY_MESSAGE = "deliveries d CROSS JOIN remote_copies CROSS JOIN remote_folders f"
_BY_FOLDER = "remote_folders f CROSS JOIN remote_copies CROSS JOIN deliveries d"

# Thunderbird and an IMAP account may show one mailbox. These are the two records of delivery `d`.
_TWINS = """SELECT twin.id FROM deliveries twin JOIN accounts a ON a.id = twin.account
    WHERE twin.message = d.message AND twin.route = d.route AND (a.sign_in = 'thunderbird')
        != (SELECT sign_in = 'thunderbird' FROM accounts WHERE id = d.account)"""
# Whether the latest move of either record was the twin's, and went into Junk (1) or out of it (0).
_TWIN_MOVED = f"""(SELECT iif(m.delivery = d.id, NULL, reason IN ('label', 'verdict')) FROM moves m
    WHERE m.delivery IN (SELECT d.id UNION ALL {_TWINS}) ORDER BY m.id DESC LIMIT 1)"""
# Whether a folder with some role holds delivery `d`.
_IS_IN = """EXISTS (SELECT 1 FROM remote_copies c JOIN remote_folders t ON t.id = c.folder
    WHERE c.delivery = d.id AND t.role = {})"""
_IN_INBOX, _IN_JUNK = _IS_IN.format("'inbox'"), _IS_IN.format("'junk'")
_NEVER = 1 << 62

Side = Literal["inbox", "junk", "other"]


class Delivery(NamedTuple):
    message: int
    route: int
    fingerprint: str
    header_checksum: int
    verdict: Verdict | None
    approved: int


class Unsettled(NamedTuple):
    id: int
    message: int
    side: Side | None
    first_seen: int
    folders: dict[str, str]  # the name of a folder of each role that holds it now
    was_read: bool


class Past(NamedTuple):
    """What is on record of a delivery that has turned up in the inbox."""

    message: int
    side: Side | None
    has_come_back: bool  # it was seen to go from the inbox to Junk, which no longer holds it
    junked_elsewhere: bool  # with the same headers, it was last in another account's Junk
    has_twin: bool


class RemoteCopy(NamedTuple):
    """A message in the inbox or in Junk."""

    folder: str
    uid: int
    delivery: int
    message: int
    approved: int


def starred_by_uid(db: Database, folder: int, uids: Iterable[int] | None) -> dict[int, bool]:
    sql = "SELECT uid, starred FROM remote_copies WHERE folder = ?"
    if uids is None:
        return dict(db.rows(sql, [folder]))
    return dict(db.rows(f"{sql} AND uid {AMONG}", [folder, as_json(uids)]))


def messages_by_uid(db: Database, folder: int, uids: Iterable[int]) -> dict[int, int]:
    sql = f"""SELECT uid, message FROM remote_copies JOIN deliveries ON id = delivery
              WHERE folder = ? AND uid {AMONG}"""
    return dict(db.rows(sql, [folder, as_json(uids)]))


def put(db: Database, account: int, delivery: Delivery) -> int:
    """One that is known keeps what was recorded when it first arrived."""
    sql = f"""INSERT INTO deliveries (account, first_seen, {", ".join(Delivery._fields)})
              VALUES (?, unixepoch(), ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET unsettled = 1,
                  fingerprint = excluded.fingerprint, header_checksum = excluded.header_checksum
              RETURNING id"""
    return int(db.value(sql, [account, *delivery]))


def recall(db: Database, account: int, folder: int, fingerprint: str) -> Delivery | None:
    """The only one with that fingerprint, unless this folder holds it already."""
    sql = f"""SELECT {", ".join(Delivery._fields)}, EXISTS (
                  SELECT 1 FROM remote_copies WHERE delivery = id AND folder = ?)
              FROM deliveries WHERE account = ? AND fingerprint = ? LIMIT 2"""
    rows = db.rows(sql, [folder, account, fingerprint])
    return Delivery(*rows[0][:-1]) if len(rows) == 1 and not rows[0][-1] else None


def add_copy(
    db: Database, folder: int, uid: int, delivery: int | None, starred: bool, seen: bool
) -> None:
    row = [folder, uid, delivery, starred, seen]
    db.execute("REPLACE INTO remote_copies VALUES (?, ?, ?, ?, ?)", row)


def drop_copies(db: Database, folder: int, uids: Iterable[int]) -> None:
    sql = f"DELETE FROM remote_copies WHERE folder = ? AND uid {AMONG}"
    db.execute(sql, [folder, as_json(uids)])


def star(db: Database, folder: int, uids: Iterable[int]) -> list[int]:
    """Note the stars, and give the messages that have them."""
    sql = f"""UPDATE remote_copies SET starred = 1 WHERE folder = ? AND uid {AMONG}
              RETURNING (SELECT message FROM deliveries WHERE id = delivery)"""
    return [message for (message,) in db.rows(sql, [folder, as_json(uids)]) if message]


def messages_of(db: Database, ids: Iterable[int]) -> list[int]:
    rows = db.rows(f"SELECT message FROM deliveries WHERE id {AMONG}", [as_json(ids)])
    return [message for (message,) in rows]


def unsettled(db: Database, account: int, limit: int) -> list[Unsettled]:
    sql = """SELECT d.id, message, side, first_seen,
                    json_group_object(role, name) FILTER (WHERE role != 'sent'), max(seen)
             FROM (SELECT * FROM deliveries WHERE unsettled AND account = ? LIMIT ?) d
             LEFT JOIN remote_copies ON delivery = d.id LEFT JOIN remote_folders f ON f.id = folder
             GROUP BY d.id"""
    return [
        Unsettled(id, message, side, first_seen, json.loads(folders), bool(seen))
        for id, message, side, first_seen, folders, seen in db.rows(sql, [account, limit])
    ]


def settle(db: Database, sides: Iterable[tuple[Side | None, int]]) -> None:
    db.executemany("UPDATE deliveries SET side = ?, unsettled = 0 WHERE id = ?", sides)


def put_in(db: Database, side: Side | None, ids: Iterable[int]) -> None:
    """Record a move of Hamlight's own, which must not be taken for the user's."""
    sql = f"UPDATE deliveries SET approved = 0, unsettled = 1, side = ? WHERE id {AMONG}"
    db.execute(sql, [side, as_json(ids)])


def past(db: Database, id: int) -> Past:
    sql = f"""SELECT message, side,
                  side IS 'junk' AND NOT {_IN_JUNK} AND (
                      EXISTS (SELECT 1 FROM moves WHERE delivery = d.id AND state != 'intended')
                      OR EXISTS (
                          SELECT 1 FROM locations l CROSS JOIN folders f ON f.id = l.folder
                          WHERE l.message = d.message AND f.account = d.account
                              AND sign > 0 AND is_later)),
                  route AND EXISTS (
                      SELECT 1 FROM deliveries o WHERE o.message = d.message AND o.route = d.route
                          AND o.header_checksum = d.header_checksum
                          AND o.side = 'junk' AND o.id != d.id AND o.id NOT IN ({_TWINS})),
                  EXISTS ({_TWINS})
              FROM deliveries d WHERE id = ?"""
    return Past(*db.rows(sql, [id])[0])


def on_both_sides(db: Database, junk: int) -> list[int]:
    """Those in this Junk folder that were there first, and are known to be in the inbox too."""
    return _in_folder(db, junk, f"side = 'junk' AND NOT unsettled AND {_IN_INBOX}")


def not_yet_junked(db: Database, folder: int) -> list[int]:
    """Those in this folder that would seem to have gone to Junk, were they only there."""
    return _in_folder(db, folder, "side IN ('inbox', 'other')")


def _in_folder(db: Database, folder: int, condition: str) -> list[int]:
    sql = f"""SELECT d.id FROM remote_copies CROSS JOIN deliveries d ON d.id = delivery
              WHERE folder = ? AND {condition}"""
    return [id for (id,) in db.rows(sql, [folder])]


def forget_sides(db: Database, ids: Iterable[int]) -> None:
    db.execute(f"UPDATE deliveries SET side = NULL WHERE id {AMONG}", [as_json(ids)])


def forget_twins_sides(db: Database, ids: Iterable[int]) -> None:
    """So that the other record does not take Hamlight's move for the user's."""
    sql = f"""UPDATE deliveries SET side = NULL WHERE id IN (
                  SELECT other.id FROM deliveries d JOIN deliveries other USING (message)
                  WHERE d.id {AMONG} AND other.id IN ({_TWINS}))"""
    db.execute(sql, [as_json(ids)])


def any_moved_by_twin(db: Database, ids: Iterable[int], into_junk: bool) -> bool:
    sql = f"SELECT count(*) FROM deliveries d WHERE d.id {AMONG} AND {_TWIN_MOVED} IS ?"
    return bool(db.value(sql, [as_json(ids), into_junk]))


def stop_ageing(db: Database, ids: Iterable[int]) -> None:
    """However late they turn up again, they did not stay long in the inbox."""
    db.execute(f"UPDATE deliveries SET first_seen = {_NEVER} WHERE id {AMONG}", [as_json(ids)])


def set_held(db: Database, ids: Iterable[int], held: bool) -> None:
    db.execute(f"UPDATE deliveries SET held = ? WHERE id {AMONG}", [held, as_json(ids)])


def release(db: Database, messages: Iterable[int]) -> bool:
    """Whether any delivery of these messages was held."""
    sql = f"UPDATE deliveries SET held = 0 WHERE held AND message {AMONG} RETURNING id"
    return bool(db.rows(sql, [as_json(messages)]))


def held(db: Database, account: int) -> dict[int, int]:
    """The message of each delivery that is held."""
    return dict(db.rows("SELECT id, message FROM deliveries WHERE held AND account = ?", [account]))


def approve(db: Database, account: int, messages: Iterable[int]) -> None:
    sql = f"UPDATE deliveries SET approved = 1 WHERE account = ? AND message {AMONG}"
    db.execute(sql, [account, as_json(messages)])


def folders_holding(db: Database, delivery: int) -> set[str]:
    sql = "SELECT name FROM remote_copies JOIN remote_folders ON id = folder WHERE delivery = ?"
    return {name for (name,) in db.rows(sql, [delivery])}


def own_mail(db: Database, ids: Iterable[int]) -> set[int]:
    """Those that the user wrote.

    Being in Sent is not enough, since some servers show forged mail there. But no sender can star
    a message, or deliver a copy that has no Received header, and so a route of 0.
    """
    sql = f"""SELECT d.id FROM deliveries d CROSS JOIN messages m ON m.id = d.message
              WHERE d.id {AMONG} AND flags & {MessageFlag.OUTGOING.value} AND (
                  EXISTS (SELECT 1 FROM deliveries WHERE message = m.id AND route = 0)
                  OR EXISTS (SELECT 1 FROM remote_copies WHERE delivery = d.id AND starred))"""
    return {id for (id,) in db.rows(sql, [as_json(ids)])}


def movable(db: Database, account: int, messages: Sequence[int]) -> list[RemoteCopy]:
    """The inbox's copies of these messages, unless the user rescued them."""
    condition = f"""side = 'inbox' AND message {AMONG} AND NOT EXISTS (
                        SELECT 1 FROM messages JOIN rescued USING (identity) WHERE id = message)"""
    return _copies(db, _BY_MESSAGE, [account, "inbox", "junk", as_json(messages)], condition)


def returnable(
    db: Database, account: int, messages: Sequence[int] | None, held_too: bool = False
) -> list[RemoteCopy]:
    """Junk's copies of these messages, or of all."""
    free = "TRUE" if held_too else "NOT held"
    if messages is None:
        return _copies(db, _BY_FOLDER, [account, "junk", "inbox"], free)
    arguments = [account, "junk", "inbox", as_json(messages)]
    return _copies(db, _BY_MESSAGE, arguments, f"{free} AND message {AMONG}")


def _copies(
    db: Database, tables: str, arguments: Sequence[object], condition: str
) -> list[RemoteCopy]:
    """One that is at its target already is left alone: moving it would make a duplicate there."""
    sql = f"""SELECT name, uid, delivery, message, approved FROM {tables}
              WHERE folder = f.id AND delivery = d.id AND f.account = ? AND role = ?
                  AND NOT {_IS_IN.format("?")}
                  AND {_TWIN_MOVED} IS NOT (role = 'inbox') AND {condition}
              ORDER BY name, delivery"""
    return [RemoteCopy(*row) for row in db.rows(sql, arguments)]
