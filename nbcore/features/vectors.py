"""Turns messages into the hashed features that the combined and logistic models read."""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import fold
from nbcore.features.headers import usable_fields
from nbcore.features.signals import signals
from nbcore.features.tokens import Positions, Tokens, has_tokens, scramble
from nbcore.mail import Message

# Raise this when parsing or features change: libraries then parse their mail again, and relearn.
FEATURES_VERSION = 2

# Reading more was no more accurate, and is slower.
MOST_TOKENS = 1500  # of the text, and of the head
BODY_CHARACTERS = 10 * MOST_TOKENS
TEXT_GRAM_BYTES = 800  # from the start
HEAD_GRAM_BYTES = 1000  # from the end, which the sender wrote

# Each group of features has its own range of slots, so sorting a message's slots groups them.
WORDS, PAIRS, TEXT_GRAMS, SHAPES, HEAD, HEAD_GRAMS = range(6)
_GROUP_BITS = np.array([19, 21, 19, 16, 19, 19], np.uint32)
_GROUP_STARTS = np.append(0, np.cumsum(1 << _GROUP_BITS)).astype(np.uint32)
SLOTS = int(_GROUP_STARTS[-1])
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
    """What is read of one message: two ranges of tokens, and two of bytes."""

    text: slice
    head: slice
    text_grams: slice
    head_grams: slice

    @property
    def grams(self) -> list[tuple[slice, int]]:
        text, head = self.text_grams, self.head_grams
        return [(text, TEXT_GRAMS), (text, SHAPES), (head, HEAD_GRAMS)]


class FeatureExtractor:
    """Some messages laid out as sections (subject, body, signals, headers), and their features."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self.sections: list[tuple[bytes, bytes]] = []  # folded text and field name
        self._firsts = [0]
        for message in messages:
            self.sections += _sections(message)
            self._firsts.append(len(self.sections))
        texts, fields = zip(*self.sections, strict=True)
        self.tokens = tokens = Tokens(texts)
        self._four_bytes = _windows(tokens.buffer)
        self._four_shapes = _windows(tokens.buffer.translate(_SHAPE_OF))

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
        for extent in self._extents():
            text, head = extent.text, extent.head
            grams = [self._grams(read, group) for read, group in extent.grams]
            slots = np.concatenate((words[text], pairs[text], words[head], pairs[head], *grams))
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
        for read, group in extent.grams:
            first_byte = np.arange(read.start, read.stop)
            yield Occurrences(self._grams(read, group), [first_byte + byte for byte in range(4)])

    def _extents(self) -> Iterator[_Extent]:
        tokens, places = self.tokens.firsts.tolist(), self.tokens.text_starts.tolist()
        for text, end in zip(self._firsts, self._firsts[1:], strict=False):
            head = text + FIRST_OF_HEAD
            # The last 4-gram of a range starts three bytes before its end.
            text_end, head_end = places[head] - 3, places[end] - 3
            yield _Extent(
                slice(tokens[text], min(tokens[head], tokens[text] + MOST_TOKENS)),
                slice(tokens[head], min(tokens[end], tokens[head] + MOST_TOKENS)),
                slice(places[text], min(text_end, places[text] + TEXT_GRAM_BYTES)),
                slice(max(places[head], head_end - HEAD_GRAM_BYTES), max(places[head], head_end)),
            )

    def _grams(self, read: slice, group: int) -> Slots:
        slots = (self._four_shapes if group == SHAPES else self._four_bytes)[read] * _GRAM_MIXER
        slots >>= 32 - _GROUP_BITS[group]
        slots += _GROUP_STARTS[group]
        return slots


def _windows(buffer: bytes) -> Slots:
    """The four bytes that begin at each position, as one number."""
    return np.ndarray(len(buffer) - 3, "<u4", buffer, strides=(1,))


@lru_cache(maxsize=4096)
def _salt(field: bytes) -> int:
    return zlib.crc32(field) << 32


def _sections(message: Message) -> list[tuple[bytes, bytes]]:
    subject, body = fold(message.subject[:BODY_CHARACTERS]), fold(message.text[:BODY_CHARACTERS])
    fields = usable_fields(message.head)
    order = b" ".join([name for _, name in fields]).replace(b"-", b"")
    return [
        (subject, b"subject"),
        (body, b"body"),
        (b"" if has_tokens(subject) or has_tokens(body) else b"blank", b"layout"),
        *[(fold(text), field.encode()) for field, text in signals(message) if text],
        *fields,
        (order, b"header order"),
    ]


def vectors_of(messages: Sequence[Message]) -> list[Vector]:
    """The features of each message."""
    vectors: list[Vector] = []
    for start in range(0, len(messages), _MESSAGES_AT_ONCE):
        vectors += FeatureExtractor(messages[start : start + _MESSAGES_AT_ONCE]).vectors()
    return vectors
