"""Puts a new library in the place of an old one, which is kept in the backups folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from nbcore.store import backups
from nbcore.store.files import (
    UNFINISHED,
    beside,
    log_of,
    made_backups_folder,
    move_into_place,
    require_room,
)


@contextmanager
def workshop(library: Path, bytes_needed: int) -> Iterator[Path]:
    """Yields a path at which to prepare a new library, on the same disk as the old one."""
    folder = made_backups_folder(library)
    try:
        require_room(library, bytes_needed)
        with TemporaryDirectory(UNFINISHED, "library.", folder) as scratch:
            yield Path(scratch) / "library.db"
    finally:
        with suppress(OSError):  # unless something was kept in it
            folder.rmdir()


def unused_name(library: Path, why: str) -> Path:
    stem = made_backups_folder(library) / f"{why}-{datetime.now():%Y%m%d-%H%M%S}"
    names = (Path(f"{stem}{f'-{number}' if number > 1 else ''}.db") for number in count(1))
    return next(name for name in names if not name.exists())


def replace_damaged(library: Path, replacement: Path) -> Path:
    """Returns where the damaged file now is, with its bytes as they were."""
    backups.require_unused(library)
    aside = unused_name(library, "damaged")
    log = log_of(library)
    library.chmod(0o600)
    library.rename(aside)
    if log.exists():
        log.rename(log_of(aside))
    install(library, replacement)
    return aside


def install(library: Path, replacement: Path) -> None:
    """SQLite would apply an earlier library's side files to the new one."""
    for ending in ("-wal", "-shm"):
        beside(library, ending).unlink(missing_ok=True)
    move_into_place(replacement, library)
