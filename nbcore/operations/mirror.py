"""The library's record of an account's folders and of Hamlight's moves. A call is a transaction."""

import re
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from nbcore.account_values import INTO_JUNK, Account, AccountError, OvertakenError, SyncSummary
from nbcore.operations import labelling, move_planning, receiving, user_moves
from nbcore.operations.batch_writer import Arrival, Tally
from nbcore.operations.claims import STARRED, claim_of
from nbcore.operations.core import Core
from nbcore.operations.move_planning import PlannedMove
from nbcore.results import Change, ImportLabel
from nbcore.sources import RawMessage, Role
from nbcore.steps import Steps
from nbcore.store import accounts, deliveries, identities, locations, messages, moves
from nbcore.store.accounts import StoredFolder
from nbcore.store.deliveries import Delivery
from nbcore.store.messages import MessageFlag
from nbcore.store.moves import Move
from nbcore.store.packing import unpack

__all__ = [
    "Fetched",
    "Mirror",
    "Move",
    "PlannedMove",
    "StoredFolder",
    "header_checksum",
    "route_of",
]

_RECEIVED = re.compile(rb"^Received:.*(?:\n[ \t].*)*", re.IGNORECASE | re.MULTILINE)
_HEADERS_END = re.compile(rb"\n\r?\n|\Z")


class Fetched(NamedTuple):
    message: RawMessage
    route: int
    header_checksum: int
    uid: int = 0
    fingerprint: str = ""
    seen: bool = False
    moved: bool = False  # it bears the keyword of Hamlight's moves


class Mirror:
    def __init__(self, core: Core, account: Account) -> None:
        self._core = core
        self._db = core.db
        self._account = account
        self._id = account.id

    # What the server holds

    def folders(self) -> dict[str, StoredFolder]:
        return accounts.folders(self._db, self._id)

    def folder(self, name: str) -> StoredFolder:
        """One that the pass has started."""
        if found := self.folders().get(name):
            return found
        raise OvertakenError

    def keep_only_folders(self, names: Sequence[str]) -> None:
        with self._core.change(Change.SOURCES):
            user_moves.forget_folders(self._db, self._id, self.folders().keys() - names)

    def skipped_folders(self) -> set[str]:
        choices = accounts.choices(self._db, self._id)
        return {name for name, choice in choices.items() if choice == "skip"}

    def start_folder(
        self, name: str, role: Role, uidvalidity: int, uidnext: int, size: int, is_spam: bool
    ) -> StoredFolder:
        """Forget what was known of it. With `is_spam`, the mail in it now is taken as spam."""
        folder = StoredFolder(0, name, role, uidvalidity, uidnext * is_spam, "", uidnext, size)
        with accounts.unless_overtaken(), self._core.change(Change.SOURCES):
            user_moves.forget_folders(self._db, self._id, [name])
            return accounts.add_folder(self._db, self._id, folder)

    def starred_by_uid(
        self, folder: StoredFolder, uids: Iterable[int] | None = None
    ) -> dict[int, bool]:
        """These, or all, of the copies that the folder is known to hold."""
        return deliveries.starred_by_uid(self._db, folder.id, uids)

    def messages_by_uid(self, folder: StoredFolder, uids: Iterable[int]) -> dict[int, int]:
        return deliveries.messages_by_uid(self._db, folder.id, uids)

    def downloaded_today(self) -> int:
        return accounts.downloaded_today(self._db, self._id)

    def recall(self, folder: StoredFolder, fingerprints: Mapping[int, str]) -> dict[int, Fetched]:
        """The library's copy of the message that each UID probably is."""
        db, found = self._db, {}
        with self._core.state.snapshot():
            for uid, fingerprint in fingerprints.items():
                if known := deliveries.recall(db, self._id, folder.id, fingerprint):
                    ((_, packed),) = messages.packed_bodies(db, [known.message])
                    flags = messages.records(db, [known.message])[known.message].flags
                    message = RawMessage(unpack(packed), "", stub=bool(flags & MessageFlag.STUB))
                    found[uid] = Fetched(message, known.route, known.header_checksum)
        return found

    def drop(self, folder: StoredFolder, uids: Iterable[int]) -> None:
        with self._core.change(Change.SOURCES):
            deliveries.drop_copies(self._db, folder.id, uids)

    def pass_over(self, folder: StoredFolder, uid: int) -> None:
        """So that a message which cannot be taken is not asked for again."""
        with accounts.unless_overtaken(), self._core.change():
            deliveries.add_copy(self._db, folder.id, uid, None, False, False)
            accounts.count_fetched(self._db, folder.id, 1)

    def star(self, folder: StoredFolder, uids: Iterable[int]) -> int:
        """Count the labels given."""
        with accounts.unless_overtaken(), self._core.change():
            starred = deliveries.star(self._db, folder.id, uids)
            id = locations.folder_id(self._db, user_moves.folder_record(self._account, folder.name))
            return labelling.observe(self._core, {(message, id): STARRED for message in starred})

    def store(
        self,
        folder: StoredFolder,
        mail: Sequence[Fetched],
        downloaded: int,
        summary: SyncSummary,
        older: ImportLabel | None = None,
        queue: receiving.Queue | None = None,
    ) -> Steps[None]:
        """Where UIDs do not tell age, `older` says that this is older mail, and how to label it."""
        record, tally = user_moves.folder_record(self._account, folder.name), Tally()
        by_source = {each.message.source: each for each in mail}
        is_ham = (
            folder.role == "other"
            and accounts.choices(self._db, self._id).get(folder.name) == "ham"
        )

        def arrival(each: Fetched) -> Arrival:
            chosen: ImportLabel = older or ("ham" if is_ham else "auto")
            label: ImportLabel = "auto" if each.message.flag else chosen
            claim = claim_of(each.message, label, each.uid < folder.first_uidnext)
            return receiving.identified(Arrival(each.message, record, claim))

        def stored(arrivals: Sequence[Arrival], placed: Sequence[tuple[int, int]]) -> None:
            fetched = [by_source[each.message.source] for each in arrivals]
            self._add_copies(folder, fetched, [id for id, _ in placed], bool(older))

        with self._core.change(durable=False):
            accounts.add_downloaded(self._db, self._id, downloaded)
        with accounts.unless_overtaken():
            yield from receiving.receive(self._core, map(arrival, mail), tally, stored, queue=queue)
        summary.arrived += tally.added
        summary.skipped += tally.summary.skipped

    def _add_copies(
        self, folder: StoredFolder, mail: list[Fetched], ids: list[int], are_old: bool
    ) -> None:
        db, is_inbox = self._db, folder.role == "inbox"
        old = [is_inbox and (are_old or each.uid < folder.backlog_below) for each in mail]
        new = {id for id, is_old in zip(ids, old, strict=True) if is_inbox and not is_old}
        verdicts = {row.id: row.verdict for row in self._core.scorer.rows(new, read_text=str)}
        is_moving = accounts.get(db, self._id).moving != "off"
        for each, id, is_old in zip(mail, ids, old, strict=True):
            delivery = None
            if id:
                verdict, approved = (None, -is_moving) if is_old else (verdicts.get(id), 0)
                facts = each.route, each.fingerprint, each.header_checksum, verdict, approved
                delivery = deliveries.put(db, self._id, Delivery(id, *facts))
                if is_inbox:
                    user_moves.found_in_inbox(db, delivery, is_old, each.moved)
            deliveries.add_copy(
                db, folder.id, each.uid, delivery, bool(each.message.flag), each.seen
            )
        accounts.count_fetched(db, folder.id, len(mail))
        self._core.state.invalidate(Change.SOURCES)

    def set_listed(self, folder: StoredFolder, signature: str, waiting: int) -> None:
        with self._core.change(durable=False):
            accounts.set_listed(self._db, folder.id, signature, waiting)

    def follow_some(self) -> int | None:
        return user_moves.follow_some(self._core, self._account)

    def keep_out_of_junk(self, ids: Iterable[int]) -> None:
        with self._core.change(Change.SOURCES):
            identities.add_rescued(self._db, ids)

    def note_dragged(self, source: StoredFolder, uids: Collection[int], into_junk: bool) -> None:
        """The move has been learned as a click. Following it too would outlast an undo."""
        db, left = self._db, "inbox" if into_junk else "junk"
        with self._core.change(Change.SOURCES):
            moved = set(deliveries.messages_by_uid(db, source.id, uids).values())
            deliveries.drop_copies(db, source.id, uids)  # which unsettles their deliveries
            unsettled = deliveries.unsettled(db, self._id, limit=-1)
            ids = [
                each.id for each in unsettled if each.message in moved and left not in each.folders
            ]
            deliveries.forget_twins_sides(db, ids)
            deliveries.put_in(db, "junk" if into_junk else "inbox", ids)

    def finish_learning(self) -> Steps[None]:
        return receiving.finish(self._core)

    def set_synced(self) -> None:
        with self._core.change(Change.SOURCES, durable=False):
            accounts.set_synced(self._db, self._id)

    # Hamlight's own moves

    def next_moves(self, among: Sequence[int] | None = None) -> list[PlannedMove]:
        return move_planning.next_moves(self._core, self._id, among)

    def spam_in_inbox(self, among: Sequence[int]) -> set[int]:
        """Those of these messages that would go to Junk if moving were on."""
        with self._core.state.snapshot():
            planned = move_planning.wanted(self._core, self._id, True, among)
        return {each.copy.message for each in planned if each.reason in INTO_JUNK}

    def note_marked(self, ids: Iterable[int]) -> None:
        """Hamlight is about to mark these as junk, which must never come back as a label."""
        with self._core.change():
            messages.add_flags(self._db, [(id, MessageFlag.OWN_VERDICT) for id in ids])

    def intend(self, batch: Sequence[Move]) -> None:
        ids = [move.delivery for move in batch]
        with accounts.unless_overtaken(), self._core.change():
            if deliveries.any_moved_by_twin(self._db, ids, batch[0].reason in INTO_JUNK):
                raise AccountError("Another account has just moved this mail.")
            deliveries.forget_twins_sides(self._db, ids)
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

    def _messages(self, batch: Sequence[Move]) -> list[int]:
        return deliveries.messages_of(self._db, [move.delivery for move in batch])


def header_checksum(raw: bytes) -> int:
    return zlib.crc32(_header(raw).rstrip())


def route_of(raw: bytes) -> int:
    """The same wherever a message is moved, and different each time that it is sent."""
    return zlib.crc32(b"".join(b"".join(_RECEIVED.findall(_header(raw))).split()))


def _header(raw: bytes) -> bytes:
    return raw[: next(_HEADERS_END.finditer(raw)).start()]
