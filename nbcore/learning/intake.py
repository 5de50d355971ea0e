"""Stores a batch of found messages: each once, with every place and the label that it earns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nbcore.learning.filing import Filing
from nbcore.learning.learner import Learner
from nbcore.learning.memory import Memory
from nbcore.learning.solver import FEW_LABELS
from nbcore.learning.standings import SIGNS, Rank, Standing
from nbcore.mail import parse
from nbcore.parsing.digest import Digest
from nbcore.results import ImportLabel, ImportSummary
from nbcore.sources import RawMessage, Role
from nbcore.store import messages, rules, search
from nbcore.store.messages import MessageFlag, MessageRecord
from nbcore.store.packing import unpack


class Arrival(NamedTuple):
    """What is known of a message from where it was found."""

    source: str
    role: Role
    partial: bool
    sign: int
    origin: int

    @classmethod
    def of(cls, found: RawMessage, label: ImportLabel, by_folder: bool = True) -> "Arrival":
        sign, origin = 0, Rank.NONE
        if label != "auto":
            sign, origin = SIGNS[None if label == "none" else label], Rank.FOLDER
        elif found.flag:
            sign, origin = SIGNS[found.flag], Rank.FLAG
        elif found.role == "junk" and by_folder:
            sign, origin = SIGNS["spam"], Rank.FOLDER
        return cls(found.source, found.role, found.partial, sign, origin)

    @property
    def traits(self) -> int:
        partial = MessageFlag.PARTIAL.value if self.partial else 0
        return partial | (MessageFlag.OUTGOING.value if self.role in ("sent", "drafts") else 0)

    def gives_label(self, traits: int) -> bool:
        """Never to the user's own mail, nor where a folder only echoes Hamlight's own verdict."""
        barred = MessageFlag.OUTGOING.value
        if self.sign > 0 and self.origin == Rank.FOLDER:
            barred |= MessageFlag.OWN_VERDICT.value
        return bool(self.sign) and not traits & barred


class Intake:
    def __init__(self, memory: Memory, learner: Learner) -> None:
        self._memory = memory
        self._db = memory.db
        self._learner = learner

    def take(
        self, arrivals: Sequence[Arrival], digest: Digest, summary: ImportSummary, asked: bool
    ) -> list[int]:
        """Returns each message's id, or 0. Removed mail comes back only when it is `asked` for."""
        db, standings = self._db, self._memory.standings
        filing = Filing(db, digest, len(standings), asked)
        ids = [
            filing.file(number, each.source, each.traits) for number, each in enumerate(arrivals)
        ]
        filing.write()
        self._replace(filing.replacements)
        standings.grow(filing.next_id - len(standings))
        added = len({id for id in ids if id and not standings.present[id]})
        summary.added += added
        summary.duplicates += sum(map(bool, ids)) - added
        summary.skipped += filing.skipped
        self._note_correspondents(arrivals, ids, digest)
        indexed = [id if filing.stored_copy.get(id) == n else 0 for n, id in enumerate(ids)]
        messages.add_places(db, [(id, a.source) for id, a in zip(ids, arrivals, strict=True) if id])
        search.add(db, digest.words, np.array(indexed))
        targets: dict[int, Standing] = {}
        for id, arrival in zip(ids, arrivals, strict=True):
            if id:
                standing = targets.get(id) or standings[id]._replace(present=True)
                if arrival.gives_label(filing.traits[id]):
                    standing = standing.claimed(arrival.sign, arrival.origin)
                targets[id] = standing
        for id, target in targets.items():
            if target.sign != standings.sign[id]:
                summary.spam += target.sign > 0
                summary.ham += target.sign < 0
        # The model must learn the copy that is stored, which for a duplicate is not this one.
        fresh = [(id, targets.pop(id)) if id else None for id in indexed]
        in_bulk = len(arrivals) > FEW_LABELS
        if relabelled := self._learner.change(fresh, digest.vectors, digest.words, in_bulk):
            self._learner.solver.study(relabelled)
        self._learner.relabel({id: new for id, new in targets.items() if new != standings[id]})
        self._memory.epoch += 1
        return ids

    def _note_correspondents(
        self, arrivals: Sequence[Arrival], ids: Sequence[int], digest: Digest
    ) -> None:
        for number, (id, arrival) in enumerate(zip(ids, arrivals, strict=True)):
            if id and arrival.role == "sent":
                message = parse(unpack(digest.packed[number]))
                rules.add_own_addresses(self._db, filter(None, [message.sender_address]))
                rules.add_recipients(self._db, [(id, address) for address in message.recipients()])

    def _replace(self, complete: Mapping[int, tuple[MessageRecord, bytes]]) -> None:
        """Put complete copies in the place of partial ones, in the model too."""
        if not complete:
            return
        memory = self._memory
        standings = {id: memory.standings[id] for id in complete}
        self._learner.restore({id: old.labelled(0, old.origin) for id, old in standings.items()})
        memory.save_checkpoint()  # the old one could not be corrected without the old copies
        search.remove(self._db, complete)
        for id, (heading, packed) in complete.items():
            messages.replace(self._db, id, heading, packed)
        memory.note_replaced_mail()
        self._learner.restore(standings)
        memory.save()
