"""Reads the library's own messages, and keeps the recently used ones at hand."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from cachetools import LRUCache

from nbcore.errors import HamlightError
from nbcore.features.analysed import AnalysedMessage
from nbcore.features.vectors import Vector, vectors_of
from nbcore.mail import Message, parse
from nbcore.parsing.digest import BATCH_MESSAGES, Digest, Work
from nbcore.parsing.workers import digest_all, do_nothing
from nbcore.store import messages
from nbcore.store.database import Database
from nbcore.store.packing import unpack

# About 6,000 messages' features. Keeping all of them would take twice the mail's own size.
_VECTOR_BYTES = 64 << 20
_MESSAGE_CHARACTERS = 16 << 20


def _size_of_message(message: Message) -> int:
    return min(len(message.text) + len(message.head) + 20_000, _MESSAGE_CHARACTERS)


class StoredMail:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._vectors: LRUCache[int, Vector] = LRUCache(
            _VECTOR_BYTES, lambda vector: vector.slots.nbytes + 1000
        )
        self._messages: LRUCache[int, Message] = LRUCache(_MESSAGE_CHARACTERS, _size_of_message)
        self._specimens: LRUCache[int, AnalysedMessage] = LRUCache(4)

    def raw(self, id: int) -> bytes:
        for _, packed in messages.packed_bodies(self._db, [id]):
            return unpack(packed)
        raise HamlightError(f"There is no message {id}.")

    def message(self, id: int) -> Message:
        if id not in self._messages:
            self._messages[id] = parse(self.raw(id))
        return self._messages[id]

    def specimen(self, id: int) -> AnalysedMessage:
        if id not in self._specimens:
            self._specimens[id] = AnalysedMessage(self.message(id), self.vector(id))
        return self._specimens[id]

    def vector(self, id: int) -> Vector:
        return self.vectors_at_hand([id])[0]

    def vectors_at_hand(self, ids: Sequence[int]) -> list[Vector]:
        """For a few messages that are on show, and so will be wanted again."""
        found = {id: self._vectors[id] for id in ids if id in self._vectors}
        missing = [id for id in ids if id not in found]
        made = dict(zip(missing, vectors_of([self.message(id) for id in missing]), strict=True))
        self._vectors.update(made)
        return [found.get(id) or made[id] for id in ids]

    def vectors(
        self, ids: Sequence[int], keep: bool = True, while_waiting: Callable[[], None] = do_nothing
    ) -> Iterator[dict[int, Vector]]:
        """The messages' features in batches: first those at hand, then the rest in order."""
        at_hand = {id: self._vectors[id] for id in ids if id in self._vectors}
        waiting = iter(at_hand.items())
        while batch := dict(islice(waiting, BATCH_MESSAGES)):
            yield batch
        missing = [id for id in ids if id not in at_hand]
        for found, digest in self.digests(missing, Work.NOTHING, while_waiting):
            vectors = dict(zip(found, digest.vectors, strict=True))
            if keep:
                self._vectors.update(vectors)
            yield vectors

    def digests(
        self, ids: Sequence[int], work: Work, while_waiting: Callable[[], None] = do_nothing
    ) -> Iterator[tuple[list[int], Digest]]:
        return digest_all(messages.packed_bodies(self._db, ids), work | Work.UNPACK, while_waiting)

    def keep(self, id: int, vector: Vector) -> None:
        self._vectors[id] = vector

    def forget(self) -> None:
        self._vectors.clear()
        self._messages.clear()
        self._specimens.clear()
