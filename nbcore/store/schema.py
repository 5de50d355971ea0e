"""The file format: how a library is recognised, made and brought up to date."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import apsw

from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.features.vectors import FEATURES_VERSION
from nbcore.store import (
    accounts,
    backups,
    bookmarks,
    checkpoint,
    deliveries,
    files,
    journal,
    label_backups,
    labels,
    messages,
    moves,
    predictions,
    rules,
    scores,
    search,
    settings,
    watches,
    words,
)
from nbcore.store.database import Database, plain_errors

APPLICATION_ID = int.from_bytes(b"HamL")
# Large pages suit whole messages and the model's tables.
PAGE_BYTES = 8192
_PLAUSIBLE_VERSIONS = range(1, 1000)

# Each module explains its own tables.
SCHEMAS = [
    settings.SCHEMA,
    messages.SCHEMA,
    labels.SCHEMA,
    journal.SCHEMA,
    words.SCHEMA,
    checkpoint.SCHEMA,
    search.SCHEMA,
    scores.SCHEMA,
    predictions.SCHEMA,
    rules.SCHEMA,
    bookmarks.SCHEMA,
    watches.SCHEMA,
    accounts.SCHEMA,
    deliveries.SCHEMA,
    moves.SCHEMA,
]

# MIGRATIONS[n] turns format n + 1 into format n + 2.
MIGRATIONS: list[Callable[[Database], None]] = []


class ForeignFileError(LibraryError):
    """The file is something other than a library."""


def format_version() -> int:
    return len(MIGRATIONS) + 1


def prepare(db: Database, read_only: bool) -> None:
    """Make an empty file a library, refuse any other file untouched, and migrate an old one."""
    # Closing would fold a write-ahead log into a file that may not be ours to change.
    has_log = db.is_file and files.log_of(db.path).exists()
    db.connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)
    if not read_only and _is_empty(db):
        _create(db)
    version = _recognise(db.connection, db.path)
    db.connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, False)
    db.configure()
    if version < format_version():
        if read_only:
            raise LibraryError(f"{db.path} must be opened once by this Hamlight, to update it.")
        _migrate(db)


def recognise_untouched(path: Path) -> None:
    """Raise unless this Hamlight can open the file."""
    with plain_errors(path), backups.untouched(path) as connection:
        _recognise(connection, path)


def _recognise(connection: apsw.Connection, path: Path) -> int:
    """The file's format version."""
    kind = version = pages = 0
    with plain_errors(path), suppress(apsw.NotADBError):
        # In this order, a library that another process is making never looks damaged.
        pages, kind, version = map(
            connection.pragma, ("page_count", "application_id", "user_version")
        )
    if kind != APPLICATION_ID and not label_backups.paths(path):  # they show that it was one
        raise ForeignFileError(f"{path} is not a Hamlight library.")
    if kind != APPLICATION_ID or (pages > 1 and version not in _PLAUSIBLE_VERSIONS):
        raise DamagedLibraryError(f"The library {path} is damaged.")
    if version > format_version():
        raise LibraryError(f"{path} was written by a newer Hamlight. Please update.")
    return version


def _is_empty(db: Database) -> bool:
    """A kill while a library was being made leaves a file with nothing in it."""
    if not db.is_file or db.path.stat().st_size == 0:
        return True
    with plain_errors(db.path), suppress(apsw.NotADBError):
        pages, kind = map(db.connection.pragma, ("page_count", "application_id"))
        # Reading may just have rolled a killed first write back, to nothing.
        return (pages, kind) == (1, APPLICATION_ID) or db.path.stat().st_size == 0
    return False


def _create(db: Database) -> None:
    if db.is_file:
        db.path.chmod(0o600)
    db.rows(f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA application_id = {APPLICATION_ID}")
    db.rows("PRAGMA journal_mode = WAL")
    with db.transaction():
        if not db.value("PRAGMA user_version"):  # another process may have got there first
            db.rows("".join(SCHEMAS))
            settings.put(db, "features", FEATURES_VERSION)
            db.rows(f"PRAGMA user_version = {format_version()}")


def _migrate(db: Database) -> None:
    with db.transaction():
        version = _recognise(db.connection, db.path)  # another process may have got there first
        if version < format_version():
            _keep_copy(db, version)
            for migration in MIGRATIONS[version - 1 :]:
                migration(db)
            db.rows(f"PRAGMA user_version = {format_version()}")


def _keep_copy(db: Database, version: int) -> None:
    """No one else can write meanwhile. SQLite copies only from a connection that is reading."""
    with files.plain_file_errors(f"copy {db.path} before updating it"):
        copy = files.made_backups_folder(db.path) / f"format-{version}.db"
        for left_by_a_kill in copy.parent.glob(f"{copy.name}.*{files.UNFINISHED}*"):
            left_by_a_kill.unlink()
    with closing(Database(db.path)) as reader, files.written_whole(copy) as unfinished:
        backups.copy_into_empty_file(reader.connection, db.path, unfinished)
