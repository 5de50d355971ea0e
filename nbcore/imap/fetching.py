"""Brings the library's picture of an account up to date, without changing anything there."""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from nbcore.imap.batches import batches
from nbcore.imap.connection import STARRED
from nbcore.imap.folders import RemoteFolder
from nbcore.imap.session import Session
from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.results import Skipped
from nbcore.sources import RawMessage
from nbcore.sources.folder import TOO_LARGE
from nbcore.store import accounts, deliveries
from nbcore.store.accounts import StoredFolder
from nbcore.store.messages import MessageFlag

if TYPE_CHECKING:
    from nbcore import Library

_RECEIVED = re.compile(rb"^Received:.*(?:\n[ \t].*)*", re.IGNORECASE | re.MULTILINE)
_HEADERS_END = re.compile(rb"\n\r?\n|\Z")


class _Marks(NamedTuple):
    starred: Collection[int]
    moved: Collection[int]  # by Hamlight, perhaps from another library


def read_folders(session: Session, folders: Sequence[RemoteFolder]) -> None:
    known = session.read(accounts.folders, session.account)
    for old in known.values():
        if old.role == "junk" and (old.name, "junk") not in folders:
            session.write(deliveries.forget_places, old.id)  # renaming Junk rescues nothing
    if not known:
        _note_beginning(session, folders)
    elif known.keys() - {folder.name for folder in folders}:
        session.write(accounts.keep_only_folders, session.account, [each.name for each in folders])
    for folder in folders:
        try:
            _read_folder(session, folder)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            if folder.role in ("inbox", "junk"):  # no move is safe without both
                raise
            session.summary.skipped.append(Skipped(folder.name, f"cannot be opened: {error}"))


def _note_beginning(session: Session, folders: Sequence[RemoteFolder]) -> None:
    """Only what Junk holds now is taken as spam, however long the first sync lasts."""
    for name, role in folders:
        if role == "junk":
            state = session.connection.open(name)
            session.write(
                accounts.add_folder, session.account, name, role, state.uidvalidity, state.uidnext
            )


def _read_folder(session: Session, remote: RemoteFolder) -> None:
    connection = session.connection
    state = connection.open(remote.name)
    folder = session.read(accounts.folders, session.account).get(remote.name)
    if not folder or (folder.uidvalidity, folder.role) != (state.uidvalidity, remote.role):
        folder = session.write(accounts.add_folder, session.account, *remote, state.uidvalidity, 0)
    signature = f"{state.uidnext} {state.messages} {state.modseq}" if state.modseq else ""
    if signature and signature == folder.signature:
        return
    known = session.read(deliveries.starred_by_uid, folder.id)
    present = connection.search("UNDELETED")
    marks = _Marks(
        () if folder.role == "sent" else connection.search(STARRED),
        connection.search_moved() if folder.role == "junk" else (),
    )
    if gone := known.keys() - present:
        session.write(deliveries.drop_copies, folder.id, gone)
    if newly_starred := [uid for uid in marks.starred if uid in known and not known[uid]]:
        session.summary.labelled += session.call(partial(_star, folder, newly_starred))
    if _fetch(session, folder, sorted(present - known.keys()), marks) and signature:
        session.write(accounts.set_signature, folder.id, signature)


def _fetch(session: Session, folder: StoredFolder, uids: list[int], marks: _Marks) -> bool:
    """False if the server held some back, which the next pass must then ask for again."""
    server, summary = session.connection.server, session.summary
    place = f"imap://{quote(server.username)}@{server.host}/{folder.name}"
    place += f";UIDVALIDITY={folder.uidvalidity}/;UID="
    sizes = session.connection.sizes(uids)
    for uid in [uid for uid, size in sizes.items() if size > MAX_MESSAGE_BYTES]:
        del sizes[uid]
        summary.skipped.append(Skipped(f"{place}{uid}", TOO_LARGE))
        session.write(deliveries.add_copy, folder.id, uid, None, 0, False)
    done, is_whole = 0, True
    for batch in batches(reversed(sizes), sizes.__getitem__):  # newest first
        session.progress(done, len(sizes))
        bodies = session.connection.fetch(batch)
        for uid in set(batch) - bodies.keys():
            summary.skipped.append(Skipped(f"{place}{uid}", "the server did not send it"))
            is_whole = False
        summary.arrived += session.call(partial(_store, folder, place, bodies, marks))
        done += len(batch)
        session.progress(done, len(sizes))
    return is_whole


def _store(
    folder: StoredFolder, place: str, bodies: Mapping[int, bytes], marks: _Marks, library: Library
) -> list[int]:
    """Give the ids of what is new to the library."""
    newest = deliveries.newest_message(library.db)
    ids: dict[int, int | None] = {}
    labelled = {uid for uid in bodies if uid < folder.first_uidnext and uid not in marks.moved}
    for by_folder in (True, False):
        mail = {
            uid: RawMessage(
                raw, f"{place}{uid}", folder.role, "ham" if uid in marks.starred else None
            )
            for uid, raw in bodies.items()
            if (uid in labelled) == by_folder
        }
        ids.update(zip(mail, library.receive(mail.values(), by_folder), strict=True))
    if moved := [id for uid, id in ids.items() if id and uid in marks.moved]:
        library.note_own_verdict(moved)
    with library.db.transaction(durable=False):
        for uid, id in ids.items():
            route = _route(bodies[uid])
            deliveries.add_copy(library.db, folder.id, uid, id, route, uid in marks.starred)
    return [id for id in dict.fromkeys(ids.values()) if id and id > newest]


def _star(folder: StoredFolder, uids: list[int], library: Library) -> int:
    with library.db.transaction():
        starred = deliveries.star(library.db, folder.id, uids)
    library.observe(
        deliveries.lacking_traits(library.db, starred, MessageFlag.OUTGOING), "ham", "flag"
    )
    return len(starred)


def _route(raw: bytes) -> int:
    """The same wherever a message is moved, and different each time that it is sent."""
    end = next(_HEADERS_END.finditer(raw)).start()
    return zlib.crc32(b"".join(b"".join(_RECEIVED.findall(raw, 0, end)).split()))
