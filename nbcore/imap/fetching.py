"""Brings the library's record of an account up to date, without changing anything there."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from nbcore.imap.connection import STARRED, Summary
from nbcore.imap.folders import RemoteFolder
from nbcore.imap.sync_pass import SyncPass
from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.operations.mirror import Fetched, Mirror, StoredFolder
from nbcore.parsing.batch import batches
from nbcore.results import Skipped
from nbcore.sources import RawMessage
from nbcore.sources.folder import TOO_LARGE

# Mail is stored a little at a time, so that a click never waits long behind it.
_MESSAGES_A_FETCH = 50
_STARS_A_STEP = 16


class _Flags(NamedTuple):
    starred: Collection[int]
    moved: Collection[int]  # by Hamlight, perhaps from another library


def read_folders(sync: SyncPass, folders: Sequence[RemoteFolder]) -> None:
    known, names = sync.mirror(Mirror.folders), [folder.name for folder in folders]
    if not known:  # only what Junk holds now is taken as spam, however long the first sync lasts
        for folder in folders:
            if folder.role == "junk":
                state = sync.connection.open(folder.name)
                _start(sync, folder, state.uidvalidity, state.uidnext)
    elif known.keys() - names:
        sync.mirror(lambda mirror: mirror.keep_only_folders(names))
    for folder in folders:
        try:
            _read_folder(sync, folder)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            if folder.role in ("inbox", "junk"):  # no move is safe without both
                raise
            sync.summary.skipped.append(Skipped(folder.name, f"cannot be opened: {error}"))


def _start(sync: SyncPass, folder: RemoteFolder, uidvalidity: int, uidnext: int) -> StoredFolder:
    return sync.mirror(lambda mirror: mirror.start_folder(*folder, uidvalidity, uidnext))


def _read_folder(sync: SyncPass, remote: RemoteFolder) -> None:
    connection = sync.connection
    state = connection.open(remote.name)
    stored = sync.mirror(Mirror.folders).get(remote.name)
    if not stored or (stored.uidvalidity, stored.role) != (state.uidvalidity, remote.role):
        stored = _start(sync, remote, state.uidvalidity, 0)
    folder = stored
    signature = f"{state.uidnext} {state.messages} {state.modseq}" if state.modseq else ""
    if signature and signature == folder.signature:
        return
    known = sync.mirror(lambda mirror: mirror.starred_by_uid(folder))
    present = connection.search("UNDELETED")
    flags = _Flags(
        () if folder.role == "sent" else connection.search(STARRED),
        connection.search_moved() if folder.role == "junk" else (),
    )
    if gone := known.keys() - present:
        sync.mirror(lambda mirror: mirror.drop(folder, gone))
    newly_starred = (uid for uid in flags.starred if uid in known and not known[uid])
    while uids := list(islice(newly_starred, _STARS_A_STEP)):
        sync.summary.labelled += sync.mirror(lambda mirror: mirror.star(folder, uids))
    if _fetch_all(sync, folder, sorted(present - known.keys()), flags) and signature:
        sync.mirror(lambda mirror: mirror.set_signature(folder, signature))


def _fetch_all(sync: SyncPass, folder: StoredFolder, uids: list[int], flags: _Flags) -> bool:
    """False if the server held some back, which the next pass must then ask for again."""
    summaries = sync.connection.summaries(uids)
    done, is_whole = 0, True
    for batch in batches(reversed(summaries), lambda each: each.size, _MESSAGES_A_FETCH):
        sync.progress(done, len(summaries))
        is_whole &= _fetch(sync, folder, batch, flags)
        sync.progress(done := done + len(batch), len(summaries))
    return is_whole


def _fetch(sync: SyncPass, folder: StoredFolder, batch: list[Summary], flags: _Flags) -> bool:
    url = f"{sync.connection.server.url}/{folder.name};UIDVALIDITY={folder.uidvalidity}/;UID="
    wanted = [each.uid for each in batch if each.size <= MAX_MESSAGE_BYTES]
    bodies = sync.connection.fetch(wanted) if wanted else {}
    mail = []
    for uid, size, arrived, seen in batch:
        if raw := bodies.get(uid):
            message = RawMessage(
                raw,
                f"{url}{uid}",
                folder.role,
                "ham" if uid in flags.starred else None,
                arrived=arrived,
                stamped=uid in flags.moved,
            )
            mail.append(Fetched(uid, message, seen))
        elif size > MAX_MESSAGE_BYTES or uid in bodies:
            reason = "an empty message" if uid in bodies else TOO_LARGE
            sync.summary.skipped.append(Skipped(f"{url}{uid}", reason))
            sync.mirror(partial(Mirror.pass_over, folder=folder, uid=uid))
        else:
            sync.summary.skipped.append(Skipped(f"{url}{uid}", "the server did not send it"))
    sync.run(lambda mirror: mirror.store(folder, mail, sync.summary))
    return bodies.keys() >= set(wanted)
