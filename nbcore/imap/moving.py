"""Makes moves so that, wherever the connection is cut, each message ends up in one folder.

The intent is committed first. An original is removed only once its copy is known to exist.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from nbcore.account_values import INTO_JUNK, AccountError
from nbcore.imap import planning
from nbcore.imap.connection import STARRED
from nbcore.imap.folders import INBOX, NO_JUNK
from nbcore.imap.planning import Step
from nbcore.imap.session import Session
from nbcore.store import accounts, deliveries, moves
from nbcore.store.accounts import StoredFolder
from nbcore.store.database import Database
from nbcore.store.moves import Move

if TYPE_CHECKING:
    from nbcore import Library

_AT_A_TIME = 200


def make_moves(session: Session, junk: str | None) -> bool:
    """Whether there was anything to do. Each batch is planned anew, so a late click counts."""
    was_busy = False
    while steps := session.call(lambda library: planning.next_steps(library, session.account)):
        source = steps[0].copy.folder
        target = junk if source == INBOX else INBOX
        if target is None:
            raise AccountError(NO_JUNK)
        steps = [step for step in steps if step.copy.folder == source]
        chosen = {step.copy.delivery for step in steps[:_AT_A_TIME]}
        _move(session, [step for step in steps if step.copy.delivery in chosen], source, target)
        was_busy = True
    return was_busy


def finish_interrupted(session: Session) -> None:
    """Clear up after a cut connection or a crash. Every folder must have been read."""
    folders = session.read(accounts.folders, session.account)
    for move in session.read(moves.intended, session.account):
        holders = session.read(deliveries.folders_holding, move.delivery)
        source = folders.get(move.source)
        if source and source.uidvalidity != move.uidvalidity:
            source = None  # the UID now means some other message, or none
        if move.target in holders:
            if source:
                _open(session, source)
                _remove(session, source, [move.uid])
            _record(session, source, [move])
        elif source and move.uid in session.read(deliveries.starred_by_uid, source.id):
            session.write(moves.abandon, [move.delivery])  # it never began
        elif source and move.source in holders:
            _record(session, source, [move])  # it went, and the user has brought it back
        else:
            session.write(_give_up, move)


def restore_spared(session: Session) -> None:
    for folder in session.read(accounts.folders, session.account).values():
        if uids := json.loads(folder.spared):
            if (
                session.connection.open(folder.name, writable=True).uidvalidity
                == folder.uidvalidity
            ):
                session.connection.set_deleted(uids, True)
            session.write(accounts.set_spared, folder.id, [])


def _move(session: Session, steps: Sequence[Step], source: str, target: str) -> None:
    connection = session.connection
    folder = session.read(accounts.folders, session.account)[source]
    _open(session, folder)
    # The user may have moved, deleted or answered one since its folder was read.
    asked = ",".join(str(step.copy.uid) for step in steps)
    present = connection.search(f"UID {asked} UNDELETED")
    if source == INBOX:
        was_starred = session.read(deliveries.starred_by_uid, folder.id)
        starred = connection.search(f"UID {asked} {STARRED}")
        present -= {uid for uid in starred if not was_starred.get(uid)}
    if stale := {step.copy.uid for step in steps} - present:
        session.write(deliveries.drop_copies, folder.id, stale)
    steps = [step for step in steps if step.copy.uid in present]
    if not steps:
        return
    batch = [
        Move(copy.delivery, source, target, folder.uidvalidity, copy.uid, reason, copy.approved)
        for copy, reason in steps
    ]
    uids = [move.uid for move in batch]
    if source == INBOX:
        session.call(partial(_note_own, steps))
    session.write(moves.intend, session.account, batch)
    marked = [move.uid for move in batch if move.reason != "label"]
    connection.set_moved_keyword(marked, present=source == INBOX)
    if connection.offers("MOVE"):
        connection.move(uids, target)
    else:
        connection.copy(uids, target)
        _remove(session, folder, uids)
    _record(session, folder, batch)


def _open(session: Session, folder: StoredFolder) -> None:
    if session.connection.open(folder.name, writable=True).uidvalidity != folder.uidvalidity:
        raise AccountError(f"The server renumbered {folder.name}. It will be read again.")


def _remove(session: Session, folder: StoredFolder, uids: Sequence[int]) -> None:
    """Expunge these originals, and nothing else."""
    connection = session.connection
    connection.set_deleted(uids, True)
    if connection.offers("UIDPLUS"):
        connection.expunge(uids)
        return
    # EXPUNGE takes all deleted mail, so other programs' is unflagged meanwhile (RFC 4315, 2.1).
    spared: set[int] = set()
    while others := connection.search("DELETED") - set(uids):
        if others <= spared:
            raise AccountError("The server cannot move mail without purging other deleted mail.")
        spared |= others
        session.write(accounts.set_spared, folder.id, sorted(spared))
        connection.set_deleted(sorted(others), False)
    connection.expunge_all_deleted()
    restore_spared(session)


def _record(session: Session, source: StoredFolder | None, batch: Sequence[Move]) -> None:
    into_junk = batch[0].reason in INTO_JUNK
    ids = [move.delivery for move in batch]

    def record(db: Database) -> None:
        if source:
            deliveries.drop_copies(db, source.id, [move.uid for move in batch])
        deliveries.put_in(db, "junk" if into_junk else "inbox", ids)
        moves.rescue_deliveries(db, [move.delivery for move in batch if move.reason == "ham"])
        moves.finish(db, ids)

    session.write(record)
    if into_junk:
        session.summary.moved += len(batch)
    else:
        session.summary.returned += len(batch)


def _give_up(db: Database, move: Move) -> None:
    """There is no telling who moved it, so it gives no label and is left where it is."""
    moves.abandon(db, [move.delivery])
    moves.rescue_deliveries(db, [move.delivery])
    deliveries.put_in(db, None, [move.delivery])


def _note_own(steps: Sequence[Step], library: Library) -> None:
    library.note_own_verdict(step.copy.message for step in steps)
