"""The word table: exact counts of whole words, in a form that a person can query."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress

import msgspec
import numpy as np
from numpy.typing import NDArray

from nbcore.features.tokens import SPELLING, WORD_BYTES
from nbcore.features.words import WordCounts
from nbcore.models.naive_bayes import Counts, Vocabulary
from nbcore.store.database import AMONG, Database, as_json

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


def vocabulary(db: Database) -> Vocabulary:
    return _read_vocabulary(db.value("SELECT value FROM settings WHERE name = 'vocabulary'"))


@lru_cache(maxsize=2)
def _read_vocabulary(stored: str | None) -> Vocabulary:
    if stored is None:
        return Vocabulary()
    messages, occurrences, (spam, ham) = msgspec.json.decode(stored)
    return Vocabulary(tuple(messages), tuple(occurrences), (dict(spam), dict(ham)))


def look_up(db: Database, words: Sequence[str]) -> Counts:
    """A row for each word, all 0 if it is unknown."""
    source = "json_each(?) JOIN words ON word = value"
    found = db.integers(f"key, {_COUNTS}", source, [as_json(words)])
    counts = np.zeros((len(words), 4), np.int64)
    counts[found[:, 0]] = found[:, 1:]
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
    spellings, counts = in_order(gain)
    words = list(map(bytes.decode, spellings.tolist()))
    before = look_up(db, words)
    after = before + counts
    is_used = np.asarray(after.any(axis=1))
    rows = zip(compress(words, is_used.tolist()), *after[is_used].T.tolist(), strict=True)
    db.insert("REPLACE INTO words VALUES {}", rows)
    if not is_used.all():
        unused = compress(words, (~is_used).tolist())
        db.execute(f"DELETE FROM words WHERE word {AMONG}", [as_json(unused)])

    old = vocabulary(db)
    histograms = [each.copy() for each in old.histograms]
    for used, change in ((before[before.any(axis=1)], -1), (after[is_used], 1)):
        for total, column in zip(histograms, used.T[2:], strict=True):
            for value, times in histogram(column).items():
                total[value] = total.get(value, 0) + change * times
    totals = [
        np.add(old.messages, joined).tolist(),
        np.add(old.occurrences, counts[:, :2].sum(axis=0)).tolist(),
        [[pair for pair in each.items() if pair[1] > 0] for each in histograms],
    ]
    # The histograms have thousands of entries, for which `settings` is too slow for a click.
    stored = msgspec.json.encode(totals).decode()
    db.execute("REPLACE INTO settings VALUES ('vocabulary', ?)", [stored])


def in_order(gain: WordCounts) -> WordCounts:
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
