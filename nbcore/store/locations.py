"""Where each message is or was, what brought it from there, and the label that this implies."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from nbcore.sources import Role
from nbcore.store.database import AMONG, Database, Ids, as_json

SCHEMA = """
CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,  -- of a file or directory, or an account's imap:// address
    part TEXT NOT NULL,  -- which of the folders there, if there are several
    name TEXT NOT NULL,
    account INTEGER REFERENCES accounts ON DELETE SET NULL,
    UNIQUE (path, part)
);
CREATE TABLE locations (
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    folder INTEGER NOT NULL REFERENCES folders,
    source TEXT NOT NULL,  -- the file, or the position in one, where it last was
    role TEXT NOT NULL,
    arrived INTEGER,  -- when it was delivered
    size INTEGER NOT NULL,  -- how many of the folder's bytes it accounts for
    present INTEGER NOT NULL,  -- it was there at the last reading; for accounts, see remote_copies
    action INTEGER NOT NULL,  -- the import that found it, or 0 if no undo can take it away
    sign INTEGER NOT NULL,  -- its claim, as in the labels table
    origin INTEGER NOT NULL,
    after_action INTEGER NOT NULL,  -- the newest action when the claim was made, unless its own
    claimed REAL,  -- when that was
    is_later INTEGER NOT NULL,  -- it was seen being made, and not found lying there
    UNIQUE (message, folder)
);
CREATE INDEX locations_by_folder ON locations (folder, role);
CREATE INDEX late_claims ON locations (after_action) WHERE after_action;
"""

IN_FORCE = "action NOT IN (SELECT id FROM actions WHERE undone)"
# CROSS JOIN fixes the order, so that asking about one message does not read its whole folder.
_IN_ITS_ACCOUNT = """EXISTS (
    SELECT 1 FROM deliveries d CROSS JOIN remote_copies c ON c.delivery = d.id
    CROSS JOIN remote_folders r ON r.id = c.folder
    WHERE d.message = locations.message AND r.account = folders.account AND r.name = part)"""
_IS_PRESENT = f"(present OR (account NOTNULL AND {_IN_ITS_ACCOUNT}))"
_UNDER_PATH = "folder IN (SELECT id FROM folders WHERE path = ?)"


class FolderRecord(NamedTuple):
    path: str
    part: str
    name: str
    account: int | None = None


class LocationRecord(NamedTuple):
    message: int
    folder: int
    source: str
    role: Role
    arrived: int | None
    size: int
    present: bool
    action: int
    sign: int = 0
    origin: int = 0
    after_action: int = 0
    claimed: float | None = None
    is_later: bool = False


_COLUMNS = ", ".join(LocationRecord._fields)


def _record(row: Sequence[Any]) -> LocationRecord:
    """SQLite gives 0 and 1 for the two truth values."""
    return LocationRecord._make([*row[:6], bool(row[6]), *row[7:-1], bool(row[-1])])


def folder_id(db: Database, folder: FolderRecord) -> int:
    sql = """INSERT INTO folders VALUES (NULL, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET account = excluded.account RETURNING id"""
    return int(db.value(sql, folder))


def put(db: Database, locations: Iterable[LocationRecord]) -> None:
    updated = ", ".join(f"{name} = excluded.{name}" for name in LocationRecord._fields[2:])
    db.insert("INSERT INTO locations VALUES {} ON CONFLICT DO UPDATE SET " + updated, locations)


def in_force(db: Database, messages: Iterable[int]) -> list[LocationRecord]:
    sql = f"SELECT {_COLUMNS} FROM locations WHERE message {AMONG} AND {IN_FORCE}"
    return [_record(row) for row in db.rows(sql, [as_json(messages)])]


def describe(
    db: Database, messages: Iterable[int]
) -> list[tuple[int, str, int | None, str, Role, int | None, bool]]:
    """(message, source, account, folder, role, arrived, present), in the order found."""
    sql = f"""SELECT message, source, account, name, role, arrived, {_IS_PRESENT}
              FROM locations JOIN folders ON folders.id = folder
              WHERE message {AMONG} AND {IN_FORCE} ORDER BY locations.rowid"""
    return db.rows(sql, [as_json(messages)])


def present_where(db: Database, column: Literal["role", "folder"], value: str | int) -> Ids:
    """The messages that are now in a folder, or in any folder with a role."""
    sql = f"""SELECT message AS id FROM folders CROSS JOIN locations ON folder = folders.id
              WHERE {column} = ? AND {IN_FORCE} AND {_IS_PRESENT}"""
    return db.ids(sql, [value])


def account_folders(db: Database) -> list[tuple[int, int, str, Role]]:
    """(id, account, name, role) of each that holds mail, or has."""
    return db.rows(
        """SELECT folders.id, r.account, r.name, role FROM remote_folders r
           JOIN folders ON folders.account = r.account AND part = r.name
           ORDER BY r.account, r.name"""
    )


def first_arrivals(db: Database, messages: Iterable[int]) -> dict[int, int | None]:
    sql = f"SELECT message, min(arrived) FROM locations WHERE message {AMONG} GROUP BY message"
    return dict(db.rows(sql, [as_json(messages)]))


def bytes_held(db: Database) -> dict[str, int]:
    """How much of each file and directory the library holds."""
    sql = """SELECT path, sum(size) FROM folders JOIN locations ON folder = id
             WHERE account ISNULL GROUP BY path"""
    return dict(db.rows(sql))


def present_in(db: Database, path: str) -> dict[str, tuple[int, int]]:
    """The (message, folder) at each source."""
    sql = f"SELECT source, message, folder FROM locations WHERE {_UNDER_PATH} AND present"
    return {source: (message, folder) for source, message, folder in db.rows(sql, [path])}


def set_absent(db: Database, gone: Iterable[tuple[int, int]]) -> None:
    db.executemany("UPDATE locations SET present = 0 WHERE message = ? AND folder = ?", gone)


def found_by(db: Database, action: int) -> Ids:
    return db.ids("SELECT DISTINCT message AS id FROM locations WHERE action = ?", [action])


def held(db: Database, messages: Sequence[int]) -> Ids:
    """Those of the messages that some source which was not undone still holds."""
    sql = f"SELECT message AS id FROM locations WHERE message {AMONG} AND {IN_FORCE}"
    return db.ids(sql, [as_json(messages)])


def make_permanent(db: Database, action: int, messages: Iterable[int]) -> None:
    sql = f"""UPDATE locations SET action = 0, after_action = 0, sign = 0, origin = 0
              WHERE action = ? AND message {AMONG}"""
    db.execute(sql, [action, as_json(messages)])


def claims_since(db: Database, action: int) -> list[LocationRecord]:
    """The claims that others have made since an action began, oldest first."""
    sql = f"""SELECT {_COLUMNS} FROM locations
              WHERE after_action AND after_action >= ?1 AND action != ?1 AND {IN_FORCE}
              ORDER BY after_action, claimed"""
    return [_record(row) for row in db.rows(sql, [action])]


def labelled_elsewhere(db: Database) -> Ids:
    """The messages whose label is one that a watch or an account reported."""
    return db.ids(
        "SELECT id FROM locations JOIN labels ON id = message"
        " WHERE NOT action AND labels.sign AND claimed"
        " AND (locations.sign, locations.origin) = (labels.sign, labels.origin)"
    )


def delete_undone(db: Database) -> None:
    if db.value("SELECT 1 FROM actions WHERE undone AND kind = 'import'"):
        db.execute(f"DELETE FROM locations WHERE NOT {IN_FORCE}")


def delete_empty_folders(db: Database) -> None:
    db.execute(
        "DELETE FROM folders WHERE NOT EXISTS (SELECT 1 FROM locations WHERE folder = id)"
        " AND id NOT IN (SELECT folder FROM declined)"
    )
