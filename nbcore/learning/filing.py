"""Decides, for each message of a batch, whether it is new, a duplicate or a better copy."""

from nbcore.reading.digest import Digest
from nbcore.results import Skipped
from nbcore.store import messages
from nbcore.store.database import Database
from nbcore.store.messages import Heading, Stored, Trait

_PARTIAL = Trait.PARTIAL.value
_OWN_VERDICT = Trait.OWN_VERDICT.value


class Filing:
    def __init__(self, db: Database, digest: Digest, next_id: int, take_removed: bool) -> None:
        self._db = db
        self._digest = digest
        identities = [heading.identity for heading in digest.headings]
        self._known = messages.find(db, identities)
        self._unwanted = set() if take_removed else messages.were_removed(db, identities)
        self._any_partial = messages.any_partial(db)
        self._first_new = self.next_id = next_id
        self._unwritten: list[tuple[int, Heading, bytes]] = []
        self.stored_copy: dict[int, int] = {}  # for each id, which of the batch is kept
        self.replacements: dict[int, tuple[Heading, bytes]] = {}  # for messages of earlier batches
        self.traits: dict[int, int] = {}
        self.skipped: list[Skipped] = []

    def file(self, number: int, source: str, traits: int) -> int:
        """The message's id, or 0 if it is not taken."""
        heading = self._digest.headings[number]
        if number in self._digest.refusals:
            self.skipped.append(Skipped(source, self._digest.refusals[number]))
            return 0
        if heading.identity in self._unwanted:
            return 0
        if traits:
            heading = heading._replace(traits=heading.traits | traits)
        stored = self._known.get(heading.identity) or self._other_copy(heading)
        if stored is None:
            stored = Stored(self.next_id, heading.traits)
            self.next_id += 1
            self._unwritten.append((stored.id, heading, self._digest.packed[number]))
            self.stored_copy[stored.id] = number
        elif stored.traits & _PARTIAL and not heading.traits & _PARTIAL:
            stored = Stored(stored.id, heading.traits | stored.traits & _OWN_VERDICT)
            self._complete(stored.id, number, heading._replace(traits=stored.traits))
        elif heading.traits & _OWN_VERDICT:
            self.write()
            messages.add_trait(self._db, [stored.id], Trait.OWN_VERDICT)
        self._known[heading.identity] = stored
        self.traits[stored.id] = self.traits.get(stored.id, 0) | stored.traits | heading.traits
        return stored.id

    def write(self) -> None:
        """Store the new messages that have gathered, which is faster than one at a time."""
        messages.add(self._db, self._unwritten)
        self._unwritten = []

    def _other_copy(self, heading: Heading) -> Stored | None:
        self._any_partial |= bool(heading.traits & _PARTIAL)
        if not self._any_partial:
            return None
        self.write()
        other = messages.find_other_copy(self._db, heading)
        return None if other is None or other.id in self.replacements else other

    def _complete(self, id: int, number: int, heading: Heading) -> None:
        self.stored_copy[id] = number
        if id < self._first_new:
            self.replacements[id] = heading, self._digest.packed[number]
        else:
            self.write()
            messages.replace(self._db, id, heading, self._digest.packed[number])
