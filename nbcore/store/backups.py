"""Whole copies of a library, made through SQLite so that each shows one moment."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.results import Progress, no_progress
from nbcore.store.database import Database, connect, plain_errors
from nbcore.store.files import (
    UNFINISHED,
    backups_folder,
    log_of,
    made_backups_folder,
    plain_file_errors,
    refuse_if_in_use,
    written_whole,
)

_PAGES_A_STEP = 2000
# Long enough for a passing command to finish.
_WAIT_TO_BE_ALONE_MS = 2000


def back_up(db: Database, destination: Path, overwrite: bool, progress: Progress) -> None:
    refuse_if_in_use(destination, db.path)
    if destination.exists() and not (overwrite and destination.is_file()):
        raise LibraryError(f"{destination} exists already.")
    with written_whole(destination) as unfinished:
        copy_into_empty_file(db.connection, db.path, unfinished, progress)
        # Pages are copied unread, and a backup of a damaged library would be a false comfort.
        if not is_sound(unfinished):
            raise DamagedLibraryError(f"The library {db.path} is damaged, so no backup was made.")


def copy_into_empty_file(
    source: apsw.Connection, source_path: Path, empty: Path, progress: Progress = no_progress
) -> None:
    with plain_errors(source_path), closing(connect(empty)) as target:
        target.pragma("journal_mode", "OFF")  # nothing in it could be lost
        try:
            # Without one read that lasts, each write by another process would start it again.
            with source:
                source.execute("SELECT 1 FROM sqlite_schema LIMIT 1").fetchall()
                copy_pages(source, target, progress)
        except (apsw.FullError, apsw.IOError) as error:
            raise LibraryError(
                f"Cannot copy {source_path} to {empty.parent}. The disk may be full or failing."
            ) from error


def copy_pages(source: apsw.Connection, target: apsw.Connection, progress: Progress) -> None:
    """One transaction of the target's."""
    with target.backup("main", source, "main") as backup:
        while not backup.step(_PAGES_A_STEP):
            progress(backup.page_count - backup.remaining, backup.page_count)


def in_memory(db: Database) -> Database:
    """A copy that can be changed."""
    copy = Database(None)
    with plain_errors(db.path):
        copy.connection.pragma("page_size", db.connection.pragma("page_size"))
        copy_pages(db.connection, copy.connection, no_progress)
    copy.path = db.path
    copy.configure()
    return copy


def keep_safety_copy(db: Database, format: int, progress: Progress) -> None:
    """Runs inside a transaction. SQLite copies only from a connection that is not writing."""
    with plain_file_errors(f"copy {db.path} before updating it"):
        copy = made_backups_folder(db.path) / f"format-{format}.db"
        for left_by_a_kill in copy.parent.glob(f"{copy.name}.*{UNFINISHED}*"):
            left_by_a_kill.unlink()
    with closing(Database(db.path)) as reader, written_whole(copy) as unfinished:
        copy_into_empty_file(reader.connection, db.path, unfinished, progress)


def safety_copies(library: Path) -> list[Path]:
    return list(backups_folder(library).glob("format-*.db"))


def overwrite(db: Database, replacement: Path) -> None:
    with plain_errors(db.path), untouched(replacement) as source:
        db.rows("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
        copy_pages(source, db.connection, no_progress)


def is_sound(path: Path, check: str = "quick_check") -> bool:
    with plain_errors(path), untouched(path) as connection:
        try:
            return bool(connection.execute(f"PRAGMA {check}(1)").get == "ok")
        except (apsw.CorruptError, apsw.NotADBError):
            return False


@contextmanager
def untouched(path: Path) -> Iterator[apsw.Connection]:
    """A connection that cannot write, and that needs no side files unless there are some."""
    options = "" if log_of(path).exists() else "?immutable=1"
    with closing(connect(path, apsw.SQLITE_OPEN_READONLY, options)) as connection:
        connection.set_busy_timeout(_WAIT_TO_BE_ALONE_MS)
        yield connection


def keep_others_out(db: Database) -> None:
    """Until the connection closes."""
    db.connection.set_busy_timeout(_WAIT_TO_BE_ALONE_MS)
    with plain_errors(db.path), _in_use_if_busy(db.path):
        db.connection.execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT").fetchall()


def require_unused(path: Path) -> None:
    """Every connection holds a lock on the file, which shows even if the file cannot be read."""
    flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_MAIN_DB
    with plain_errors(path), _in_use_if_busy(path):
        file = apsw.VFSFile("", str(path.resolve()), [flags, 0])
        try:
            file.xLock(apsw.SQLITE_LOCK_SHARED)
            file.xLock(apsw.SQLITE_LOCK_EXCLUSIVE)
        except apsw.IOError as error:
            raise apsw.ReadOnlyError from error  # such a lock needs the right to write
        finally:
            file.xClose()


@contextmanager
def _in_use_if_busy(path: Path) -> Iterator[None]:
    try:
        yield
    except apsw.BusyError as error:
        raise LibraryError(
            f"The library {path} is open in another window or command. Close that, and try again."
        ) from error
