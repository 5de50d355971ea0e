"""Decides, for each message of a batch, whether it is new, a duplicate or a better copy."""

from typing import NamedTuple

from nbcore.mail import parse
from nbcore.parsing.digest import Digest
from nbcore.results import Skipped
from nbcore.store import copies, messages
from nbcore.store.database import Database
from nbcore.store.messages import MessageFlag, MessageRecord, Stored
from nbcore.store.packing import unpack

_PARTIAL = MessageFlag.PARTIAL.value
# What one copy shows of a message holds for all its copies.
_LASTING = (MessageFlag.OWN_VERDICT | MessageFlag.OUTGOING).value


class _Copy(NamedTuple):
    source: str
    packed: bytes

    def is_part_of(self, other: "_Copy") -> bool:
        """A mailbox's last message counts as partial on mere suspicion, so this must be sure."""
        raw, other_raw = unpack(self.packed), unpack(other.packed)
        part, whole = parse(raw), parse(other_raw)
        if part.message_id != whole.message_id:
            return False
        # Apple Mail and Thunderbird may put a preview or a notice in the place of the text.
        if self.source.lower().endswith(".emlx") or part.header("x-mozilla-status"):
            return True
        return whole.text.startswith(part.text.rstrip()) or other_raw.startswith(raw.rstrip())


class Filing:
    def __init__(self, db: Database, digest: Digest, next_id: int, take_removed: bool) -> None:
        self._db = db
        self._digest = digest
        identities = [heading.identity for heading in digest.headings]
        self._known = messages.find(db, identities)
        self._unwanted = set() if take_removed else messages.were_removed(db, identities)
        self._any_partial = messages.any_partial(db)
        self._first_new = self.next_id = next_id
        self._unwritten: list[tuple[int, MessageRecord, bytes]] = []
        self._sources: dict[int, str] = {}  # of new messages, whose places are not stored yet
        self.stored_copy: dict[int, int] = {}  # for each id, which of the batch is kept
        self.replacements: dict[
            int, tuple[MessageRecord, bytes]
        ] = {}  # for messages of earlier batches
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
        packed = self._digest.packed[number]
        stored = self._known.get(heading.identity) or self._other_copy(heading, source, packed)
        if stored is None:
            stored = Stored(self.next_id, heading.traits)
            self.next_id += 1
            self._unwritten.append((stored.id, heading, packed))
            self._sources[stored.id] = source
            self.stored_copy[stored.id] = number
        elif stored.traits & _PARTIAL and not heading.traits & _PARTIAL:
            stored = Stored(stored.id, heading.traits | stored.traits & _LASTING)
            self._complete(stored.id, number, heading._replace(traits=stored.traits))
        elif gained := heading.traits & _LASTING & ~stored.traits:
            stored = Stored(stored.id, stored.traits | gained)
            self.write()
            messages.add_trait(self._db, [stored.id], MessageFlag(gained))
        self._known[heading.identity] = stored
        self.traits[stored.id] = self.traits.get(stored.id, 0) | stored.traits | heading.traits
        return stored.id

    def write(self) -> None:
        """Store the new messages that have gathered, which is faster than one at a time."""
        messages.add(self._db, self._unwritten)
        self._unwritten = []

    def _other_copy(self, heading: MessageRecord, source: str, packed: bytes) -> Stored | None:
        self._any_partial |= bool(heading.traits & _PARTIAL)
        if not self._any_partial:
            return None
        self.write()
        for other in copies.candidates(self._db, heading):
            new, old = _Copy(source, packed), self._stored_copy(other.id)
            part, whole = (new, old) if heading.traits & _PARTIAL else (old, new)
            if other.id not in self.replacements and part.is_part_of(whole):
                return other
        return None

    def _stored_copy(self, id: int) -> _Copy:
        source = self._sources.get(id) or messages.places(self._db, [id]).get(id, [""])[0]
        return _Copy(source, dict(messages.packed_bodies(self._db, [id]))[id])

    def _complete(self, id: int, number: int, heading: MessageRecord) -> None:
        self.stored_copy[id] = number
        if id < self._first_new:
            self.replacements[id] = heading, self._digest.packed[number]
        else:
            self.write()
            messages.replace(self._db, id, heading, self._digest.packed[number])
