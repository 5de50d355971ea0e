"""The library's record of an account's folders and of Hamlight's moves. A call is a transaction."""

import json
import re
import time
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from nbcore.account_values import INTO_JUNK, Account, SyncSummary
from nbcore.operations import labelling, move_planning, receiving, user_moves
from nbcore.operations.batch_writer import Arrival, Tally
from nbcore.operations.claims import STARRED, claim_of
from nbcore.operations.core import Core
from nbcore.operations.move_planning import PlannedMove
from nbcore.results import Change
from nbcore.sources import RawMessage, Role
from nbcore.steps import Steps
from nbcore.store import accounts, deliveries, identities, locations, messages, moves
from nbcore.store.accounts import StoredFolder
from nbcore.store.messages import MessageFlag
from nbcore.store.moves import Move

__all__ = ["Fetched", "Mirror", "Move", "PlannedMove", "StoredFolder"]

_RECEIVED = re.compile(rb"^Received:.*(?:\n[ \t].*)*", re.IGNORECASE | re.MULTILINE)
_HEADERS_END = re.compile(rb"\n\r?\n|\Z")


class Fetched(NamedTuple):
    uid: int
    message: RawMessage
    seen: bool


class Mirror:
    def __init__(self, core: Core, account: Account) -> None:
        self._core = core
        self._db = core.db
        self._account = account
        self._id = account.id

    # What the server holds

    def folders(self) -> dict[str, StoredFolder]:
        return accounts.folders(self._db, self._id)

    def keep_only_folders(self, names: Sequence[str]) -> None:
        with self._core.change(Change.SOURCES):
            accounts.keep_only_folders(self._db, self._id, names)

    def start_folder(self, name: str, role: Role, uidvalidity: int, uidnext: int) -> StoredFolder:
        """Forget what was known of it. In Junk, the mail below `uidnext` is taken as spam."""
        with self._core.change(Change.SOURCES):
            return accounts.add_folder(self._db, self._id, name, role, uidvalidity, uidnext)

    def starred_by_uid(self, folder: StoredFolder) -> dict[int, bool]:
        """Every copy that the folder is known to hold."""
        return deliveries.starred_by_uid(self._db, folder.id)

    def drop(self, folder: StoredFolder, uids: Iterable[int]) -> None:
        with self._core.change(Change.SOURCES):
            deliveries.drop_copies(self._db, folder.id, uids)

    def pass_over(self, folder: StoredFolder, uid: int) -> None:
        """So that a message which cannot be taken is not asked for again."""
        with self._core.change():
            deliveries.add_copy(self._db, folder.id, uid, None, 0, False, False)

    def star(self, folder: StoredFolder, uids: Iterable[int]) -> int:
        """Count the labels given."""
        with self._core.change():
            starred = deliveries.star(self._db, folder.id, uids)
            id = locations.folder_id(self._db, user_moves.folder_record(self._account, folder.name))
            return labelling.observe(self._core, {(message, id): STARRED for message in starred})

    def store(
        self, folder: StoredFolder, mail: Sequence[Fetched], summary: SyncSummary
    ) -> Steps[None]:
        record, tally = user_moves.folder_record(self._account, folder.name), Tally()
        by_source = {each.message.source: each for each in mail}

        def stored(arrivals: Sequence[Arrival], placed: Sequence[tuple[int, int]]) -> None:
            for arrival, (id, _) in zip(arrivals, placed, strict=True):
                uid, message, seen = by_source[arrival.message.source]
                route, starred = _route(message.raw), bool(message.flag)
                deliveries.add_copy(self._db, folder.id, uid, id or None, route, starred, seen)

        arrivals = (
            Arrival(message, record, claim_of(message, "auto", uid < folder.first_uidnext))
            for uid, message, _ in mail
        )
        yield from receiving.receive(self._core, map(receiving.identified, arrivals), tally, stored)
        summary.arrived += tally.added
        summary.skipped += tally.summary.skipped

    def set_signature(self, folder: StoredFolder, signature: str) -> None:
        with self._core.change(durable=False):
            accounts.set_signature(self._db, folder.id, signature)

    def follow_some(self) -> int | None:
        return user_moves.follow_some(self._core, self._account)

    def finish_learning(self) -> Steps[None]:
        return receiving.finish(self._core)

    def set_synced(self) -> None:
        with self._core.change(Change.SOURCES, durable=False):
            accounts.set_synced(self._db, self._id, int(time.time()))

    # Hamlight's own moves

    def next_moves(self) -> list[PlannedMove]:
        return move_planning.next_moves(self._core, self._id)

    def intend(self, batch: Sequence[Move]) -> None:
        with self._core.change():
            moves.intend(self._db, self._id, batch)
            into_junk = self._messages([move for move in batch if move.reason in INTO_JUNK])
            messages.add_flags(self._db, [(id, MessageFlag.OWN_VERDICT) for id in into_junk])

    def intended(self) -> Mapping[Move, Collection[str]]:
        """Each move that was begun and not finished, with the folders that hold its message."""
        begun = moves.intended(self._db, self._id)
        return {move: deliveries.folders_holding(self._db, move.delivery) for move in begun}

    def record(self, source: StoredFolder | None, batch: Sequence[Move]) -> None:
        db, ids = self._db, [move.delivery for move in batch]
        with self._core.change(Change.SOURCES):
            if source:
                deliveries.drop_copies(db, source.id, [move.uid for move in batch])
            deliveries.put_in(db, "junk" if batch[0].reason in INTO_JUNK else "inbox", ids)
            identities.add_rescued(db, self._messages([m for m in batch if m.reason == "ham"]))
            moves.finish(db, ids)

    def abandon(self, move: Move) -> None:
        """It never began."""
        with self._core.change():
            moves.abandon(self._db, [move.delivery])

    def give_up(self, move: Move) -> None:
        """There is no telling who moved it, so it gives no label and is left where it is."""
        with self._core.change(Change.SOURCES):
            moves.abandon(self._db, [move.delivery])
            identities.add_rescued(self._db, self._messages([move]))
            deliveries.put_in(self._db, None, [move.delivery])

    def spared(self) -> dict[StoredFolder, list[int]]:
        """The UIDs whose Deleted flag must be put back."""
        folders = self.folders().values()
        return {folder: uids for folder in folders if (uids := json.loads(folder.spared))}

    def set_spared(self, folder: StoredFolder, uids: Sequence[int]) -> None:
        with self._core.change():
            accounts.set_spared(self._db, folder.id, uids)

    def _messages(self, batch: Sequence[Move]) -> list[int]:
        return deliveries.messages_of(self._db, [move.delivery for move in batch])


def _route(raw: bytes) -> int:
    """The same wherever a message is moved, and different each time that it is sent."""
    end = next(_HEADERS_END.finditer(raw)).start()
    return zlib.crc32(b"".join(b"".join(_RECEIVED.findall(raw, 0, end)).split()))
