"""Stores a batch of arrivals: each message once, with its locations and the label that it earns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nbcore.features.sender import named_recipients
from nbcore.operations.claims import IN_JUNK, NO_CLAIM, Claim, allowed, resolve
from nbcore.operations.core import Core
from nbcore.operations.deduplicator import PARTIAL, Deduplicator
from nbcore.operations.labelling import with_claim
from nbcore.operations.removing import release
from nbcore.parsing.batch import ParsedBatch
from nbcore.results import Change, ImportSummary, Skipped
from nbcore.sources import RawMessage
from nbcore.state.labels import LabelState
from nbcore.store import identities, journal, locations, messages, parsed, rules, search, senders
from nbcore.store.locations import FolderRecord, LocationRecord
from nbcore.store.messages import MessageFlag, MessageRecord
from nbcore.training.solver import FEW_LABELS

_OUTGOING, _OWN_VERDICT = MessageFlag.OUTGOING.value, MessageFlag.OWN_VERDICT.value
_STUB, _STALE_JUNK = MessageFlag.STUB.value, MessageFlag.STALE_JUNK.value
# What one copy shows of a message holds for all its copies.
_LASTING = _OUTGOING | _OWN_VERDICT | _STALE_JUNK | MessageFlag.DELETED.value
_LASTING |= sum(messages.CONFIRMED.values())


class Arrival(NamedTuple):
    """A raw message, and what is known of it from where it was found."""

    message: RawMessage
    folder: FolderRecord
    claim: Claim = NO_CLAIM
    is_later: bool = False  # it was seen to arrive, so its claim is newer than any before
    identity: bytes = b""  # if that has been worked out

    @property
    def flags(self) -> int:
        message = self.message
        return (
            PARTIAL * (message.partial or message.stub)
            | _STUB * message.stub
            | _OUTGOING * (message.role in ("sent", "drafts"))
            | _OWN_VERDICT * message.stamped
            | _STALE_JUNK * (message.doubtful and message.role == "junk" and self.claim == IN_JUNK)
        )


class _Taken(NamedTuple):
    id: int
    folder: int
    arrival: Arrival
    arrived: int | None  # the receiving server's time stands in where the source knows none


@dataclass
class Tally:
    """What the batches of one import or one reading have done so far."""

    summary: ImportSummary = field(default_factory=ImportSummary)
    added: list[int] = field(default_factory=list)
    touched: set[int] = field(default_factory=set)  # by its action


class BatchWriter:
    """Runs inside a transaction. `action` is the import's, or 0 for mail that came by itself."""

    def __init__(self, core: Core, action: int, tally: Tally) -> None:
        self._core = core
        self._db = core.db
        self._action = action
        self._tally = tally

    def write(
        self, arrivals: Sequence[Arrival], numbers: Sequence[int | None], batch: ParsedBatch
    ) -> list[tuple[int, int]]:
        """Give each arrival's (message, folder), with 0 for a message that is not taken.

        Arrival i is number numbers[i] of the batch, or None if it is known and was not parsed.
        """
        labels, summary = self._core.state.labels, self._tally.summary
        distinct = dict.fromkeys(each.folder for each in arrivals)
        folders = {folder: locations.folder_id(self._db, folder) for folder in distinct}
        for record, old in zip(batch.records, batch.format1_identities, strict=False):
            identities.upgrade(self._db, dict.fromkeys(old, record.identity))
        every = [each.identity for each in arrivals] + [each.identity for each in batch.records]
        copies = Deduplicator(self._db, filter(None, every), len(labels))
        records = list(batch.records)
        placed, taken = [], []
        for arrival, number in zip(arrivals, numbers, strict=True):
            id, folder = 0, folders[arrival.folder]
            if number in batch.refusals:
                summary.skipped.append(Skipped(arrival.message.source, batch.refusals[number]))
            elif id := self._identify(copies, arrival, folder, number, records):
                received = None if number is None else batch.storables[number].received
                taken.append(_Taken(id, folder, arrival, arrival.message.arrived or received))
            placed.append((id, folder))
        first_new = len(labels)
        self._store(copies, records, batch)
        added = list(dict.fromkeys(id for id, _, _, _ in taken if not labels.present[id]))
        self._core.state.set_present(added, True)
        self._tally.added += added
        summary.added += len(added)
        summary.duplicates += len(taken) - len(added)
        targets = self._locate(taken, first_new)
        new = {number: id for id, number in copies.best.items() if id >= first_new}
        self._train(targets, new, batch)
        # A new message with a label needs no score yet, since the label decides its view.
        unscored = (id for id in copies.best if id < first_new or not labels.sign[id])
        self._core.scores.score({id: batch.vectors[copies.best[id]] for id in unscored})
        return placed

    def _identify(
        self,
        copies: Deduplicator,
        arrival: Arrival,
        folder: int,
        number: int | None,
        records: list[MessageRecord],
    ) -> int:
        raw, labels = arrival.message.raw, self._core.state.labels
        if number is None:
            identity, id = arrival.identity, copies.known(arrival.identity)
        else:
            record = records[number] = records[number].found(arrival.message.arrived, arrival.flags)
            identity, id = record.identity, copies.find(record, raw)
        # What the user removed, or took back by undoing an import, returns only if they import it.
        is_wanted = self._action or (id and labels.holds(id))
        if not is_wanted and identities.is_unwanted(self._db, identity, folder):
            return 0
        return (id or 0) if number is None else copies.add(id, number, record, raw)

    def _store(
        self, copies: Deduplicator, records: list[MessageRecord], batch: ParsedBatch
    ) -> None:
        """Add the new messages, and put better copies in the place of partial ones."""
        core, db, labels = self._core, self._db, self._core.state.labels
        old = messages.records(db, [id for id in copies.best if id < len(labels)])
        kept = {id: labels[id] for id in old}
        if old:
            core.trainer.restore({id: each.labelled(0, each.origin) for id, each in kept.items()})
            release(core, list(old))
            core.state.invalidate(Change.MESSAGES)
            core.state.note_reparsed()
        best = {id: records[number] for id, number in copies.best.items()}
        messages.add(db, [(id, record) for id, record in best.items() if id not in old])
        messages.update(db, [(id, best[id]) for id in old])
        messages.add_flags(db, [(id, record.flags & _LASTING) for id, record in old.items()])
        storables = [(id, batch.storables[number]) for id, number in sorted(copies.best.items())]
        messages.put_bodies(db, [(id, each.body) for id, each in storables])
        parsed.put(db, [(id, each.parsed) for id, each in storables])
        senders.put(db, [(id, batch.senders[number]) for id, number in copies.best.items()])
        search.add(db, [(id, each.searchable) for id, each in storables])
        labels.grow(copies.next_id - len(labels))
        replaced = [(id, record.identity) for id, record in old.items()]
        identities.add_aliases(db, replaced + copies.partials)
        if old:  # no part of the action, since undoing it does not bring the partial copies back
            core.trainer.restore(kept)
            core.save_labels()

    def _locate(self, taken: Sequence[_Taken], first_new: int) -> dict[int, LabelState]:
        """Record the locations, and give the labels that their claims lead to."""
        db, labels = self._db, self._core.state.labels
        lasting = {(id, flags) for id, _, each, _ in taken if (flags := each.flags & _LASTING)}
        messages.add_flags(db, lasting)
        flags_of = messages.flags(db, {each.id for each in taken})
        stored = locations.in_force(db, [id for id in flags_of if id < first_new])
        known = {(each.message, each.folder): each for each in stored}
        earlier, newest = dict(known), journal.newest(db)
        targets: dict[int, LabelState] = {}
        for each in taken:
            id, folder, arrival, _ = each
            old, claim = known.get((id, folder)), allowed(arrival.claim, flags_of[id])
            location = self._location(each, old)
            if self._action:  # the first import that found it keeps it, with that one's claim
                is_news = old is None or location.action == self._action != old.action
            else:  # reading a folder again must not repeat what it has said already
                claim = NO_CLAIM if old and claim == (old.sign, old.origin) else claim
                is_news = True
            if is_news and claim.origin:
                location = with_claim(location, self._action, claim, arrival.is_later, newest)
            if self._action and is_news:
                self._tally.touched.add(id)
            if arrival.message.role == "sent" and not (old and old.role == "sent"):
                rules.add_recipients(db, id, named_recipients(parsed.message(db, id)))
            known[id, folder] = location
            targets[id] = resolve(targets.get(id) or labels[id], claim, arrival.is_later)
        for id in _in_and_out_of_junk(known.values(), flags_of):
            label = targets.get(id) or labels[id]
            if label[:2] == IN_JUNK:
                targets[id] = label.labelled(0, label.origin)
        if changed := [each for key, each in known.items() if each != earlier.get(key)]:
            locations.put(db, changed)
            self._core.state.invalidate(Change.SOURCES)
        return {id: target for id, target in targets.items() if target != labels[id]}

    def _location(self, taken: _Taken, old: LocationRecord | None) -> LocationRecord:
        id, folder, arrival, arrived = taken
        message, present = arrival.message, arrival.folder.account is None
        if old is None:
            facts = message.source, message.role, arrived, message.size, present
            return LocationRecord(id, folder, *facts, self._action)
        action = min(old.action, self._action) if self._action else old.action
        arrived = old.arrived or arrived
        facts = message.source, message.role, arrived, message.size, present
        return LocationRecord(id, folder, *facts, action, *old[8:])

    def _train(
        self, targets: dict[int, LabelState], new: dict[int, int], batch: ParsedBatch
    ) -> None:
        """`new` has the id of each number of the batch that was stored as a new message."""
        core, labels, summary = self._core, self._core.state.labels, self._tally.summary
        for id, target in targets.items():
            summary.conflicts += not target.sign
            if target.sign != labels.sign[id]:
                summary.spam += target.sign > 0
                summary.ham += target.sign < 0
                self._tally.touched.add(id)
        in_bulk = len(targets) > FEW_LABELS
        ids = [new.get(number, 0) for number in range(len(batch.vectors))]
        fresh = [(id, targets.pop(id)) if id in targets else None for id in ids]
        if relabelled := core.trainer.count(fresh, batch.vectors, batch.words, in_bulk):
            core.trainer.solver.fit(relabelled)
        # The model must learn the copy that is stored, which for a duplicate is not this one.
        core.trainer.relabel(targets)
        core.save_labels(self._action)


def _in_and_out_of_junk(known: Iterable[LocationRecord], flags: Mapping[int, int]) -> set[int]:
    """Where Junk may be stale, there is no telling which of the two copies is the live one."""
    outside = (each.message for each in known if each.role != "junk" and each[8:10] != IN_JUNK)
    return {id for id in outside if flags[id] & _STALE_JUNK}
