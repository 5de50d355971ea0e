"""Turns the tables of format 1 into those of format 2. Parsing every message again then follows."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from nbcore.sources import role_of
from nbcore.sources.layout import folder_names, is_storage
from nbcore.store import (
    accounts,
    identities,
    journal,
    locations,
    parsed,
    search,
    senders,
    settings,
    watches,
)
from nbcore.store.database import Database
from nbcore.store.locations import FolderRecord, LocationRecord
from nbcore.store.messages import MessageFlag
from nbcore.store.packing import pack, unpack

_OLD_STATE = [("present", "?"), *journal.LABEL_STATE]
_OLD_ENTRY = np.dtype([("id", "<i8"), ("before", _OLD_STATE), ("after", _OLD_STATE)])
_REMOTE = re.compile(r"(imap://[^/]*)/(.*);UIDVALIDITY=\d+/;UID=\d+", re.S)
_IN_ONE_FILE = re.compile(r"(.*?\.(?:zip|tgz|tar(?:\.\w+)?))/(.*)|(.*)#\d+", re.S | re.I)


def to_format2(db: Database) -> None:
    db.rows(
        f"""
        ALTER TABLE messages RENAME traits TO flags;
        ALTER TABLE removed RENAME TO old_removed;
        ALTER TABLE rescued RENAME TO old_rescued;
        ALTER TABLE deliveries RENAME place TO side;
        ALTER TABLE deliveries ADD first_seen INTEGER NOT NULL DEFAULT 0;
        UPDATE deliveries SET first_seen = unixepoch(), side = iif(side = 'moved', 'junk', side);
        ALTER TABLE accounts ADD sign_in TEXT NOT NULL DEFAULT 'password';
        ALTER TABLE accounts ADD client_id TEXT NOT NULL DEFAULT '';
        ALTER TABLE accounts ADD state TEXT;
        ALTER TABLE accounts ADD trouble TEXT NOT NULL DEFAULT '';
        ALTER TABLE accounts ADD resting_until INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE accounts ADD day INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE accounts ADD downloaded INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE accounts ADD choices TEXT NOT NULL DEFAULT '{{}}';
        ALTER TABLE remote_folders DROP spared;
        ALTER TABLE remote_folders ADD backlog_below INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE remote_folders ADD waiting INTEGER NOT NULL DEFAULT 0;
        UPDATE remote_folders SET signature = '';
        ALTER TABLE deliveries ADD fingerprint TEXT;
        ALTER TABLE deliveries ADD header_checksum INTEGER;
        ALTER TABLE deliveries ADD verdict TEXT;
        CREATE INDEX held_deliveries ON deliveries (account) WHERE held;
        CREATE INDEX deliveries_by_fingerprint ON deliveries (fingerprint);
        DROP TRIGGER remote_copy_gone;
        CREATE TRIGGER remote_copy_gone AFTER DELETE ON remote_copies BEGIN
            UPDATE deliveries SET unsettled = 1 WHERE id = old.delivery;
        END;
        ALTER TABLE moves ADD rule TEXT;
        ALTER TABLE actions ADD details TEXT;
        ALTER TABLE remote_copies ADD seen INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE watched_folders ADD newest_change INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE recipients ADD name TEXT NOT NULL DEFAULT '';
        DROP TABLE shelves;
        DROP TABLE segments;
        DROP TABLE bookmarks;
        {parsed.SCHEMA} {locations.SCHEMA} {identities.SCHEMA} {search.SCHEMA} {senders.SCHEMA}
        INSERT INTO removed SELECT identity, 1 FROM old_removed;
        INSERT INTO rescued SELECT identity, 1 FROM old_rescued;
        DROP TABLE old_removed;
        DROP TABLE old_rescued;
        """
    )
    add_locations(db, db.rows("SELECT id, source FROM places ORDER BY rowid"), _convert_journal(db))
    db.rows(
        f"""
        UPDATE messages SET flags = flags | {MessageFlag.STUB} WHERE flags & {MessageFlag.PARTIAL}
            AND id IN (SELECT id FROM places WHERE source LIKE '%.emlx');
        -- Format 1 took some different messages for one. Reading these again tells them apart.
        -- They come as older mail, which waits for a preview, since the user may have rescued them.
        UPDATE remote_folders SET backlog_below = (
            SELECT coalesce(max(uid) + 1, 0) FROM remote_copies WHERE folder = remote_folders.id
        ) WHERE role = 'inbox';
        DELETE FROM remote_copies
            WHERE folder IN (SELECT id FROM remote_folders WHERE role = 'inbox') AND delivery IN (
                SELECT id FROM deliveries
                WHERE message IN (SELECT id FROM places GROUP BY id HAVING count(*) > 1));
        UPDATE watched_folders SET bookmark = '', signature = '';
        -- These now follow from the mail in Sent, and so go when its import is undone.
        DELETE FROM own_addresses WHERE address NOT IN (SELECT lower(username) FROM accounts)
            AND address IN (SELECT address FROM messages WHERE id IN (SELECT id FROM recipients));
        DROP TABLE places;
        """
    )
    settings.put(db, "features", 0)


def add_locations(db: Database, places: Iterable[tuple[int, str]], imports: dict[int, int]) -> None:
    """Format 1 kept only each message's sources, so their folders are worked out from those."""
    remote = {
        (account.server.url, folder.name): (account.id, folder.role)
        for account in accounts.load(db)
        for folder in accounts.folders(db, account.id).values()
    }
    watched = [watch.path for watch in watches.load(db)]
    sent = set(db.ids("SELECT DISTINCT id FROM recipients").tolist())
    ids: dict[FolderRecord, int] = {}
    first_folders: dict[int, FolderRecord] = {}
    for message, source in places:
        folder = _folder_of(source)
        account, role = remote.get(folder[:2], (None, role_of(folder.name)))
        folder = folder._replace(account=account)
        if folder not in ids:
            ids[folder] = locations.folder_id(db, folder)
        is_first = first_folders.setdefault(message, folder) == folder
        is_remote = source.startswith("imap://")
        came_by_itself = is_remote or (
            not is_first and any(map(Path(folder.path).is_relative_to, watched))
        )
        action = 0 if came_by_itself else imports.get(message, 0)
        role = "sent" if message in sent and is_first and role != "inbox" else role
        location = (message, ids[folder], source, role, None, 0, not is_remote, action)
        locations.put(db, [LocationRecord(*location)])


def _folder_of(source: str) -> FolderRecord:
    if remote := _REMOTE.fullmatch(source):
        return FolderRecord(remote[1], remote[2], remote[2])
    inside = _IN_ONE_FILE.fullmatch(source)
    path = Path(inside[1] or inside[3]) if inside else Path(source).parent
    while not inside and is_storage(path.name, path.parent.name):
        path = path.parent
    return FolderRecord(str(path), "", "/".join(folder_names([path.name])) or path.name)


def _convert_journal(db: Database) -> dict[int, int]:
    """Returns the import that brought each message, which the entries no longer say."""
    imports: dict[int, int] = {}
    for (row,) in db.rows("SELECT rowid FROM journal ORDER BY rowid"):
        ((action, packed),) = db.rows("SELECT action, entries FROM journal WHERE rowid = ?", [row])
        old = np.frombuffer(unpack(packed), _OLD_ENTRY)
        brought = old["id"][old["after"]["present"] & ~old["before"]["present"]]
        imports |= dict.fromkeys(brought.tolist(), action)
        new = np.zeros(len(old), journal.ENTRY)
        new["id"] = old["id"]
        for moment in ("before", "after"):
            new[moment] = old[moment][[name for name, _ in journal.LABEL_STATE]]
        entries = pack(new[new["before"] != new["after"]].tobytes())
        db.execute("UPDATE journal SET entries = ? WHERE rowid = ?", [entries, row])
    return imports
