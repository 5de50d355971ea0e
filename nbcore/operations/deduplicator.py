"""Decides, for each message of a batch, whether it is new, a duplicate or a better copy."""

from collections import defaultdict
from collections.abc import Iterable

from nbcore.errors import LimitError
from nbcore.mail.identity import is_part_of
from nbcore.mail.mime import read_parts
from nbcore.store import messages
from nbcore.store.database import Database
from nbcore.store.messages import MOST_NAMESAKES, MessageFlag, MessageRecord, StoredMessage
from nbcore.store.packing import unpack

PARTIAL, _STUB = MessageFlag.PARTIAL.value, MessageFlag.STUB.value


class Deduplicator:
    """Writes nothing. Afterwards, `best` has the copies to store."""

    def __init__(self, db: Database, identities: Iterable[bytes], next_id: int) -> None:
        self._db = db
        self.next_id = next_id
        self._ids: dict[bytes, int] = {}
        self._flags: dict[int, int] = {}
        for identity, stored in messages.find(db, identities).items():
            self._ids[identity], self._flags[stored.id] = stored
        self._any_partial = bool(len(messages.ids_with(db, MessageFlag.PARTIAL)))
        self._namesakes: dict[tuple[object, ...], list[int]] = defaultdict(list)
        self._raws: dict[int, bytes] = {}
        self.best: dict[int, int] = {}  # for each new or improved message, its number in the batch
        self.partials: list[tuple[int, bytes]] = []  # the id and the identity of each such copy

    def known(self, identity: bytes) -> int | None:
        return self._ids.get(identity)

    def find(self, record: MessageRecord, raw: bytes) -> int | None:
        """The message that this is a copy of."""
        return self.known(record.identity) or self._other_copy(record, raw)

    def add(self, id: int | None, number: int, record: MessageRecord, raw: bytes) -> int:
        """Take a copy of that message, or of a new one, and give its id."""
        if id is None:
            id, self.next_id = self.next_id, self.next_id + 1
            self._namesakes[_headline(record)].append(id)
        if record.flags & PARTIAL:
            self.partials.append((id, record.identity))
        if id in self._flags and not self._is_better(record, raw, id):
            return id
        self._any_partial |= bool(record.flags & PARTIAL)
        self._ids[record.identity], self._flags[id] = id, record.flags
        self._raws[id], self.best[id] = raw, number
        return id

    def _is_better(self, record: MessageRecord, raw: bytes, id: int) -> bool:
        if not self._flags[id] & PARTIAL:
            return False
        if not record.flags & PARTIAL:
            return True
        return self.known(record.identity) != id and self._is_part(id, raw, record.flags)

    def _other_copy(self, record: MessageRecord, raw: bytes) -> int | None:
        is_partial = bool(record.flags & PARTIAL)
        if not is_partial and not self._any_partial:
            return None
        in_batch = self._namesakes[_headline(record)][-MOST_NAMESAKES:]
        others = [StoredMessage(id, self._flags[id]) for id in in_batch]
        for id, flags in others + messages.namesakes(self._db, record, not is_partial):
            flags = self._flags.setdefault(id, flags)
            if flags & PARTIAL and self._is_part(id, raw, record.flags):
                return id
            if is_partial and _is_part_of(raw, record.flags, self._raw(id), flags):
                return id
        return None

    def _is_part(self, id: int, whole: bytes, whole_flags: int) -> bool:
        return _is_part_of(self._raw(id), self._flags[id], whole, whole_flags)

    def _raw(self, id: int) -> bytes:
        if id in self._raws:
            return self._raws[id]
        return unpack(dict(messages.packed_bodies(self._db, [id]))[id])


def _headline(record: MessageRecord) -> tuple[object, ...]:
    return record.date, record.address, record.subject


def _is_part_of(partial: bytes, flags: int, whole: bytes, whole_flags: int) -> bool:
    """Nothing shows which of two stubs is the fuller, so they pair only as cut copies do."""
    is_stub = bool(flags & _STUB) and not whole_flags & _STUB
    try:
        return is_part_of(read_parts(partial), read_parts(whole), is_stub)
    except LimitError:
        return False
