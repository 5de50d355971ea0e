"""The search index.

It is made from the words that learning has already found, which costs a fraction of what a second
tokeniser would, and finds a word however it is disguised, just as the models do.
"""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.tokens import SPELLING, WORD_BYTES, Spellings
from nbcore.features.words import WordBag, distinct
from nbcore.store.database import Database
from nbcore.store.packing import pack, unpack

SCHEMA = """
-- A segment indexes up to 256 messages.
CREATE TABLE segments (segment INTEGER PRIMARY KEY, ids BLOB NOT NULL /* little-endian int64 */);
-- Its words are spread over shelves by their first two bytes, so that a search reads one shelf.
CREATE TABLE shelves (
    shelf INTEGER NOT NULL,
    segment INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE,
    words BLOB NOT NULL,  -- fixed-width spellings, compressed
    holders BLOB NOT NULL,  -- compressed: each word's number of holders less 1, then their places
    UNIQUE (segment, shelf)
);
"""

SEGMENT_MESSAGES = 256
_SHELVES = 16
_SHELVES_AT_ONCE = 32

Ids = NDArray[np.int64]


class _Postings(NamedTuple):
    """Message ids[i] holds words[word[i]]."""

    words: Spellings
    word: NDArray[np.integer]
    ids: Ids


def _shelf(words: Spellings) -> NDArray[np.uint8]:
    first_two = words.view("<u2")[:: WORD_BYTES // 2]
    return np.asarray((first_two * np.uint16(40503)) >> 12, np.uint8)


def add(db: Database, bag: WordBag, ids: Ids) -> None:
    """Index a batch. Message i of the bag has ids[i], or is left out if that is 0."""
    holders = ids.take(bag.message)
    postings = _Postings(bag.words, bag.word[holders > 0], holders[holders > 0])
    ids = ids[ids > 0]
    # Mail that trickles in joins the last segment, or searching would slow with each arrival.
    for segment, stored in db.rows("SELECT * FROM segments ORDER BY segment DESC LIMIT 1"):
        earlier = np.frombuffer(stored, "<i8")
        if 0 < len(ids) <= SEGMENT_MESSAGES // 2 - len(earlier):
            postings = _join(_take_out(db, segment, earlier), postings)
            ids = np.append(earlier, ids)
    _write(db, postings, ids)


def remove(db: Database, ids: Collection[int]) -> None:
    unwanted = np.array(list(ids))
    for segment, held in _segments(db).items():
        if (goes := np.isin(held, unwanted)).any():
            words, word, holders = _take_out(db, segment, held)
            stays = ~np.isin(holders, held[goes])
            _write(db, _Postings(words, word[stays], holders[stays]), held[~goes])


def clear(db: Database) -> None:
    db.execute("DELETE FROM segments")


def indexed_ids(db: Database) -> Ids:
    return np.concatenate([np.empty(0, np.int64), *_segments(db).values()])


def holders_of(db: Database, word: bytes, as_prefix: bool) -> Ids:
    """The ids of the messages that hold a word, or any word that begins so. Ids may repeat."""
    spelling = np.array([word], SPELLING)
    compared = len(word) if as_prefix and len(word) > 1 else WORD_BYTES
    mask = np.array([b"\xff" * compared], SPELLING).view("<u8")
    wanted = spelling.view("<u8")
    shelves = db.execute(
        "SELECT ids, words, holders FROM segments CROSS JOIN shelves USING (segment)"
        " WHERE shelf = ?",
        [int(_shelf(spelling)[0])],
    )
    found = [np.empty(0, np.int64)]
    while rows := list(islice(shelves, _SHELVES_AT_ONCE)):
        words, counts, places, firsts = _read_shelves([row[1:] for row in rows])
        chunks = words.view("<u8").reshape(-1, len(mask))
        near = np.flatnonzero(chunks[:, 0] & mask[0] == wanted[0])
        matches = near[(chunks[near] & mask == wanted).all(axis=1)]
        is_match = np.bincount(matches, minlength=len(words)) > 0
        row = firsts.searchsorted(matches, "right").repeat(counts[matches]) - 1
        ids = b"".join([ids.ljust(8 * SEGMENT_MESSAGES) for ids, _, _ in rows])
        found.append(
            np.frombuffer(ids, "<i8")[row * SEGMENT_MESSAGES + places[is_match.repeat(counts)]]
        )
    return np.concatenate(found)


def _segments(db: Database) -> dict[int, Ids]:
    return {key: np.frombuffer(ids, "<i8") for key, ids in db.rows("SELECT * FROM segments")}


def _read_shelves(
    rows: Sequence[tuple[bytes, bytes]],
) -> tuple[Spellings, NDArray[np.int64], NDArray[np.uint8], NDArray[np.int64]]:
    """The words, each one's number of holders, the holders' places, and each row's first word."""
    words, holders = ([unpack(row[column]) for row in rows] for column in (0, 1))
    sizes = [len(each) // WORD_BYTES for each in words]
    counts = b"".join([each[:size] for each, size in zip(holders, sizes, strict=True)])
    places = b"".join([each[size:] for each, size in zip(holders, sizes, strict=True)])
    return (
        np.frombuffer(b"".join(words), SPELLING),
        np.frombuffer(counts, np.uint8).astype(np.int64) + 1,
        np.frombuffer(places, np.uint8),
        np.cumsum([0, *sizes]),
    )


def _take_out(db: Database, segment: int, ids: Ids) -> _Postings:
    rows = db.rows("SELECT words, holders FROM shelves WHERE segment = ?", [segment])
    db.execute("DELETE FROM segments WHERE segment = ?", [segment])
    words, counts, places, _ = _read_shelves(rows)
    return _Postings(words, np.arange(len(words)).repeat(counts), ids[places])


def _join(one: _Postings, other: _Postings) -> _Postings:
    words, which = distinct(np.concatenate([one.words, other.words]))
    word = np.append(one.word, other.word + len(one.words))
    return _Postings(words, which[word], np.append(one.ids, other.ids))


def _write(db: Database, postings: _Postings, ids: Ids) -> None:
    if not len(ids):
        return
    ids = np.sort(ids)
    segment = db.value(
        "INSERT INTO segments (ids) VALUES (?) RETURNING segment", [ids.astype("<i8").tobytes()]
    )
    counts = np.bincount(postings.word, minlength=len(postings.words))
    held = np.flatnonzero(counts)
    shelves = _shelf(postings.words)[held]
    order = held[np.argsort(shelves, kind="stable")]
    rank = np.empty(len(counts), np.uint32)
    rank[order] = np.arange(len(order))
    keys = rank.take(postings.word) << 8 | ids.searchsorted(postings.ids).astype(np.uint32)
    places = np.sort(keys).astype(np.uint8)
    words, counts = postings.words.take(order), counts[order]
    word_ends = np.cumsum(np.bincount(shelves, minlength=_SHELVES)).tolist()
    place_ends = np.append(0, np.cumsum(counts))
    fewer = (counts - 1).astype(np.uint8)
    for shelf, (start, end) in enumerate(zip([0, *word_ends], word_ends, strict=False)):
        if start < end:
            holders = (
                fewer[start:end].tobytes() + places[place_ends[start] : place_ends[end]].tobytes()
            )
            row = [shelf, segment, pack(words[start:end].tobytes()), pack(holders)]
            db.execute("INSERT INTO shelves VALUES (?, ?, ?, ?)", row)
