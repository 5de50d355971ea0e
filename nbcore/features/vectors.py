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
from nbcore.features.tokens import Hashes, Positions, Tokens, scramble
from nbcore.mail import Message

# Raise this when any message's features change: libraries then relearn from their labels.
FEATURES_VERSION = 1

BODY_TOKENS = 1500
BODY_CHARACTERS = 10 * BODY_TOKENS
HEAD_TOKENS = 1500
GRAM_BYTES = 3000

# Each group of features has its own range of slots, so sorting a message's slots groups them.
TEXT, HEAD, TEXT_GRAMS, HEAD_GRAMS = range(4)
_GRAM_BITS = 19
GROUP_SIZES = (3 << 20, 1 << 20, 1 << _GRAM_BITS, 1 << _GRAM_BITS)
GROUP_STARTS = np.cumsum((0, *GROUP_SIZES)).astype(np.uint32)
TOKEN_SLOTS = int(GROUP_STARTS[TEXT_GRAMS])
SLOTS = int(GROUP_STARTS[-1])
# Every message has each group's first slot. No group is then empty, and these act as a bias.
CONSTANT_SLOTS = GROUP_STARTS[:-1]

# Small enough for the working arrays to stay in the processor's cache.
_MESSAGES_AT_ONCE = 32

Slots = NDArray[np.uint32]


class Vector(NamedTuple):
    """The features that one message has. Group g is slots[bounds[g]:bounds[g + 1]]."""

    slots: Slots
    bounds: Positions


class Occurrences(NamedTuple):
    """Features before repeats are dropped, each with the buffer positions that it covers."""

    slots: Slots
    covers: list[Positions]


@lru_cache(maxsize=4096)
def _salt(field: bytes) -> int:
    return zlib.crc32(field) << 32


class Layout:
    """Some messages laid out as sections (subject, body, signals, headers), and their features."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self.sections: list[tuple[bytes, bytes]] = []  # folded text and field name
        firsts = [0]
        for message in messages:
            self.sections += _sections(message)
            firsts.append(len(self.sections))
        self.tokens = Tokens([text for text, _ in self.sections])
        # Message m has its subject at section first[m], its body next, and then its head.
        first = np.array(firsts)
        self._run_sections = np.append(np.column_stack([first[:-1], first[:-1] + 2]), first[-1])
        self._run_tokens = self.tokens.firsts[self._run_sections]
        self._run_bytes = self.tokens.text_starts[self._run_sections]
        self._words, self._pairs = self._token_slots()
        buffer = self.tokens.buffer
        self._four_bytes: Slots = np.ndarray(len(buffer) - 3, "<u4", buffer, strides=(1,))

    def vectors(self) -> Iterator[Vector]:
        tokens, spans = self._run_tokens.tolist(), self._run_bytes.tolist()
        for text in range(0, len(tokens) - 1, 2):
            pieces = [CONSTANT_SLOTS]
            for group in (TEXT, HEAD):
                read = _tokens_read(tokens, text, group)
                pieces += [self._words[read], self._pairs[read]]
                pieces.append(self._grams(_grams_read(spans, text, group), group))
            slots = np.concatenate(pieces)
            slots.sort()
            is_first = np.ones(len(slots), bool)
            np.not_equal(slots[1:], slots[:-1], out=is_first[1:])
            slots = slots.compress(is_first)
            yield Vector(slots, slots.searchsorted(GROUP_STARTS))

    def occurrences(self) -> Iterator[Occurrences]:
        """Where the first message's features come from."""
        starts = self.tokens.starts
        for group in (TEXT, HEAD):
            read = _tokens_read(self._run_tokens.tolist(), 0, group)
            partner = np.arange(read.start, read.stop) + self._has_next[read]
            yield Occurrences(self._words[read], [starts[read]])
            yield Occurrences(self._pairs[read], [starts[read], starts[partner]])
            read = _grams_read(self._run_bytes.tolist(), 0, group)
            first_byte = np.arange(read.start, read.stop)
            yield Occurrences(self._grams(read, group), [first_byte + byte for byte in range(4)])

    def _token_slots(self) -> tuple[Slots, Slots]:
        """Each token's slot, and that of the pair which it begins."""
        tokens = self.tokens
        salts = np.array([_salt(field) for _, field in self.sections], np.uint64)
        words = tokens.hashes(tokens.starts, tokens.ends) ^ salts.repeat(np.diff(tokens.firsts))
        words = scramble(words)
        # A section's last token pairs with nothing, which marks it as the last.
        self._has_next = np.ones(len(words), bool)
        self._has_next[tokens.firsts[tokens.firsts > 0] - 1] = False
        pairs = scramble(words * np.uint64(3) + np.roll(words, -1) * self._has_next)
        run_lengths = np.diff(self._run_tokens)
        groups = np.arange(len(run_lengths)) % 2
        start = (GROUP_STARTS[groups] + 1).repeat(run_lengths)
        size = (np.array(GROUP_SIZES, np.uint64)[groups] - 1).repeat(run_lengths)
        return _into_range(words, start, size), _into_range(pairs, start, size)

    def _grams(self, read: slice, group: int) -> Slots:
        slots = self._four_bytes[read] * np.uint32(0x9E3779B1)
        slots >>= np.uint32(32 - _GRAM_BITS)
        slots += GROUP_STARTS[TEXT_GRAMS + group]
        return slots


def _sections(message: Message) -> list[tuple[bytes, bytes]]:
    fields = usable_fields(message.head)
    order = b" ".join([name for _, name in fields]).replace(b"-", b"")
    return [
        (fold(message.subject[:BODY_CHARACTERS]), b"subject"),
        (fold(message.text[:BODY_CHARACTERS]), b"body"),
        *[(fold(text), field.encode()) for field, text in signals(message) if text],
        *fields,
        (order, b"header order"),
    ]


def _tokens_read(run_tokens: list[int], text_run: int, group: int) -> slice:
    start, end = run_tokens[text_run + group : text_run + group + 2]
    return slice(start, min(end, start + (BODY_TOKENS, HEAD_TOKENS)[group]))


def _grams_read(run_bytes: list[int], text_run: int, group: int) -> slice:
    start, end = run_bytes[text_run + group : text_run + group + 2]
    return slice(start, max(start, min(end - 3, start + GRAM_BYTES)))


def _into_range(hashes: Hashes, start: Slots, size: Hashes) -> Slots:
    scaled = (hashes >> np.uint64(32)) * size >> np.uint64(32)
    return scaled.astype(np.uint32) + start


def vectors_of(messages: Sequence[Message]) -> list[Vector]:
    """The features of each message."""
    vectors: list[Vector] = []
    for start in range(0, len(messages), _MESSAGES_AT_ONCE):
        vectors += Layout(messages[start : start + _MESSAGES_AT_ONCE]).vectors()
    return vectors
