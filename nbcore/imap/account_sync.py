"""One pass over an IMAP account."""

from contextlib import closing, suppress
from pathlib import Path

import filelock

from nbcore.account_values import AccountError, OvertakenError, Server, SyncSummary
from nbcore.imap import fetching, moving
from nbcore.imap.connection import Connection
from nbcore.imap.folders import RemoteFolder, junk_among
from nbcore.imap.signin import plain_errors
from nbcore.imap.sync_pass import Call, SyncPass
from nbcore.operations.accounts import require_complete
from nbcore.operations.mirror import Mirror
from nbcore.results import Progress, no_progress

_WAIT_FOR_OTHER_PROCESS_SECONDS = 20
_FRESH_STARTS = 3


def list_folders(server: Server, password: str) -> list[RemoteFolder]:
    """Sign in, and name the folders that can be read. An AccountError says what is wrong."""
    require_complete(server)
    with Connection(server, password) as connection, plain_errors(server):
        return connection.folders()[0]


def sync(
    account: int, connection: Connection, call: Call, progress: Progress = no_progress
) -> SyncSummary:
    """Fetch what is new, learn from the user's moves, then make Hamlight's own."""
    # Two processes at once would each take the other's moves for interrupted ones.
    path = call(lambda library: library.path)
    lock = filelock.FileLock(Path(f"{path.resolve()}-sync-{account}"), mode=0o600)
    try:
        held = lock.acquire(_WAIT_FOR_OTHER_PROCESS_SECONDS)
    except filelock.Timeout:
        raise AccountError("Another Hamlight is syncing this account.") from None
    with held, plain_errors(connection.server):
        listed, unreadable = connection.folders()
        summary = SyncSummary(skipped=unreadable)
        for _ in range(_FRESH_STARTS):
            with suppress(OvertakenError):
                return _make_pass(SyncPass(account, connection, call, progress, summary), listed)
        return _make_pass(SyncPass(account, connection, call, progress, summary), listed)


def _make_pass(current: SyncPass, listed: list[RemoteFolder]) -> SyncSummary:
    with closing(current.queue):
        while _filter_and_fetch(current, listed):
            pass
    current.summary.waiting = current.waiting()
    return current.summary


def _filter_and_fetch(current: SyncPass, listed: list[RemoteFolder]) -> bool:
    """Deal with the new mail and some of the older, and say whether there is more of that."""
    skipped = current.mirror(Mirror.skipped_folders)
    folders = [
        each for each in listed if each.role in ("inbox", "junk") or each.name not in skipped
    ]
    fetching.read_folders(current, folders)
    moving.finish_interrupted(current)
    _follow(current)
    has_more = fetching.fetch_backlog(current)
    _follow(current)
    current.mirror(Mirror.set_synced)
    if moving.make_moves(current, junk_among(folders)):
        fetching.read_folders(current, folders)
        _follow(current)
    current.call(lambda library: library.accounts.note_attempt(current.account, None))
    return has_more


def _follow(current: SyncPass) -> None:
    while (labels := current.mirror(Mirror.follow_some)) is not None:
        current.summary.labelled += labels
    current.run(Mirror.finish_learning)
