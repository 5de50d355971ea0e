"""Turns messages into the hashed features that the combined and logistic models read."""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.excerpt import Excerpt
from nbcore.features.facts import Fact, facts
from nbcore.features.folding import fold
from nbcore.features.provenance import KINDS, Provenance
from nbcore.features.signals import signals
from nbcore.features.tokens import Positions, Tokens, has_tokens, scramble

# Raise this when parsing or features change: libraries then parse their mail again, and relearn.
FEATURES_VERSION = 3

SUBJECT_CHARACTERS = 300
TEXT_GRAMS_READ = 800  # from the start
HEAD_GRAMS_READ = 1000  # from the end, which the sender wrote

# Each group of features has its own range of slots, so sorting a message's slots groups them.
WORDS, PAIRS, TEXT_GRAMS, SHAPES, HEAD, HEAD_GRAMS, FACTS = range(7)
# A message's last two features carry no weight, and are only counted: its campaign, and then its
# sender, in the group SENDERS + its kind.
CAMPAIGNS, SENDERS = 7, 8
_GROUP_BITS = np.array([19, 21, 19, 16, 19, 19, 15, 17] + [11] * KINDS, np.uint32)
_GROUP_STARTS = np.append(0, np.cumsum(1 << _GROUP_BITS)).astype(np.uint32)
GROUPS = len(_GROUP_BITS)
SLOTS = int(_GROUP_STARTS[-1])
SENDER_SLOTS = slice(int(_GROUP_STARTS[SENDERS]), SLOTS)
_GRAM_GROUPS = TEXT_GRAMS, SHAPES, HEAD_GRAMS
_GRAM_MIXER = np.uint32(0x9E3779B1)
# SHAPES are the text's 4-grams again, with every letter as "a" and every digit as "0".
_SHAPE_OF = bytes.maketrans(
    b"abcdefghijklmnopqrstuvwxyz0123456789" + bytes(range(128, 256)),
    b"a" * 26 + b"0" * 10 + b"x" * 128,
)

# A message's first sections. Its signals and headers follow, and make up its head.
SUBJECT, BODY, BLANK, FIRST_OF_HEAD = range(4)
_WORD_GROUPS = np.array([WORDS, WORDS, WORDS, HEAD])
_PAIR_GROUPS = np.array([WORDS, PAIRS, PAIRS, HEAD])

# Small enough for the working arrays to stay in the processor's cache.
_MESSAGES_AT_ONCE = 32

Slots = NDArray[np.uint32]


class Vector(NamedTuple):
    """The features that one message has, and how many of them are in each group."""

    slots: Slots
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, slots: Slots) -> "Vector":
        """From slots that are sorted and distinct."""
        bounds = slots.searchsorted(_GROUP_STARTS)
        return cls(slots, tuple((bounds[1:] - bounds[:-1]).tolist()))


class Occurrences(NamedTuple):
    """Features before repeats are dropped, each with the buffer positions that it covers."""

    slots: Slots
    covers: list[Positions]


class _Extent(NamedTuple):
    """What is read of one message: three ranges of tokens, and two of bytes."""

    text: slice
    body: slice  # a part of the text
    head: slice
    text_grams: slice
    head_grams: slice

    def grams(self, group: int) -> slice:
        return self.head_grams if group == HEAD_GRAMS else self.text_grams


class FeatureExtractor:
    """Some messages laid out as sections (subject, body, signals, headers), and their features."""

    def __init__(self, messages: Sequence[Provenance]) -> None:
        self.sections: list[tuple[bytes, bytes]] = []  # folded text and field name
        self._firsts = [0]
        self._messages = messages
        for mail in messages:
            self.sections += _sections(mail)
            self._firsts.append(len(self.sections))
        texts, fields = zip(*self.sections, strict=True)
        self.tokens = tokens = Tokens(texts)

        lengths = np.diff(tokens.firsts)
        salts = np.fromiter(map(_salt, fields), np.uint64).repeat(lengths)
        words = scramble(tokens.hashes(tokens.starts, tokens.ends) ^ salts)
        # A section's last token pairs with nothing, which marks it as the last.
        self._has_next = np.ones(len(words), bool)
        self._has_next[tokens.firsts[tokens.firsts > 0] - 1] = False
        pairs = scramble(words * np.uint64(3) + np.roll(words, -1) * self._has_next)
        place = np.arange(len(fields)) - np.repeat(self._firsts[:-1], np.diff(self._firsts))
        self._words, self._pairs = (
            (hashes.astype(np.uint32) >> (32 - _GROUP_BITS[groups]).repeat(lengths))
            + _GROUP_STARTS[groups].repeat(lengths)
            for hashes, groups in (
                (words, _WORD_GROUPS.take(place, mode="clip")),
                (pairs, _PAIR_GROUPS.take(place, mode="clip")),
            )
        )

    def vectors(self) -> Iterator[Vector]:
        words, pairs = self._words, self._pairs
        tokens, starts = self.tokens, self.tokens.starts
        data = np.frombuffer(tokens.buffer, np.uint8)
        is_number = (data.take(starts) - ord("0") < 10) | (
            data.take(tokens.ends - 1) - ord("0") < 10
        )
        # Copies differ in their numbers.
        is_lasting = ~(is_number | (np.roll(is_number, -1) & self._has_next))
        extents = list(self._extents())
        all_grams = zip(*[self._grams(extents, group) for group in _GRAM_GROUPS], strict=True)
        for extent, grams, mail in zip(extents, all_grams, self._messages, strict=True):
            text, head = extent.text, extent.head
            lasting = pairs[extent.body][is_lasting[extent.body]]
            others = np.array([*fact_slots(mail).values(), *_counted(mail, lasting)], np.uint32)
            read = words[text], pairs[text], words[head], pairs[head]
            slots = np.concatenate((*read, *grams, others))
            slots.sort()
            is_first = np.empty(len(slots), bool)
            is_first[0] = True
            np.not_equal(slots[1:], slots[:-1], out=is_first[1:])
            yield Vector.of(slots.compress(is_first))

    def occurrences(self) -> Iterator[Occurrences]:
        """Where the first message's features come from."""
        extent, starts = next(self._extents()), self.tokens.starts
        for read in (extent.text, extent.head):
            partner = np.arange(read.start, read.stop) + self._has_next[read]
            yield Occurrences(self._words[read], [starts[read]])
            yield Occurrences(self._pairs[read], [starts[read], starts[partner]])
        for group in _GRAM_GROUPS:
            (slots,) = self._grams([extent], group)
            first_byte = extent.grams(group).start + np.arange(len(slots))
            yield Occurrences(slots, [first_byte + byte for byte in range(4)])

    def _extents(self) -> Iterator[_Extent]:
        tokens, places = self.tokens.firsts.tolist(), self.tokens.text_starts.tolist()
        for text, end in zip(self._firsts, self._firsts[1:], strict=False):
            head = text + FIRST_OF_HEAD
            yield _Extent(
                slice(tokens[text], tokens[head]),
                slice(tokens[text + BODY], tokens[head]),
                slice(tokens[head], tokens[end]),
                slice(places[text], min(places[head], places[text] + TEXT_GRAMS_READ + 3)),
                slice(max(places[head], places[end] - HEAD_GRAMS_READ - 3), places[end]),
            )

    def _grams(self, extents: list[_Extent], group: int) -> list[Slots]:
        """For each message. The last 4-gram starts three bytes before the end of its range."""
        ranges = [self.tokens.buffer[extent.grams(group)].ljust(3) for extent in extents]
        read = b"".join(ranges)
        if group == SHAPES:
            read = read.translate(_SHAPE_OF)
        slots: Slots = np.ndarray(len(read) - 3, "<u4", read, strides=(1,)) * _GRAM_MIXER
        slots >>= 32 - _GROUP_BITS[group]
        slots += _GROUP_STARTS[group]
        bounds = pairwise(accumulate(map(len, ranges), initial=0))
        return [slots[start : end - 3] for start, end in bounds]


@lru_cache(maxsize=4096)
def _salt(field: bytes) -> int:
    return zlib.crc32(field) << 32


@lru_cache(maxsize=8192)
def _slot(group: int, key: object) -> int:
    hashed = zlib.crc32(ascii(key).encode())
    return _GROUP_STARTS.item(group) + (hashed >> 32 - _GROUP_BITS.item(group))


def fact_slots(mail: Provenance) -> dict[Fact, int]:
    return {fact: _slot(FACTS, fact) for fact in facts(mail)}


def _counted(mail: Provenance, pairs: Slots) -> tuple[int, int]:
    """Near copies mostly share their lowest and their highest pair, and other mail seldom does."""
    campaign = (pairs.item(pairs.argmin()), pairs.item(pairs.argmax())) if len(pairs) else None
    return _slot(CAMPAIGNS, campaign), _slot(SENDERS + mail.kind, mail.source or campaign)


def _sections(mail: Provenance) -> list[tuple[bytes, bytes]]:
    message = mail.message
    subject = fold(message.subject[:SUBJECT_CHARACTERS])
    body = fold(Excerpt.of(message.text).text)
    fields = mail.head.evidence()
    order = b" ".join([name for _, name in fields]).replace(b"-", b"")
    return [
        (subject, b"subject"),
        (body, b"body"),
        (b"" if has_tokens(subject) or has_tokens(body) else b"blank", b"layout"),
        *[(fold(text), field.encode()) for field, text in signals(mail) if text],
        *fields,
        (order, b"header order"),
    ]


def vectors_of(messages: Sequence[Provenance]) -> list[Vector]:
    """The features of each message."""
    vectors: list[Vector] = []
    for start in range(0, len(messages), _MESSAGES_AT_ONCE):
        vectors += FeatureExtractor(messages[start : start + _MESSAGES_AT_ONCE]).vectors()
    return vectors
