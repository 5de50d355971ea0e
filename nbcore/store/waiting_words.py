"""Changes to the word table that wait, so that a common word's row is not written for every batch.

`words.SCHEMA` has their table. They are settled oldest first, so no count goes below 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nbcore.features.tokens import SPELLING
from nbcore.features.words import WordCounts
from nbcore.store import words
from nbcore.store.database import Database
from nbcore.store.packing import pack, unpack

MOST_BYTES = 3 << 20  # by `size`: about half a million words

_WORDS_A_STEP = 5000
_WORDS_AT_ONCE = 100_000  # a bound on the memory that adding up takes
_NO_WORDS = WordCounts(np.empty(0, SPELLING), np.empty((0, 4), np.int64))


class Waiting(NamedTuple):
    """A row of the table."""

    rowid: int | None
    spam: int
    ham: int
    words: bytes
    counts: bytes


def add(db: Database, gain: WordCounts, joined: tuple[int, int]) -> None:
    _put(db, [_packed(None, gain, joined)])


def count(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM waiting_words"))


def size(db: Database) -> int:
    """In bytes of compressed words. It is 0 only if nothing waits."""
    return int(db.value("SELECT total(length(words)) FROM waiting_words"))


def oldest(db: Database, limit: int = -1) -> list[Waiting]:
    rows = db.rows("SELECT rowid, * FROM waiting_words ORDER BY rowid LIMIT ?", [limit])
    return [Waiting(*row) for row in rows]


def total(batches: Sequence[Waiting]) -> tuple[WordCounts, tuple[int, int]]:
    """What the word table is to gain, and how many messages joined each class."""
    parts, unmerged = [_NO_WORDS], 0
    for each in batches:
        spellings = np.frombuffer(unpack(each.words), SPELLING)
        parts.append(
            WordCounts(spellings, np.frombuffer(unpack(each.counts), "<i4").reshape(-1, 4))
        )
        if (unmerged := unmerged + len(spellings)) > _WORDS_AT_ONCE:
            parts, unmerged = [WordCounts.total(parts)], 0
    joined = sum(each.spam for each in batches), sum(each.ham for each in batches)
    return WordCounts.total(parts), joined


def settle(db: Database, limit: int = -1) -> None:
    """Move the oldest batches into the word table."""
    if batches := oldest(db, limit):
        words.add(db, *total(batches))
        _delete(db, batches)


def regrouped(batches: Sequence[Waiting]) -> list[Waiting]:
    """The same changes with each word in one batch, and the batches in the word table's order."""
    gain, (spam, ham) = total(batches)
    spellings, counts = words.in_order(gain)
    pieces = [slice(at, at + _WORDS_A_STEP) for at in range(0, len(spellings) or 1, _WORDS_A_STEP)]
    # Messages join first and leave last, so that no word is ever in more of them than there are.
    joins = np.zeros((len(pieces), 2), np.int64)
    joins[0] += max(spam, 0), max(ham, 0)
    joins[-1] += min(spam, 0), min(ham, 0)
    first = (batches[-1].rowid or 0) + 1 - len(pieces)  # still ahead of any that come meanwhile
    return [
        _packed(first + n, WordCounts(spellings[some], counts[some]), tuple(joins[n].tolist()))
        for n, some in enumerate(pieces)
    ]


def replace(db: Database, old: list[Waiting], new: list[Waiting]) -> None:
    """Unless the old ones have been settled or regrouped since they were read."""
    if oldest(db, len(old)) == old:
        _delete(db, old)
        _put(db, new)


def _packed(rowid: int | None, gain: WordCounts, joined: tuple[int, int]) -> Waiting:
    counts = gain.counts.astype("<i4").tobytes()
    return Waiting(rowid, joined[0], joined[1], pack(gain.words.tobytes()), pack(counts))


def _put(db: Database, batches: Sequence[Waiting]) -> None:
    db.insert("INSERT INTO waiting_words (rowid, spam, ham, words, counts) VALUES {}", batches)


def _delete(db: Database, batches: Sequence[Waiting]) -> None:
    db.execute("DELETE FROM waiting_words WHERE rowid <= ?", [batches[-1].rowid])
