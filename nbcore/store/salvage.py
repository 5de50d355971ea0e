"""Moves what can be read of a damaged library into an empty one, under the same ids."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import apsw
import zstandard

from nbcore.errors import DamagedLibraryError
from nbcore.results import Progress
from nbcore.store import labels, messages
from nbcore.store.backups import untouched
from nbcore.store.database import Database
from nbcore.store.packing import unpack
from nbcore.store.pages import pages_of

_FOUND_ON_PAGES = {"messages", "bodies", "labels"}
# These are worked out again, or describe work on messages that may be gone.
_LEFT_BEHIND = {
    *("words", "waiting_words", "checkpoint", "unsaved", "segments", "shelves", "scores"),
    *("actions", "journal", "bookmarks", "sqlite_sequence"),
}
_SETTINGS_LEFT_BEHIND = ("vocabulary", "rescored")


class Listed(NamedTuple):
    identity: bytes
    traits: int
    withdrawn: int


@dataclass
class Remains:
    """Rows are known by their shape, since the schema may be lost."""

    path: Path
    listed: dict[int, Listed] = field(default_factory=dict)
    labels: dict[int, tuple[Any, ...]] = field(default_factory=dict)

    def bodies(self, progress: Progress) -> Iterator[tuple[int, bytes]]:
        """Yield each message whose checksum holds, and note the other rows on the way."""
        seen = set()
        with pages_of(self.path) as pages:
            for done, number in enumerate(pages.numbers):
                for id, values in pages.rows(number):
                    match values:
                        case [None, bytes(packed)] if id not in seen and (raw := _intact(packed)):
                            seen.add(id)
                            yield id, raw
                        case [None, bytes(), _, bytes(), bytes(), bytes(), int(traits), 0 | 1]:
                            self.listed[id] = Listed(values[1], traits, values[-1])
                        case [None, -1 | 0 | 1, 0 | 1 | 2 | 3, *_] if _fits_labels(values):
                            self.labels[id] = tuple(values[1:])
                if done % 256 == 0:
                    progress(done, len(pages.numbers))

    def labels_by_identity(self) -> dict[str, tuple[int, int]]:
        known = self.labels.keys() & self.listed.keys()
        return {self.listed[id].identity.hex().upper(): self.labels[id][:2] for id in known}

    def withdrawn(self) -> set[int]:
        return {id for id, listed in self.listed.items() if listed.withdrawn}

    def expected(self) -> set[int]:
        return {*self.listed, *self.labels} - self.withdrawn()


def _fits_labels(values: list[Any]) -> bool:
    are_numbers = all(isinstance(value, int | float) for value in values[1:])
    return are_numbers and len(values) == 1 + len(labels.COLUMNS)


def _intact(packed: bytes) -> bytes | None:
    # A damaged header can ask for any amount of memory.
    with suppress(DamagedLibraryError, MemoryError):
        return unpack(packed) if packed.startswith(zstandard.FRAME_HEADER) else None
    return None


def complete(db: Database, remains: Remains, stored: set[int]) -> set[int]:
    """Once the messages are stored, add all that goes with them. Returns the ids that stay."""
    messages.delete(db, list(remains.withdrawn()))
    kept = stored - remains.withdrawn()
    traits = [(listed.traits, id) for id, listed in remains.listed.items()]
    db.executemany("UPDATE messages SET traits = ? WHERE id = ?", traits)
    labels.save(db, [(id, *row) for id, row in remains.labels.items() if id in kept])
    _copy_other_tables(remains.path, db)
    db.execute(
        "INSERT INTO places SELECT id, ? FROM messages WHERE id NOT IN (SELECT id FROM places)",
        [str(remains.path)],
    )
    # Accounts and watched folders are read afresh, which brings lost mail back. Nothing is moved
    # until the user says so again, since the record of what they rescued may be incomplete.
    db.execute(
        """
        UPDATE remote_folders SET signature = '';
        UPDATE watched_folders SET bookmark = '', signature = '';
        UPDATE accounts SET moving = 'off';
        """
    )
    return kept


def _copy_other_tables(damaged: Path, db: Database) -> None:
    """Rules, settings, accounts and the like, as far as SQLite can read them."""
    # In the order of their making, in which each refers only to earlier ones.
    tables = db.rows("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid")
    with untouched(damaged) as source:
        # Otherwise SQLite refuses the whole of a file that is shorter than its header says.
        source.config(apsw.SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1)
        for table in [name for (name,) in tables if name not in _FOUND_ON_PAGES | _LEFT_BEHIND]:
            for row in _readable_rows(source, table):
                with suppress(apsw.ConstraintError, apsw.MismatchError):
                    marks = ", ".join("?" * len(row))
                    db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)
    db.execute(
        "DELETE FROM settings WHERE name IN (?, ?) OR NOT json_valid(value)", _SETTINGS_LEFT_BEHIND
    )


def _readable_rows(source: apsw.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """Up to the first damage, and then from the other end."""
    for order in ("", "ORDER BY rowid DESC"):
        with suppress(apsw.Error, UnicodeDecodeError):
            yield from source.execute(f"SELECT * FROM {table} {order}")
            return


def forget_actions(db: Database) -> None:
    db.execute("DELETE FROM actions")
