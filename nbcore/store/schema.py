"""The file format: how a library is recognised, made and brought up to date."""

from collections.abc import Callable

from nbcore.errors import LibraryError
from nbcore.features.vectors import FEATURES_VERSION
from nbcore.store import (
    bookmarks,
    checkpoint,
    journal,
    labels,
    messages,
    predictions,
    rules,
    scores,
    search,
    settings,
    words,
)
from nbcore.store.database import Database

APPLICATION_ID = int.from_bytes(b"HamL")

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
]

# MIGRATIONS[n] turns format n + 1 into format n + 2.
MIGRATIONS: list[Callable[[Database], None]] = []


def format_version() -> int:
    return len(MIGRATIONS) + 1


def prepare(db: Database, read_only: bool) -> None:
    """Make an empty file a library, refuse any other file untouched, and migrate an old one."""
    if not read_only and _is_empty(db):
        _create(db)
    if db.value("PRAGMA application_id") != APPLICATION_ID:
        raise LibraryError(f"{db.path} is not a Hamlight library.")
    version = db.value("PRAGMA user_version")
    if version > format_version():
        raise LibraryError(f"{db.path} was written by a newer Hamlight. Please update.")
    db.configure()
    if version < format_version() and not read_only:
        _migrate(db)


def _is_empty(db: Database) -> bool:
    """A kill while a library was being made leaves a file with nothing in it."""
    if db.value("PRAGMA page_count") == 0:
        # SQLite takes a file of one byte for an empty one.
        return not db.path.exists() or db.path.stat().st_size == 0
    return bool(
        db.value("PRAGMA application_id") == APPLICATION_ID and not db.value("PRAGMA user_version")
    )


def _create(db: Database) -> None:
    if db.path.exists():
        db.path.chmod(0o600)
    # Large pages suit whole messages and the model's tables.
    db.rows(f"PRAGMA page_size = 8192; PRAGMA application_id = {APPLICATION_ID}")
    db.rows("PRAGMA journal_mode = WAL")
    with db.transaction():
        if not db.value("PRAGMA user_version"):  # another process may have got there first
            db.rows("".join(SCHEMAS))
            settings.put(db, "features", FEATURES_VERSION)
            db.rows(f"PRAGMA user_version = {format_version()}")


def _migrate(db: Database) -> None:
    with db.transaction():
        for migration in MIGRATIONS[db.value("PRAGMA user_version") - 1 :]:
            migration(db)
        db.rows(f"PRAGMA user_version = {format_version()}")
