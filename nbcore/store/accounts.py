"""IMAP accounts and their folders. Passwords are never stored."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple
from typing import NamedTuple

import apsw

from nbcore.account_values import (
    Account,
    AccountError,
    AccountState,
    FolderChoice,
    Moving,
    OvertakenError,
    Server,
)
from nbcore.sources import Role
from nbcore.store.database import Database

SCHEMA = """
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    host TEXT NOT NULL,
    username TEXT NOT NULL,
    port INTEGER NOT NULL,
    security TEXT NOT NULL,
    certificate TEXT NOT NULL,
    moving TEXT NOT NULL DEFAULT 'off',  -- or 'on', or 'paused' by a burst of spam verdicts
    synced INTEGER,  -- when the last pass ended
    sign_in TEXT NOT NULL DEFAULT 'password',
    client_id TEXT NOT NULL DEFAULT '',
    state TEXT,  -- after an attempt that failed: see AccountState
    trouble TEXT NOT NULL DEFAULT '',
    resting_until INTEGER NOT NULL DEFAULT 0,  -- the server has asked for less
    day INTEGER NOT NULL DEFAULT 0,  -- since 1970
    downloaded INTEGER NOT NULL DEFAULT 0,  -- bytes, on that day
    choices TEXT NOT NULL DEFAULT '{}'  -- JSON: the FolderChoice for each folder that has one
);
CREATE TABLE remote_folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    uidvalidity INTEGER NOT NULL,  -- when the server changes it, every UID is void
    first_uidnext INTEGER NOT NULL,  -- in Junk, lower UIDs were there when the account was added
    signature TEXT NOT NULL DEFAULT '',  -- what the server said of it when it was last listed
    backlog_below INTEGER NOT NULL DEFAULT 0,  -- lower UIDs were there when it was first seen
    waiting INTEGER NOT NULL DEFAULT 0,  -- how many of its messages are still to be fetched
    UNIQUE (account, name)
);
"""

_SERVER = "host, username, port, security, certificate, sign_in, client_id"


class StoredFolder(NamedTuple):
    id: int
    name: str
    role: Role
    uidvalidity: int
    first_uidnext: int
    signature: str
    backlog_below: int
    waiting: int


@contextmanager
def unless_overtaken() -> Iterator[None]:
    """For writes that refer to rows read earlier, which any process may have deleted since."""
    try:
        yield
    except apsw.ConstraintError as error:
        if getattr(error, "extendedresult", None) == apsw.SQLITE_CONSTRAINT_FOREIGNKEY:
            raise OvertakenError from error
        raise


def load(db: Database) -> list[Account]:
    rows = db.rows(
        f"""SELECT id, {_SERVER}, moving, synced,
                coalesce(state, CASE moving WHEN 'on' THEN 'filtering' WHEN 'off' THEN 'reading'
                    ELSE 'paused' END),
                trouble, (SELECT coalesce(sum(waiting), 0) FROM remote_folders WHERE account = a.id)
            FROM accounts a ORDER BY id"""
    )
    return [Account(row[0], Server(*row[1:-5]), *row[-5:]) for row in rows]


def get(db: Database, id: int) -> Account:
    for account in load(db):
        if account.id == id:
            return account
    raise AccountError(f"There is no account {id}.")


def add(db: Database, server: Server) -> int:
    sql = f"INSERT INTO accounts ({_SERVER}) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id"
    return int(db.value(sql, astuple(server)))


def change(db: Database, account: int, server: Server) -> None:
    sql = f"UPDATE accounts SET ({_SERVER}) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?"
    db.execute(sql, [*astuple(server), account])


def remove(db: Database, account: int) -> None:
    db.execute("DELETE FROM accounts WHERE id = ?", [account])


def set_moving(db: Database, account: int, moving: Moving) -> None:
    db.execute("UPDATE accounts SET moving = ? WHERE id = ?", [moving, account])


def set_synced(db: Database, account: int) -> None:
    db.execute("UPDATE accounts SET synced = unixepoch() WHERE id = ?", [account])


def set_trouble(db: Database, account: int, state: AccountState | None, trouble: str) -> None:
    db.execute("UPDATE accounts SET state = ?, trouble = ? WHERE id = ?", [state, trouble, account])


def rest(db: Database, account: int, seconds: int) -> None:
    sql = "UPDATE accounts SET resting_until = unixepoch() + ? WHERE id = ?"
    db.execute(sql, [seconds, account])


def seconds_of_rest(db: Database, account: int) -> int:
    sql = "SELECT max(resting_until - unixepoch(), 0) FROM accounts WHERE id = ?"
    return int(db.value(sql, [account]) or 0)


def downloaded_today(db: Database, account: int) -> int:
    sql = "SELECT downloaded FROM accounts WHERE id = ? AND day = unixepoch() / 86400"
    return int(db.value(sql, [account]) or 0)


def add_downloaded(db: Database, account: int, size: int) -> None:
    sql = "UPDATE accounts SET day = unixepoch() / 86400, downloaded = ? WHERE id = ?"
    db.execute(sql, [downloaded_today(db, account) + size, account])


def choices(db: Database, account: int) -> dict[str, FolderChoice]:
    chosen = db.value("SELECT choices FROM accounts WHERE id = ?", [account])
    return dict(json.loads(chosen or "{}"))


def set_choices(db: Database, account: int, chosen: Mapping[str, FolderChoice]) -> None:
    db.execute("UPDATE accounts SET choices = ? WHERE id = ?", [json.dumps(dict(chosen)), account])


def folders(db: Database, account: int) -> dict[str, StoredFolder]:
    sql = f"SELECT {', '.join(StoredFolder._fields)} FROM remote_folders WHERE account = ?"
    return {row[1]: StoredFolder(*row) for row in db.rows(sql, [account])}


def add_folder(db: Database, account: int, folder: StoredFolder) -> StoredFolder:
    sql = f"""INSERT INTO remote_folders (account, {", ".join(StoredFolder._fields[1:])})
              VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"""
    return folder._replace(id=db.value(sql, [account, *folder[1:]]))


def remove_folder(db: Database, folder: int) -> None:
    db.execute("DELETE FROM remote_folders WHERE id = ?", [folder])


def set_listed(db: Database, folder: int, signature: str, waiting: int) -> None:
    sql = "UPDATE remote_folders SET signature = ?, waiting = ? WHERE id = ?"
    db.execute(sql, [signature, waiting, folder])


def count_fetched(db: Database, folder: int, count: int) -> None:
    sql = "UPDATE remote_folders SET waiting = max(waiting - ?, 0) WHERE id = ?"
    db.execute(sql, [count, folder])
