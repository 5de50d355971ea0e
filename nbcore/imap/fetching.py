"""Brings the library's record of an account up to date, without changing anything there."""

import time
from collections.abc import Sequence
from functools import partial

from nbcore.imap import downloading, listing
from nbcore.imap.connection import FolderState, is_refusal
from nbcore.imap.folders import RemoteFolder
from nbcore.imap.sync_pass import SyncPass
from nbcore.operations.mirror import Mirror, StoredFolder
from nbcore.results import Skipped

# Older mail is fetched for this long at a time. In between, new mail is filtered.
BACKLOG_SECONDS = 20.0
# Folders take turns, newest mail first. Junk's turn is longer, since it teaches the most.
_TURN, _JUNK_TURN = 250, 1000
# With no CONDSTORE, so many unchanged folders besides Inbox and Junk are searched for stars.
_FOLDERS_SEARCHED = 3
_STARS_A_STEP = 16


def read_folders(sync: SyncPass, folders: Sequence[RemoteFolder]) -> None:
    """Notice what has changed, and fetch the mail that is new since each folder was first seen."""
    known, names = sync.mirror(Mirror.folders), [folder.name for folder in folders]
    if not known:  # only what Junk holds now is taken as spam, however long the first sync lasts
        for folder in folders:
            if folder.role == "junk":
                _start(sync, folder, sync.connection.open(folder.name), is_spam=True)
    elif known.keys() - names:
        sync.mirror(lambda mirror: mirror.keep_only_folders(names))
    others = [folder for folder in folders if folder.role == "other"]
    first = _FOLDERS_SEARCHED * listing.turn(-(-len(others) // _FOLDERS_SEARCHED) or 1)
    for folder in folders:
        try:
            _read_folder(sync, folder, folder in others[first : first + _FOLDERS_SEARCHED])
        except Exception as error:
            # No move is safe without both the inbox and Junk.
            if not is_refusal(error) or folder.role in ("inbox", "junk"):
                raise
            sync.skip(Skipped(folder.name, f"cannot be opened: {error}"))


def fetch_backlog(sync: SyncPass) -> bool:
    """Fetch some of the older mail, and say whether there is more to fetch today."""
    deadline, folders = time.monotonic() + BACKLOG_SECONDS, sync.mirror(Mirror.folders)
    opened = None
    while waiting := [name for name, uids in sync.backlog.items() if uids and name in folders]:
        for name in sorted(waiting, key=lambda name: folders[name].role != "junk"):
            folder, uids = folders[name], sync.backlog[name]
            if not downloading.may_fetch_backlog(sync):
                return False
            # Opening a large folder is slow, and its UIDs cannot change while it is open.
            if name != opened and sync.connection.open(name).uidvalidity != folder.uidvalidity:
                del sync.backlog[name]
                return True
            opened = name
            size = _JUNK_TURN if folder.role == "junk" else _TURN
            uids[:], turn = uids[:-size], uids[-size:]
            downloading.download(sync, folder, turn, is_backlog=True)
        if time.monotonic() > deadline:
            return any(sync.backlog.values())
    return False


def _start(sync: SyncPass, folder: RemoteFolder, state: FolderState, is_spam: bool) -> StoredFolder:
    sync.backlog.pop(folder.name, None)
    facts = state.uidvalidity, state.uidnext, state.messages
    return sync.mirror(lambda mirror: mirror.start_folder(*folder, *facts, is_spam))


def _read_folder(sync: SyncPass, remote: RemoteFolder, is_its_turn: bool) -> None:
    connection, folder = sync.connection, sync.mirror(Mirror.folders).get(remote.name)
    if folder and remote.role in ("other", "sent") and not _wants_backlog(sync, folder):
        state = connection.status(remote.name)
        is_same = (state.signature, remote.role) == (folder.signature, folder.role)
        if is_same and (state.modseq or not is_its_turn):
            return
    state = connection.open(remote.name)
    if not folder or (folder.uidvalidity, folder.role) != (state.uidvalidity, remote.role):
        folder = _start(sync, remote, state, is_spam=False)
    if connection.hides_older_mail(state):
        sync.skip(Skipped(folder.name, f"the server shows only its newest {state.messages:,}"))
    whole = _wants_backlog(sync, folder)
    if whole or not state.modseq or state.signature != folder.signature:
        _compare(sync, folder, state, whole)


def _wants_backlog(sync: SyncPass, folder: StoredFolder) -> bool:
    is_unlisted = bool(folder.waiting) and folder.name not in sync.backlog
    return is_unlisted and downloading.may_fetch_backlog(sync)


def _compare(sync: SyncPass, folder: StoredFolder, state: FolderState, whole: bool) -> None:
    connection = sync.connection
    known = sync.mirror(lambda mirror: mirror.starred_by_uid(folder))
    present, is_whole = listing.list_present(connection, state, folder, sorted(known), whole)
    starred = (
        [] if folder.role == "sent" else listing.newly_starred(connection, state, folder, known)
    )
    if connection.fell_short:  # what it did not list may still be there
        sync.skip(Skipped(folder.name, "the server listed only some of its mail"))
    elif gone := known.keys() - present:
        sync.mirror(lambda mirror: mirror.drop(folder, gone))
    for start in range(0, len(starred), _STARS_A_STEP):
        some = starred[start : start + _STARS_A_STEP]
        sync.summary.labelled += sync.mirror(partial(Mirror.star, folder=folder, uids=some))
    unknown = sorted(present - known.keys())
    new = [uid for uid in unknown if uid >= folder.backlog_below]
    if is_whole:
        sync.backlog[folder.name] = unknown[: len(unknown) - len(new)]
    waiting = len(unknown) if is_whole else folder.waiting + len(new)
    signature = "" if connection.fell_short else state.signature
    if (waiting, signature) != (folder.waiting, folder.signature):
        sync.mirror(lambda mirror: mirror.set_listed(folder, signature, waiting))
    downloading.download(sync, folder, new, is_backlog=False)
