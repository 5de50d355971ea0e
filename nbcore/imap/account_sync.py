"""One pass over an IMAP account, and Test Connection."""

import time
from pathlib import Path

import filelock

from nbcore.account_values import AccountError, Server, SyncSummary
from nbcore.imap import fetching, following, moving
from nbcore.imap.accounts import require_complete
from nbcore.imap.connection import Connection
from nbcore.imap.folders import RemoteFolder
from nbcore.imap.session import Call, Session
from nbcore.imap.signin import plain_errors
from nbcore.results import Progress, no_progress
from nbcore.store import accounts

_WAIT_FOR_OTHER_PROCESS_SECONDS = 20


def find_junk(server: Server, password: str) -> str | None:
    """Sign in, and name the Junk folder. An AccountError says what is wrong."""
    require_complete(server)
    with Connection(server, password) as connection, plain_errors(server):
        return _junk_among(connection.folders())


def sync(
    account: int, connection: Connection, call: Call, progress: Progress = no_progress
) -> SyncSummary:
    """Fetch what is new, learn from the user's moves, then make Hamlight's own."""
    session = Session(account, connection, call, progress)
    # Two processes at once would each take the other's moves for interrupted ones.
    path = call(lambda library: library.path)
    lock = filelock.FileLock(Path(f"{path.resolve()}-sync-{account}"), mode=0o600)
    try:
        held = lock.acquire(_WAIT_FOR_OTHER_PROCESS_SECONDS)
    except filelock.Timeout:
        raise AccountError("Another Hamlight is syncing this account.") from None
    with held, plain_errors(connection.server):
        folders = connection.folders()
        moving.restore_spared(session)
        fetching.read_folders(session, folders)
        moving.finish_interrupted(session)
        _follow(session)
        if moving.make_moves(session, _junk_among(folders)):
            fetching.read_folders(session, folders)
            _follow(session)
        session.write(accounts.set_synced, account, int(time.time()))
    return session.summary


def _follow(session: Session) -> None:
    while (
        labels := session.call(lambda library: following.follow_some(library, session.account))
    ) is not None:
        session.summary.labelled += labels


def _junk_among(folders: list[RemoteFolder]) -> str | None:
    return next((folder.name for folder in folders if folder.role == "junk"), None)
