"""Makes moves so that, wherever the connection is cut, each message ends up in one folder.

The intent is committed first. An original is removed only once its copy is known to exist, and
nothing else is ever expunged.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import groupby

from nbcore.account_values import INTO_JUNK, AccountError, CannotMoveError
from nbcore.imap.connection import STARRED
from nbcore.imap.folders import INBOX, NO_JUNK
from nbcore.imap.sync_pass import SyncPass
from nbcore.operations.mirror import Mirror, Move, PlannedMove, StoredFolder

_AT_A_TIME = 200
_NO_SAFE_MOVE = (
    "This server has neither MOVE nor UIDPLUS, so moving a message could erase others that your"
    " mail program has marked as deleted. Hamlight moves nothing here."
)


def make_moves(sync: SyncPass, junk: str | None) -> bool:
    """Whether there was anything to do. Each batch is planned again, so a late click counts."""
    ids = list(dict.fromkeys(each.copy.message for each in sync.mirror(Mirror.next_moves)))
    if ids and not (sync.connection.offers("MOVE") or sync.connection.offers("UIDPLUS")):
        raise CannotMoveError(_NO_SAFE_MOVE)
    for start in range(0, len(ids), _AT_A_TIME):
        planned = sync.mirror(partial(Mirror.next_moves, among=ids[start : start + _AT_A_TIME]))
        for source, some in groupby(planned, lambda each: each.copy.folder):
            target = junk if source == INBOX else INBOX
            if target is None:
                raise CannotMoveError(NO_JUNK)
            _move(sync, list(some), source, target)
    return bool(ids)


def finish_interrupted(sync: SyncPass) -> None:
    """Clear up after a cut connection or a crash. Every folder must have been read."""
    folders = sync.mirror(Mirror.folders)
    for move, holders in sync.mirror(Mirror.intended).items():
        source = folders.get(move.source)
        # After a renumbering, the UID means some other message, or none.
        is_valid = source and source.uidvalidity == move.uidvalidity
        _finish(sync, move, source if is_valid else None, holders)


def _finish(
    sync: SyncPass, move: Move, source: StoredFolder | None, holders: Collection[str]
) -> None:
    if move.target in holders:
        if source:
            _open(sync, source)
            sync.connection.remove([move.uid])
        _record(sync, source, [move])
    elif source and sync.mirror(lambda mirror: mirror.starred_by_uid(source, [move.uid])):
        sync.mirror(lambda mirror: mirror.abandon(move))
    elif source and move.source in holders:
        _record(sync, source, [move])  # it went, and the user has brought it back
    else:
        sync.mirror(lambda mirror: mirror.give_up(move))


def _move(sync: SyncPass, planned: Sequence[PlannedMove], source: str, target: str) -> None:
    connection = sync.connection
    folder = sync.mirror(lambda mirror: mirror.folder(source))
    _open(sync, folder)
    # The user may have moved, deleted or answered one since its folder was read.
    asked = [each.copy.uid for each in planned]
    scope = f"UID {','.join(map(str, asked))}"
    present = connection.search(f"{scope} UNDELETED")
    if source == INBOX:
        was_starred = sync.mirror(lambda mirror: mirror.starred_by_uid(folder, asked))
        present -= {
            uid for uid in connection.search(f"{scope} {STARRED}") if not was_starred.get(uid)
        }
    batch = [
        Move(copy.delivery, source, target, folder.uidvalidity, copy.uid, why, copy.approved, rule)
        for copy, why, rule in planned
        if copy.uid in present
    ]
    if not batch:
        return
    uids = [move.uid for move in batch]
    sync.mirror(lambda mirror: mirror.intend(batch))
    marked = [move.uid for move in batch if move.reason != "label"]
    connection.set_moved_keyword(marked, present=source == INBOX)
    connection.move(uids, target)
    _record(sync, folder, batch)


def _open(sync: SyncPass, folder: StoredFolder) -> None:
    if sync.connection.open(folder.name, writable=True).uidvalidity != folder.uidvalidity:
        raise AccountError(f"The server renumbered {folder.name}. It will be read again.")


def _record(sync: SyncPass, source: StoredFolder | None, batch: Sequence[Move]) -> None:
    sync.mirror(lambda mirror: mirror.record(source, batch))
    if batch[0].reason in INTO_JUNK:
        sync.summary.moved += len(batch)
    else:
        sync.summary.returned += len(batch)
