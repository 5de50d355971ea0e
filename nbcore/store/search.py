"""The search index. It is given folded text, so it finds a word however that is disguised."""

from collections.abc import Iterable

from nbcore.features.folding import fold
from nbcore.features.words import MAX_TEXT_CHARACTERS
from nbcore.mail import Message
from nbcore.store.database import AMONG, Database, Ids, as_json

# The ascii tokeniser cuts folded text where the models' does. Merging less often speeds imports.
SCHEMA = """
CREATE VIRTUAL TABLE search USING fts5 (
    sender, subject, body, content = '', contentless_delete = 1, tokenize = ascii
);
INSERT INTO search (search, rank) VALUES ('automerge', 16), ('crisismerge', 64);
INSERT INTO search (search, rank) VALUES ('hashsize', 8000000);
"""

Texts = tuple[bytes, bytes, bytes]


def texts_of(message: Message) -> Texts:
    return fold(message.sender), fold(message.subject), fold(message.text[:MAX_TEXT_CHARACTERS])


def add(db: Database, texts: Iterable[tuple[int, Texts]]) -> None:
    sql = "INSERT INTO search (rowid, sender, subject, body) VALUES (?, ?, ?, ?)"
    db.executemany(sql, [(id, *each) for id, each in texts])


def remove(db: Database, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM search WHERE rowid {AMONG}", [as_json(ids)])


def scrub(db: Database) -> None:
    """Rewrite the index, which until then only hides the words of removed messages."""
    db.execute("INSERT INTO search (search) VALUES ('optimize')")


def clear(db: Database) -> None:
    db.execute("INSERT INTO search (search) VALUES ('delete-all')")


def indexed_ids(db: Database) -> Ids:
    return db.ids("SELECT rowid AS id FROM search ORDER BY rowid")


def matching(db: Database, terms: Iterable[tuple[str, bool]]) -> Ids:
    """The messages with every term: a folded word, and whether it may be the start of another."""
    query = " ".join(
        '"{}"{}'.format(word.replace('"', " "), "*" * prefix) for word, prefix in terms
    )
    return db.ids("SELECT rowid AS id FROM search WHERE search MATCH ?", [query or '""'])
