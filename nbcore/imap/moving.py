"""Makes moves so that, wherever the connection is cut, each message ends up in one folder.

The intent is committed first. An original is removed only once its copy is known to exist.
"""

from collections.abc import Collection, Sequence
from functools import partial

from nbcore.account_values import INTO_JUNK, AccountError
from nbcore.imap.connection import STARRED
from nbcore.imap.folders import INBOX, NO_JUNK
from nbcore.imap.sync_pass import SyncPass
from nbcore.operations.mirror import Mirror, Move, PlannedMove, StoredFolder

_AT_A_TIME = 200


def make_moves(sync: SyncPass, junk: str | None) -> bool:
    """Whether there was anything to do. Each batch is planned anew, so a late click counts."""
    was_busy = False
    while planned := sync.mirror(Mirror.next_moves):
        source = planned[0].copy.folder
        target = junk if source == INBOX else INBOX
        if target is None:
            raise AccountError(NO_JUNK)
        planned = [each for each in planned if each.copy.folder == source]
        chosen = {each.copy.delivery for each in planned[:_AT_A_TIME]}
        _move(sync, [each for each in planned if each.copy.delivery in chosen], source, target)
        was_busy = True
    return was_busy


def finish_interrupted(sync: SyncPass) -> None:
    """Clear up after a cut connection or a crash. Every folder must have been read."""
    folders = sync.mirror(Mirror.folders)
    for move, holders in sync.mirror(Mirror.intended).items():
        source = folders.get(move.source)
        # After a renumbering, the UID means some other message, or none.
        _finish(
            sync,
            move,
            source if source and source.uidvalidity == move.uidvalidity else None,
            holders,
        )


def restore_spared(sync: SyncPass) -> None:
    for folder, uids in sync.mirror(Mirror.spared).items():
        if sync.connection.open(folder.name, writable=True).uidvalidity == folder.uidvalidity:
            sync.connection.set_deleted(uids, True)
        sync.mirror(partial(Mirror.set_spared, folder=folder, uids=[]))


def _finish(
    sync: SyncPass, move: Move, source: StoredFolder | None, holders: Collection[str]
) -> None:
    if move.target in holders:
        if source:
            _open(sync, source)
            _remove(sync, source, [move.uid])
        _record(sync, source, [move])
    elif source and move.uid in sync.mirror(lambda mirror: mirror.starred_by_uid(source)):
        sync.mirror(lambda mirror: mirror.abandon(move))
    elif source and move.source in holders:
        _record(sync, source, [move])  # it went, and the user has brought it back
    else:
        sync.mirror(lambda mirror: mirror.give_up(move))


def _move(sync: SyncPass, planned: Sequence[PlannedMove], source: str, target: str) -> None:
    connection = sync.connection
    folder = sync.mirror(Mirror.folders)[source]
    _open(sync, folder)
    # The user may have moved, deleted or answered one since its folder was read.
    asked = ",".join(str(each.copy.uid) for each in planned)
    present = connection.search(f"UID {asked} UNDELETED")
    if source == INBOX:
        was_starred = sync.mirror(lambda mirror: mirror.starred_by_uid(folder))
        starred = connection.search(f"UID {asked} {STARRED}")
        present -= {uid for uid in starred if not was_starred.get(uid)}
    if stale := {each.copy.uid for each in planned} - present:
        sync.mirror(lambda mirror: mirror.drop(folder, stale))
    batch = [
        Move(copy.delivery, source, target, folder.uidvalidity, copy.uid, reason, copy.approved)
        for copy, reason in planned
        if copy.uid in present
    ]
    if not batch:
        return
    uids = [move.uid for move in batch]
    sync.mirror(lambda mirror: mirror.intend(batch))
    marked = [move.uid for move in batch if move.reason != "label"]
    connection.set_moved_keyword(marked, present=source == INBOX)
    if connection.offers("MOVE"):
        connection.move(uids, target)
    else:
        connection.copy(uids, target)
        _remove(sync, folder, uids)
    _record(sync, folder, batch)


def _open(sync: SyncPass, folder: StoredFolder) -> None:
    if sync.connection.open(folder.name, writable=True).uidvalidity != folder.uidvalidity:
        raise AccountError(f"The server renumbered {folder.name}. It will be read again.")


def _remove(sync: SyncPass, folder: StoredFolder, uids: Sequence[int]) -> None:
    """Expunge these originals, and nothing else."""
    connection = sync.connection
    connection.set_deleted(uids, True)
    if connection.offers("UIDPLUS"):
        connection.expunge(uids)
        return
    # EXPUNGE takes all deleted mail, so other programs' is unflagged meanwhile (RFC 4315, 2.1).
    spared: set[int] = set()
    while others := connection.search("DELETED") - set(uids):
        if others <= spared:
            raise AccountError("The server cannot move mail without purging other deleted mail.")
        spared.update(others)
        sync.mirror(lambda mirror: mirror.set_spared(folder, sorted(spared)))
        connection.set_deleted(sorted(others), False)
    connection.expunge_all_deleted()
    restore_spared(sync)


def _record(sync: SyncPass, source: StoredFolder | None, batch: Sequence[Move]) -> None:
    sync.mirror(lambda mirror: mirror.record(source, batch))
    if batch[0].reason in INTO_JUNK:
        sync.summary.moved += len(batch)
    else:
        sync.summary.returned += len(batch)
