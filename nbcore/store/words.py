"""The word table: exact counts of whole words, in a form that a person can query."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from nbcore.features.tokens import SPELLING, WORD_BYTES
from nbcore.features.words import WordCounts
from nbcore.models.naive_bayes import Counts, Vocabulary
from nbcore.store import settings
from nbcore.store.database import Database, as_json
from nbcore.store.packing import pack, unpack

SCHEMA = """
-- Words of the subjects and bodies of labelled messages, folded as the tokeniser folds them.
CREATE TABLE words (
    word TEXT PRIMARY KEY,
    in_spam INTEGER NOT NULL,  -- occurrences
    in_ham INTEGER NOT NULL,
    spam_messages INTEGER NOT NULL,
    ham_messages INTEGER NOT NULL
) WITHOUT ROWID;
-- An import's counts wait here, so that a common word's row is not written for every batch.
CREATE TABLE waiting_words (
    spam INTEGER NOT NULL,  -- messages that joined the class
    ham INTEGER NOT NULL,
    words BLOB NOT NULL,
    counts BLOB NOT NULL
);
"""

_COUNTS = "in_spam, in_ham, spam_messages, ham_messages"
_NO_WORDS = WordCounts(np.empty(0, SPELLING), np.empty((0, 4), np.int64))


def vocabulary(db: Database) -> Vocabulary:
    return _read_vocabulary(db.value("SELECT value FROM settings WHERE name = 'vocabulary'"))


@lru_cache(maxsize=2)
def _read_vocabulary(stored: str | None) -> Vocabulary:
    if stored is None:
        return Vocabulary()
    messages, occurrences, (spam, ham) = json.loads(stored)
    return Vocabulary(tuple(messages), tuple(occurrences), (dict(spam), dict(ham)))


def look_up(db: Database, words: Sequence[str]) -> Counts:
    """A row for each word, all 0 if it is unknown."""
    sql = f"SELECT key, {_COUNTS} FROM json_each(?) JOIN words ON word = value"
    found = np.fromiter(chain.from_iterable(db.rows(sql, [as_json(words)])), np.int64)
    counts = np.zeros((len(words), 4), np.int64)
    counts[found[::5]] = found.reshape(-1, 5)[:, 1:]
    return counts


def commonest(db: Database, prefix: str, limit: int) -> WordCounts:
    clauses = "WHERE word BETWEEN ? AND ? ORDER BY spam_messages + ham_messages DESC, word LIMIT ?"
    return _select(db, clauses, [prefix, prefix + "\U0010ffff", limit])


def everything(db: Database) -> WordCounts:
    return _select(db, "", [])


def _select(db: Database, clauses: str, arguments: Sequence[str | int]) -> WordCounts:
    rows = db.execute(f"SELECT CAST(word AS BLOB), {_COUNTS} FROM words {clauses}", arguments)
    table = np.fromiter(rows, f"{SPELLING}, i8, i8, i8, i8")
    return WordCounts(table["f0"].copy(), np.column_stack([table[f"f{n}"] for n in range(1, 5)]))


def histogram(column: NDArray[np.int64]) -> dict[int, int]:
    values, times = np.unique(column, return_counts=True)
    return dict(zip(values.tolist(), times.tolist(), strict=True))


def add(db: Database, gain: WordCounts, joined: tuple[int, int]) -> None:
    """Change the counts, and the totals and histograms with them."""
    words, counts = _in_order(gain)
    returned = db.executemany(
        """
        INSERT INTO words VALUES (CAST(? AS TEXT), ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            in_spam = in_spam + excluded.in_spam,
            in_ham = in_ham + excluded.in_ham,
            spam_messages = spam_messages + excluded.spam_messages,
            ham_messages = ham_messages + excluded.ham_messages
        RETURNING spam_messages, ham_messages
        """,
        zip(words.tolist(), *counts.T.tolist(), strict=True),
    )
    after = np.fromiter(chain.from_iterable(returned), np.int64).reshape(-1, 2)
    unused = words[~after.any(axis=1)].tolist()
    db.executemany("DELETE FROM words WHERE word = CAST(? AS TEXT)", zip(unused))

    old = vocabulary(db)
    histograms = [Counter(each) for each in old.histograms]
    for messages, change in ((after - counts[:, 2:], -1), (after, 1)):
        for total, column in zip(histograms, messages[messages.any(axis=1)].T, strict=True):
            total.update({value: change * times for value, times in histogram(column).items()})
    totals = [
        np.add(old.messages, joined).tolist(),
        np.add(old.occurrences, counts[:, :2].sum(axis=0)).tolist(),
        [list((+each).items()) for each in histograms],
    ]
    settings.put(db, "vocabulary", totals)


def defer(db: Database, gain: WordCounts, joined: tuple[int, int]) -> None:
    arrays = pack(gain.words.tobytes()), pack(gain.counts.astype("<i4").tobytes())
    db.execute("INSERT INTO waiting_words VALUES (?, ?, ?, ?)", [*joined, *arrays])


def batches_waiting(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM waiting_words"))


def waiting(db: Database, limit: int = -1) -> tuple[WordCounts, tuple[int, int]]:
    """The total of the oldest batches that wait, and how many messages joined each class."""
    rows = db.rows("SELECT * FROM waiting_words ORDER BY rowid LIMIT ?", [limit])
    parts = [
        WordCounts(
            np.frombuffer(unpack(spellings), SPELLING),
            np.frombuffer(unpack(numbers), "<i4").reshape(-1, 4),
        )
        for *_, spellings, numbers in rows
    ]
    joined = sum(row[0] for row in rows), sum(row[1] for row in rows)
    return WordCounts.total([_NO_WORDS, *parts]), joined


def settle(db: Database, limit: int = -1) -> None:
    """Move the oldest batches that wait into the table."""
    if batches_waiting(db):
        add(db, *waiting(db, limit))
        oldest = "SELECT rowid FROM waiting_words ORDER BY rowid LIMIT ?"
        db.execute(f"DELETE FROM waiting_words WHERE rowid IN ({oldest})", [limit])


def regroup_waiting(db: Database, words_each: int) -> None:
    """Put each word that waits into one batch, and the batches in the table's order."""
    gain, joined = waiting(db)
    db.execute("DELETE FROM waiting_words")
    words, counts = _in_order(gain)
    for start in range(0, max(len(words), 1), words_each):
        some = slice(start, start + words_each)
        defer(db, WordCounts(words[some], counts[some]), (0, 0) if start else joined)


def _in_order(gain: WordCounts) -> WordCounts:
    """Near enough to the table's own order to write each of its pages once."""
    order = np.argsort(gain.words.view(">u8")[:: WORD_BYTES // 8])
    return WordCounts(gain.words[order], gain.counts[order])


def clear(db: Database) -> None:
    db.execute("DELETE FROM words; DELETE FROM waiting_words")
    db.execute("DELETE FROM settings WHERE name = 'vocabulary'")


def scrub(db: Database) -> None:
    """Rewrite the table, since a page that was split can keep a stale copy of a deleted word."""
    db.execute(
        """
        CREATE TEMP TABLE kept AS SELECT * FROM words;
        DELETE FROM words;
        INSERT INTO words SELECT * FROM kept;
        DROP TABLE kept;
        """
    )
