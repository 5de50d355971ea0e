"""Copies what SQLite can read of a damaged library into an empty one, under the same ids."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from nbcore.errors import DamagedLibraryError
from nbcore.results import Progress
from nbcore.sources.folder import printable
from nbcore.store import locations, messages, migration, settings
from nbcore.store.backups import untouched
from nbcore.store.database import Database
from nbcore.store.locations import FolderRecord, LocationRecord
from nbcore.store.messages import MessageRecord
from nbcore.store.packing import unpack

# Each refers only to those before it. The other tables are worked out again.
_COPIED = (
    *("labels", "predictions", "rules", "own_addresses", "recipients", "watches"),
    *("watched_folders", "accounts", "remote_folders", "deliveries", "remote_copies", "moves"),
    *("folders", "locations", "aliases", "removed", "rescued", "declined"),
)
_UNREADABLE = (apsw.Error, UnicodeDecodeError)
# More rows than a ruined page of the tree can hide in any table.
_LONGEST_GAP = 200_000


class Salvaged(NamedTuple):
    format: int
    lost: int  # messages that are known to have been there
    labels: dict[bytes, tuple[int, int]]  # by identity, those of lost messages too
    labelled: set[int]
    lost_sources: bool


def salvage(damaged: Path, db: Database, progress: Progress) -> Salvaged:
    """Runs inside a transaction. The messages must then be parsed again."""
    with untouched(damaged) as source:
        # Otherwise SQLite refuses the whole of a file that is shorter than its header says.
        source.config(apsw.SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1)
        reader = _DamagedFile(source, progress)
        records = {row[0]: row for row in reader.rows("messages") if _is_record(row)}
        kept = _copy_messages(db, reader, records)
        for table in _COPIED:
            for row in reader.rows(table):
                _insert(db, table, row)
        chosen = [row for row in reader.rows("settings") if row[0] == "caution"]
        places = [row for row in reader.rows("places") if row[0] in kept]
        labels = {row[0]: row[1:3] for row in reader.rows("labels")}
        format = 1 if reader.has("places") else 2
    for row in chosen:
        db.execute("INSERT INTO settings SELECT ?1, ?2 WHERE json_valid(?2)", row)
    if format == 1:
        migration.add_locations(db, places, {})
        db.execute("UPDATE remote_folders SET backlog_below = 0")  # another column stood there
        db.execute("UPDATE removed SET format = 1; UPDATE rescued SET format = 1")
    _tidy(db, damaged, kept)
    withdrawn = {id for id, row in records.items() if row[-1]}
    return Salvaged(
        format,
        lost=len({*records, *labels} - withdrawn - kept),
        labels={records[id][1]: labels[id] for id in labels if id in records and labels[id][1]},
        labelled=kept & labels.keys(),
        lost_sources=not reader.incomplete.isdisjoint({"accounts", "watches"}),
    )


class _DamagedFile:
    def __init__(self, source: apsw.Connection, progress: Progress) -> None:
        self._source = source
        self._progress = progress
        self.incomplete: set[str] = set()

    def has(self, table: str) -> bool:
        with suppress(*_UNREADABLE):
            return bool(self._source.table_exists(None, table))
        return False

    def rows(self, table: str) -> Iterator[tuple[Any, ...]]:
        """Past damage, a table that has row ids goes on at the next that can be reached."""
        start = gap = 0
        while gap < _LONGEST_GAP:
            try:
                sql = f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid"
                for rowid, *row in self._source.execute(sql, [start]):
                    start, gap = max(rowid + 1, start), 0
                    if rowid % 256 == 0:
                        self._progress(0, 0)
                    yield tuple(row)
                return
            except apsw.SQLError:  # it has none, or is not there at all
                break
            except _UNREADABLE:
                self.incomplete.add(table)
                if not self.has(table):
                    return
                start, gap = start + 1, gap + 1
        else:
            return
        try:
            yield from self._source.execute(f"SELECT * FROM {table}")
        except _UNREADABLE:
            self.incomplete.add(table)


def _is_record(row: tuple[Any, ...]) -> bool:
    return len(row) == 8 and isinstance(row[1], bytes) and isinstance(row[6], int)


def _copy_messages(
    db: Database, reader: _DamagedFile, records: dict[int, tuple[Any, ...]]
) -> set[int]:
    """Each whose checksum holds. Its record is made from it again, except for the flags."""
    kept = set()
    for id, packed in reader.rows("bodies"):
        _, identity, *_, flags, withdrawn = records.get(id, (id, id.to_bytes(8), 0, False))
        # A damaged header can ask for any amount of memory.
        with suppress(DamagedLibraryError, MemoryError, TypeError, apsw.ConstraintError):
            if not withdrawn and unpack(packed) is not None:
                messages.add(db, [(id, MessageRecord(identity, None, "", "", "", flags))])
                messages.put_bodies(db, [(id, packed)])
                kept.add(id)
    return kept


def _insert(db: Database, table: str, row: tuple[Any, ...]) -> None:
    """Format 1's tables lack only their last columns."""
    columns = [name for (name,) in db.rows("SELECT name FROM pragma_table_info(?)", [table])]
    names, marks = ", ".join(columns[: len(row)]), ", ".join("?" * len(row))
    with suppress(apsw.ConstraintError, apsw.MismatchError, apsw.SQLError):
        db.execute(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})", row)


def _tidy(db: Database, damaged: Path, kept: set[int]) -> None:
    # Accounts and watched folders are read afresh, which brings lost mail back. Nothing is moved
    # until the user says so again, since the record of what they rescued may be incomplete.
    db.execute(
        """
        UPDATE remote_folders SET signature = '';
        UPDATE watched_folders SET bookmark = '', signature = '';
        UPDATE accounts SET moving = 'off';
        UPDATE locations SET action = 0, after_action = 0;
        DELETE FROM labels WHERE sign NOT IN (-1, 0, 1) OR origin NOT IN (0, 1, 2, 3);
        """
    )
    if homeless := kept - set(locations.held(db, list(kept)).tolist()):
        name = printable(damaged)
        folder = locations.folder_id(db, FolderRecord(name, "", printable(damaged.name)))
        unknown = LocationRecord(0, folder, name, "other", None, 0, False, 0)
        locations.put(db, [unknown._replace(message=id) for id in homeless])
    settings.put(db, "features", 0)
