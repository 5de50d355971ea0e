"""The undo stack: each action, and each message's label and coefficient before and after it."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.results import Action, ActionKind, Label
from nbcore.store.database import Database
from nbcore.store.packing import pack, unpack

SCHEMA = """
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,  -- see ActionKind
    label TEXT,
    messages INTEGER NOT NULL DEFAULT 0,
    undone INTEGER NOT NULL DEFAULT 0,
    details TEXT  -- JSON: each changed rule's label before and after, or the ids it flagged
);
CREATE INDEX undone_actions ON actions (id) WHERE undone;
-- An import has a row for each of its transactions; other actions have one row.
CREATE TABLE journal (
    action INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
    entries BLOB NOT NULL  -- a compressed array of ENTRY
);
CREATE INDEX journal_by_action ON journal (action);
"""

LABEL_STATE = [("sign", "i1"), ("origin", "i1"), ("coefficient", "<f8"), ("hard", "?")]
ENTRY = np.dtype([("id", "<i8"), ("before", LABEL_STATE), ("after", LABEL_STATE)])

# Further back than anyone undoes, and a bound on the journal's size.
_ACTIONS_KEPT = 10_000


class StoredAction(NamedTuple):
    id: int
    action: Action


def begin(db: Database, kind: ActionKind, label: Label | None) -> int:
    """Put an action on the stack. Nothing can be redone after that."""
    db.execute("DELETE FROM actions WHERE undone")
    id = db.value(
        "INSERT INTO actions (kind, label) VALUES (?, ?) RETURNING id",
        [kind, label],
    )
    db.execute("DELETE FROM actions WHERE id <= ?", [id - _ACTIONS_KEPT])
    return int(id)


def is_in_force(db: Database, action: int) -> bool:
    return bool(db.value("SELECT NOT undone FROM actions WHERE id = ?", [action]))


def set_details(db: Database, action: int, details: Collection[Any]) -> None:
    sql = "UPDATE actions SET details = ?, messages = ? WHERE id = ?"
    db.execute(sql, [json.dumps(details), len(details), action])


def details(db: Database, action: int) -> Any:
    return json.loads(db.value("SELECT details FROM actions WHERE id = ?", [action]))


def newest(db: Database) -> int:
    return int(db.value("SELECT coalesce(max(id), 0) FROM actions"))


def append(db: Database, action: int, entries: NDArray[np.void]) -> None:
    db.execute("INSERT INTO journal VALUES (?, ?)", [action, pack(entries.tobytes())])


def rewrite(db: Database, action: int, changes: Mapping[int, Sequence[Sequence[float]]]) -> None:
    """Give each of these messages one entry, (before, after), in place of those that it has."""
    old = entries(db, action)
    new = np.array([(id, *map(tuple, change)) for id, change in changes.items()], ENTRY)
    db.execute("DELETE FROM journal WHERE action = ?", [action])
    append(db, action, np.append(old[~np.isin(old["id"], new["id"])], new))


def count_messages(db: Database, action: int, messages: int) -> None:
    db.execute("UPDATE actions SET messages = messages + ? WHERE id = ?", [messages, action])


def next_action(db: Database, redo: bool) -> StoredAction | None:
    """The action that undo, or redo, would take. One that changed nothing is passed over."""
    which = "undone ORDER BY id" if redo else "NOT undone ORDER BY id DESC"
    rows = db.rows(
        f"SELECT id, kind, label, messages FROM actions WHERE messages AND {which} LIMIT 1"
    )
    return StoredAction(rows[0][0], Action(*rows[0][1:])) if rows else None


def entries(db: Database, action: int) -> NDArray[np.void]:
    """The action's entries, oldest first."""
    rows = db.rows("SELECT entries FROM journal WHERE action = ? ORDER BY rowid", [action])
    return np.frombuffer(b"".join(unpack(packed) for (packed,) in rows), ENTRY)


def later_marks(db: Database, action: int) -> list[int]:
    marks = db.rows("SELECT id FROM actions WHERE id > ? AND kind = 'mark'", [action])
    return [id for (id,) in marks]


def set_undone(db: Database, action: int, undone: bool) -> None:
    db.execute(
        "UPDATE actions SET undone = ? WHERE id = ?",
        [undone, action],
    )


def clear(db: Database) -> None:
    db.execute("DELETE FROM actions")
