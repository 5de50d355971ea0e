"""The file format: how a library is recognised and made, and how its tables are migrated."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import apsw

from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.features.vectors import FEATURES_VERSION
from nbcore.store import (
    accounts,
    backups,
    checkpoint,
    deliveries,
    files,
    identities,
    journal,
    label_backups,
    labels,
    locations,
    messages,
    migration,
    moves,
    parsed,
    predictions,
    rules,
    scores,
    search,
    senders,
    settings,
    watches,
    words,
)
from nbcore.store.database import Database, plain_errors, while_busy

APPLICATION_ID = int.from_bytes(b"HamL")
# Large pages suit whole messages and the model's tables.
PAGE_BYTES = 8192
_PLAUSIBLE_VERSIONS = range(1, 1000)

# Each module explains its own tables. A table refers only to those before it.
_SCHEMAS = [
    settings.SCHEMA,
    messages.SCHEMA,
    parsed.SCHEMA,
    labels.SCHEMA,
    senders.SCHEMA,
    journal.SCHEMA,
    words.SCHEMA,
    checkpoint.SCHEMA,
    search.SCHEMA,
    scores.SCHEMA,
    predictions.SCHEMA,
    rules.SCHEMA,
    watches.SCHEMA,
    accounts.SCHEMA,
    deliveries.SCHEMA,
    moves.SCHEMA,
    locations.SCHEMA,
    identities.SCHEMA,
]

# MIGRATIONS[n] turns format n + 1 into format n + 2.
MIGRATIONS: list[Callable[[Database], None]] = [migration.to_format2]
FORMAT = len(MIGRATIONS) + 1


class ForeignFileError(LibraryError):
    """The file is something other than a library."""


def prepare(db: Database, read_only: bool) -> None:
    """Make an empty file a library, and refuse any other file untouched."""
    # Closing would fold a write-ahead log into a file that may not be ours to change.
    has_log = db.is_file and files.log_of(db.path).exists()
    db.connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)
    if not read_only and _is_empty(db):
        _create(db)
    _recognise(db.connection, db.path)
    db.connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, False)
    db.configure()


def format_of(db: Database) -> int:
    return _recognise(db.connection, db.path)


def is_outdated(db: Database) -> bool:
    """Whether it must be migrated, or its messages parsed again."""
    return format_of(db) < FORMAT or settings.get(db, "features") != FEATURES_VERSION


def migrate(db: Database) -> None:
    """Runs inside a transaction."""
    for step in MIGRATIONS[format_of(db) - 1 :]:
        step(db)
    db.rows(f"PRAGMA user_version = {FORMAT}")


def recognise_untouched(path: Path) -> int:
    """The file's format. Raises unless this Hamlight can open it."""
    with plain_errors(path), backups.untouched(path) as connection:
        return _recognise(connection, path)


def _recognise(connection: apsw.Connection, path: Path) -> int:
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
    if version > FORMAT:
        raise LibraryError(f"{path} was written by a newer Hamlight. Please update.")
    if not version:
        raise LibraryError(f"The library {path} has not been set up yet.")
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
    db.rows(f"PRAGMA page_size = {PAGE_BYTES}")
    with plain_errors(db.path):
        while_busy(lambda: db.connection.pragma("application_id", APPLICATION_ID))
        while_busy(lambda: db.connection.pragma("journal_mode", "WAL"))
    with db.transaction():
        if not db.value("PRAGMA user_version"):  # another process may have got there first
            db.rows("".join(_SCHEMAS))
            settings.put(db, "features", FEATURES_VERSION)
            db.rows(f"PRAGMA user_version = {FORMAT}")
