"""What parsing gave for each message, so that no message is parsed twice.

The model learned exactly these vectors, so it can unlearn them whatever the parser has become.
"""

from collections.abc import Iterable, Sequence

import msgspec
import numpy as np

from nbcore.errors import DamagedLibraryError
from nbcore.features.vectors import SLOTS, Vector
from nbcore.mail import Message
from nbcore.store.database import AMONG, Database, as_json
from nbcore.store.packing import pack, pack_lightly, unpack

SCHEMA = """
CREATE TABLE parsed (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    -- Compressed uint16s: how many slots share each upper half, then each slot's lower half.
    vector BLOB NOT NULL,
    message BLOB NOT NULL  -- a Message in MessagePack, compressed
);
"""

_BOUNDS = np.arange(0, SLOTS + (1 << 16), 1 << 16, dtype=np.uint32)
_UPPER_HALVES = _BOUNDS[:-1]
_DECODER = msgspec.msgpack.Decoder(Message)


def encode(vector: Vector, message: Message) -> tuple[bytes, bytes]:
    bounds = vector.slots.searchsorted(_BOUNDS)
    halves = np.concatenate((bounds[1:] - bounds[:-1], vector.slots), dtype="<u2", casting="unsafe")
    return pack_lightly(halves.tobytes()), pack(msgspec.msgpack.encode(message))


def put(db: Database, encoded: Iterable[tuple[int, tuple[bytes, bytes]]]) -> None:
    db.insert("REPLACE INTO parsed VALUES {}", [(id, *row) for id, row in encoded])


def vectors(db: Database, ids: Sequence[int]) -> dict[int, Vector]:
    """In the order of `ids`."""
    rows = dict(db.rows(f"SELECT id, vector FROM parsed WHERE id {AMONG}", [as_json(ids)]))
    return {id: _decode_vector(_unpacked(db, rows.get(id))) for id in ids}


def message(db: Database, id: int) -> Message:
    return decode_message(encoded_message(db, id))


def encoded_message(db: Database, id: int) -> bytes:
    return _unpacked(db, db.value("SELECT message FROM parsed WHERE id = ?", [id]))


def decode_message(encoded: bytes) -> Message:
    return _DECODER.decode(encoded)


def _unpacked(db: Database, packed: bytes | None) -> bytes:
    if packed is None:
        raise DamagedLibraryError(f"The library {db.path} is damaged.")
    return unpack(packed)


def _decode_vector(data: bytes) -> Vector:
    halves = np.frombuffer(data, "<u2")
    slots = _UPPER_HALVES.repeat(halves[: len(_UPPER_HALVES)])
    slots |= halves[len(_UPPER_HALVES) :]
    return Vector.of(slots)
