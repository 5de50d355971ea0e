"""The search index. It is given folded text, so it finds a word however that is disguised."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import fold
from nbcore.features.words import MAX_TEXT_CHARACTERS
from nbcore.mail import Message
from nbcore.mail.charsets import decode_header
from nbcore.store import grouping
from nbcore.store.database import AMONG, Database, Ids, as_json

# The ascii tokeniser cuts folded text where the models' does. Merging less often speeds imports.
SCHEMA = (
    """
CREATE VIRTUAL TABLE search USING fts5 (
    sender, subject, body, content = '', contentless_delete = 1, tokenize = ascii
);
INSERT INTO search (search, rank) VALUES ('automerge', 16), ('crisismerge', 64);
INSERT INTO search (search, rank) VALUES ('hashsize', 8000000);
-- Operators match any part of a field, which an index of words cannot do, so these are scanned.
CREATE TABLE search_fields (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    "from" BLOB NOT NULL,
    "to" BLOB NOT NULL,
    subject BLOB NOT NULL,
    list BLOB NOT NULL
);
"""
    + grouping.SCHEMA
)

_HEADER = re.compile(rb"\n(to|b?cc|list-id|in-reply-to)[ \t]*+:(.*+(?:\n[ \t].*+)*+)", re.I)
_FIELD_BYTES = 10_000


class Texts(NamedTuple):
    words: tuple[bytes, bytes, bytes]
    fields: tuple[bytes, ...]
    keys: grouping.Keys


def texts_of(message: Message) -> Texts:
    recipients: list[bytes] = []
    others: dict[bytes, bytes] = {}
    for name, value in _HEADER.findall(b"\n" + message.head):
        if len(name) <= len("bcc"):
            recipients.append(value)
        else:
            others.setdefault(name.lower(), value)
    to, in_list = (
        decode_header(value[:_FIELD_BYTES]) if value else ""
        for value in (b",".join(recipients), others.get(b"list-id"))
    )
    fields = tuple(map(as_field, (message.sender, to, message.subject, in_list)))
    body = fold(message.text[:MAX_TEXT_CHARACTERS])
    # Replies that quote one message are not copies of each other.
    keys = grouping.keys_of(message, in_list, b"" if b"in-reply-to" in others else body)
    return Texts((b"%b %b" % (fields[0], fields[3]), fields[2], body), fields, keys)


def as_field(text: str) -> bytes:
    return b" ".join(fold(text[:_FIELD_BYTES]).split())


def add(db: Database, texts: Sequence[tuple[int, Texts]]) -> None:
    # Row by row, since the index writes a segment whenever a statement of several rows begins.
    sql = "INSERT INTO search (rowid, sender, subject, body) VALUES (?, ?, ?, ?)"
    db.executemany(sql, [(id, *each.words) for id, each in texts])
    db.insert("REPLACE INTO search_fields VALUES {}", [(id, *each.fields) for id, each in texts])
    grouping.put(db, [(id, each.keys) for id, each in texts])


def remove(db: Database, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM search WHERE rowid {AMONG}", [as_json(ids)])


def scrub(db: Database) -> None:
    """Rewrite the index, which until then only hides the words of removed messages."""
    db.execute("INSERT INTO search (search) VALUES ('optimize')")


def clear(db: Database) -> None:
    db.execute("INSERT INTO search (search) VALUES ('delete-all')")


def indexed_ids(db: Database) -> Ids:
    return db.ids("SELECT rowid AS id FROM search ORDER BY rowid")


def matching(db: Database, phrases: Iterable[tuple[str, bool]]) -> Ids:
    """The messages with every phrase: folded words, and whether the last may begin a longer one."""
    query = " ".join(
        '"{}"{}'.format(words.replace('"', " "), "*" * prefix) for words, prefix in phrases
    )
    return db.ids("SELECT rowid AS id FROM search WHERE search MATCH ?", [query])


def with_text(db: Database, field: str, text: str) -> Ids:
    """`field` is one of `query.FIELDS`."""
    return db.ids(f'SELECT id FROM search_fields WHERE instr("{field}", ?)', [as_field(text)])


def dated(db: Database, moment: int, is_after: bool) -> Ids:
    return db.ids(f"SELECT id FROM messages WHERE date {'>=' if is_after else '<'} ?", [moment])


def arrival_times(db: Database, ids: Ids, size: int) -> NDArray[np.float64]:
    """The date stands in where no source knew the time of delivery. With neither, it is -inf."""

    def least(table: str, id: str, time: str, among: Ids) -> NDArray[np.float64]:
        source, arguments = f"{table} WHERE {time} NOTNULL", []
        if len(among) < size // 4:  # or else reading them all is quicker
            source, arguments = f"{source} AND {id} {AMONG}", [as_json(among.tolist())]
        found, times = db.integers(f"{id}, {time}", source, arguments).T
        by_id = np.full(size, np.inf)
        np.minimum.at(by_id, found, times.astype(np.float64))
        return by_id[among]

    times = least("locations", "message", "arrived", ids)
    times[np.isinf(times)] = least("messages", "id", "date", ids[np.isinf(times)])
    return np.where(np.isinf(times), -np.inf, times)


def folder_names(db: Database) -> list[tuple[int, str]]:
    return db.rows("SELECT id, name FROM folders")
