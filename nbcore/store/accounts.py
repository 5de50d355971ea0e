"""IMAP accounts and their folders. Passwords are never stored."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import NamedTuple

from nbcore.account_values import Account, AccountError, Moving, Server
from nbcore.sources import Role
from nbcore.store.database import Database, as_json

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
    client_id TEXT NOT NULL DEFAULT ''
);
CREATE TABLE remote_folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    uidvalidity INTEGER NOT NULL,  -- when the server changes it, every UID is void
    first_uidnext INTEGER NOT NULL,  -- lower UIDs were there when the account was added
    signature TEXT NOT NULL DEFAULT '',  -- its state when last read whole, if that shows changes
    spared TEXT NOT NULL DEFAULT '[]',  -- JSON: UIDs whose Deleted flag must be put back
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
    spared: str


def load(db: Database) -> list[Account]:
    rows = db.rows(f"SELECT id, {_SERVER}, moving, synced FROM accounts ORDER BY id")
    return [Account(id, Server(*server), moving, synced) for id, *server, moving, synced in rows]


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


def set_synced(db: Database, account: int, time: int) -> None:
    db.execute("UPDATE accounts SET synced = ? WHERE id = ?", [time, account])


def folders(db: Database, account: int) -> dict[str, StoredFolder]:
    sql = f"SELECT {', '.join(StoredFolder._fields)} FROM remote_folders WHERE account = ?"
    return {row[1]: StoredFolder(*row) for row in db.rows(sql, [account])}


def add_folder(
    db: Database, account: int, name: str, role: Role, uidvalidity: int, first_uidnext: int
) -> StoredFolder:
    """Start afresh on a folder, forgetting whatever was known of it."""
    db.execute("DELETE FROM remote_folders WHERE account = ? AND name = ?", [account, name])
    sql = f"""INSERT INTO remote_folders (account, name, role, uidvalidity, first_uidnext)
              VALUES (?, ?, ?, ?, ?) RETURNING {", ".join(StoredFolder._fields)}"""
    return StoredFolder(*db.rows(sql, [account, name, role, uidvalidity, first_uidnext])[0])


def keep_only_folders(db: Database, account: int, names: Sequence[str]) -> None:
    sql = """DELETE FROM remote_folders
             WHERE account = ? AND name NOT IN (SELECT value FROM json_each(?))"""
    db.execute(sql, [account, as_json(names)])


def set_signature(db: Database, folder: int, signature: str) -> None:
    db.execute("UPDATE remote_folders SET signature = ? WHERE id = ?", [signature, folder])


def set_spared(db: Database, folder: int, uids: Sequence[int]) -> None:
    db.execute("UPDATE remote_folders SET spared = ? WHERE id = ?", [as_json(uids), folder])
