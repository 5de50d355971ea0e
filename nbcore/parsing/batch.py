"""The work that is done on a batch of raw messages before the library sees it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Flag, auto
from typing import NamedTuple, TypeVar

from nbcore.errors import LimitError
from nbcore.features.provenance import Provenance
from nbcore.features.sender import SenderRecord, sender_record
from nbcore.features.vectors import Vector, vectors_of
from nbcore.features.words import WordBag
from nbcore.mail import Message, parse
from nbcore.mail.identity import identity
from nbcore.mail.mime import read_parts
from nbcore.mail.parser import parse_parts
from nbcore.steps import Steps
from nbcore.store import parsed, search
from nbcore.store.messages import MessageRecord
from nbcore.store.packing import pack

T = TypeVar("T")

BATCH_MESSAGES = 256
_BATCH_BYTES = 4 << 20
_MESSAGES_A_STEP = 32
# Lists show no more, and the whole is still in the message.
_RECORD_CHARACTERS = 2000


class Work(Flag):
    """What a batch needs besides its records and its vectors."""

    NOTHING = 0
    STORE = auto()  # identities, and all that the library keeps of a message
    WORDS = auto()
    FORMAT1 = auto()
    ONLY_WORDS = auto()  # of messages that are parsed already, and come encoded


class Storable(NamedTuple):
    body: bytes
    parsed: tuple[bytes, bytes]
    searchable: search.Texts
    received: int | None


class ParsedBatch(NamedTuple):
    """Each list is empty, or has an item for every message. A refused one stands as a blank one."""

    records: list[MessageRecord]
    senders: list[SenderRecord]
    vectors: list[Vector]
    words: WordBag
    storables: list[Storable]
    format1_identities: list[set[bytes]]
    refusals: dict[int, str]


def _record_of(message: Message, its_identity: bytes) -> MessageRecord:
    shown = (message.sender, message.sender_address, message.subject)
    sender, address, subject = (text[:_RECORD_CHARACTERS] for text in shown)
    return MessageRecord(its_identity, message.date, sender, address, subject, 0)


def parse_batch(raws: Sequence[bytes], work: Work) -> Steps[ParsedBatch]:
    if Work.ONLY_WORDS in work:
        bag = WordBag.of(list(map(parsed.decode_message, raws)))
        return ParsedBatch([], [], [], bag, [], [], {})
    is_storing = Work.STORE in work
    messages, records, refusals = [], [], {}
    for number, raw in enumerate(raws):
        if number:
            yield number, len(raws)
        try:
            parts = read_parts(raw)
            message, its_identity = parse_parts(parts), identity(parts) if is_storing else b""
        except LimitError as error:
            message, its_identity, refusals[number] = parse(b""), b"", str(error)
        messages.append(message)
        records.append(_record_of(message, its_identity))
    vectors: list[Vector] = []
    senders: list[SenderRecord] = []
    storables = []
    for start in range(0, len(raws), _MESSAGES_A_STEP):
        some = slice(start, start + _MESSAGES_A_STEP)
        studied = list(map(Provenance, messages[some]))
        senders += map(sender_record, studied)
        vectors += vectors_of(studied)
        if is_storing:
            storables += list(map(_storable, raws[some], messages[some], vectors[some]))
        yield len(raws), len(raws)
    old_identities = []
    if Work.FORMAT1 in work:
        from nbcore.mail.format1 import format1_identities  # most libraries never need it

        for number, raw in enumerate(raws):
            old_identities.append(set() if number in refusals else format1_identities(raw))
            yield number, len(raws)
    words = WordBag.of(messages if Work.WORDS in work else [])
    return ParsedBatch(records, senders, vectors, words, storables, old_identities, refusals)


def _storable(raw: bytes, message: Message, vector: Vector) -> Storable:
    return Storable(
        pack(raw), parsed.encode(vector, message), search.texts_of(message), message.received
    )


def batches(
    items: Iterable[T], size_of: Callable[[T], int], most: int = BATCH_MESSAGES
) -> Iterator[list[T]]:
    """Bounded by count and by bytes, so that neither time nor memory runs away."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == most or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
