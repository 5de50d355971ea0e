"""What each message is grouped by: its address, its mailing list and a sketch of its text."""

import hashlib
import struct
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.sketch import SKETCH_BYTES, sketch
from nbcore.mail import Message
from nbcore.mail.lists import list_id
from nbcore.store.database import AMONG, Database, as_json

SCHEMA = """
-- Narrow, because all of it is read at once.
CREATE TABLE group_keys (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    packed BLOB NOT NULL  -- a KEYS
);
CREATE TABLE list_names (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    name TEXT NOT NULL  -- the List-Id header
);
"""

KEYS = np.dtype(
    [
        ("id", "<i8"),
        ("address", "<u8"),
        ("list", "<u8"),  # 0 for none
        ("attachment", "?"),
        ("sketch", "u1", SKETCH_BYTES),
    ]
)
_NAME_CHARACTERS = 500


class Keys(NamedTuple):
    packed: bytes  # without the id
    list_name: str


class Names(NamedTuple):
    sender: str
    address: str
    subject: str
    list_name: str


def keys_of(message: Message, list_name: str, folded_text: bytes) -> Keys:
    list_name = list_name[-_NAME_CHARACTERS:]
    address, in_list = address_of(message.sender, message.sender_address), list_id(list_name)
    facts = hashed(address), hashed(in_list) if in_list else 0, bool(message.attachments)
    return Keys(struct.pack("<QQ?", *facts) + sketch(folded_text), list_name)


def address_of(sender: str, address: str) -> str:
    """A sender with no address goes by its name."""
    return (address or sender)[:_NAME_CHARACTERS].lower()


def hashed(key: str) -> int:
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest())


def put(db: Database, keys: list[tuple[int, Keys]]) -> None:
    rows = [(id, struct.pack("<q", id) + each.packed) for id, each in keys]
    db.executemany("REPLACE INTO group_keys VALUES (?, ?)", rows)
    names = [(id, each.list_name) for id, each in keys if each.list_name]
    db.executemany("REPLACE INTO list_names VALUES (?, ?)", names)


def load(db: Database, size: int) -> NDArray[np.void]:
    """By id. Joining them in SQL is several times faster than fetching each."""
    joined = db.value("SELECT CAST(group_concat(packed, '') AS BLOB) FROM group_keys")
    stored, keys = np.frombuffer(joined or b"", KEYS), np.zeros(size, KEYS)
    whole = f"V{KEYS.itemsize}"
    keys.view(whole)[stored["id"]] = stored.view(whole)
    return keys


def names(db: Database, ids: Iterable[int]) -> dict[int, Names]:
    sql = f"""SELECT id, sender, address, subject, coalesce(name, '')
              FROM messages LEFT JOIN list_names USING (id) WHERE id {AMONG}"""
    return {row[0]: Names(*row[1:]) for row in db.rows(sql, [as_json(ids)])}
