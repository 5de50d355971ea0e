"""The work that is done on a batch of messages before the model sees it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Flag, auto
from typing import NamedTuple, TypeVar

from nbcore.errors import LimitError
from nbcore.features.signals import failed_authentication
from nbcore.features.vectors import Vector, vectors_of
from nbcore.features.words import MAX_TEXT_CHARACTERS, WordBag
from nbcore.mail import Message, parse
from nbcore.mail.format1 import identity
from nbcore.parsing.batching import bounded_batches
from nbcore.store.messages import MessageFlag, MessageRecord
from nbcore.store.packing import pack, unpack
from nbcore.store.search import SEGMENT_MESSAGES

BATCH_MESSAGES = SEGMENT_MESSAGES
_BATCH_BYTES = 4 << 20
# Lists show no more, and the whole is still in the message.
_HEADING_CHARACTERS = 2000

Tag = TypeVar("Tag")


class Work(Flag):
    """What a batch needs besides its features."""

    NOTHING = 0
    UNPACK = auto()  # it comes from the library
    PACK = auto()  # it is going there
    WORDS = auto()
    TEXT = auto()


class Digest(NamedTuple):
    """Each list has an item for every message. A refused message stands as an empty one."""

    headings: list[MessageRecord]
    vectors: list[Vector]
    words: WordBag
    texts: list[str]
    packed: list[bytes]
    refusals: dict[int, str]


def heading_of(message: Message, fingerprint: bytes = b"") -> MessageRecord:
    traits = MessageFlag.FAILED_AUTHENTICATION.value if failed_authentication(message) else 0
    if message.header("x-hamlight").lower().startswith("spam"):
        traits |= MessageFlag.OWN_VERDICT.value
    shown = (message.sender, message.sender_address, message.subject)
    sender, address, subject = (text[:_HEADING_CHARACTERS] for text in shown)
    return MessageRecord(fingerprint, message.date, sender, address, subject, traits)


def digest(items: Sequence[bytes], work: Work) -> Digest:
    unpacking, packing, keeping_text = (
        each in work for each in (Work.UNPACK, Work.PACK, Work.TEXT)
    )
    messages, headings, texts, refusals = [], [], [], {}
    for number, item in enumerate(items):
        try:
            message = parse(unpack(item) if unpacking else item)
        except LimitError as error:
            message, refusals[number] = parse(b""), str(error)
        headings.append(heading_of(message, identity(message) if packing else b""))
        texts.append(message.text if keeping_text else "")
        message.text = message.text[:MAX_TEXT_CHARACTERS]
        messages.append(message)
    words = WordBag.of(messages if Work.WORDS in work else [])
    packed = [pack(item) for item in items] if packing else []
    return Digest(headings, vectors_of(messages), words, texts, packed, refusals)


def batches(items: Iterable[tuple[Tag, bytes]]) -> Iterator[tuple[list[Tag], list[bytes]]]:
    """Group messages by count and by bytes."""
    for batch in bounded_batches(items, lambda each: len(each[1]), BATCH_MESSAGES, _BATCH_BYTES):
        yield [tag for tag, _ in batch], [item for _, item in batch]
