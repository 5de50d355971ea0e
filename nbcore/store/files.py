"""The files that belong with a library, and how one is written whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from nbcore.errors import LibraryError

UNFINISHED = ".unfinished"


def beside(path: Path, ending: str) -> Path:
    """Links are followed, as SQLite follows them for its own side files."""
    return Path(f"{path.resolve()}{ending}")


def log_of(library: Path) -> Path:
    return beside(library, "-wal")


def backups_folder(library: Path) -> Path:
    return beside(library, ".backups")


def made_backups_folder(library: Path) -> Path:
    folder = backups_folder(library)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def refuse_if_in_use(destination: Path, library: Path) -> None:
    """Writing over one of the library's files, or over another that is open, would ruin it."""
    own_files = [beside(library, ending) for ending in ("", "-wal", "-shm")]
    if destination.resolve() in own_files or log_of(destination).exists():
        raise LibraryError(f"{destination} belongs to a library that is in use.")


def require_room(library: Path, bytes_needed: float) -> None:
    free = shutil.disk_usage(library.resolve().parent).free
    if bytes_needed > free:
        raise LibraryError(
            f"This needs about {bytes_needed / 1e6:,.0f} MB, but the disk that holds"
            f" {library} has only {free / 1e6:,.0f} MB free."
        )


@contextmanager
def plain_file_errors(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LibraryError(f"Cannot {doing}: {error.strerror or error}.") from error


@contextmanager
def written_whole(destination: Path) -> Iterator[Path]:
    """Yields an empty file that only its owner can read, and gives it its name once it is done."""
    with plain_file_errors(f"write {destination}"):
        handle, name = tempfile.mkstemp(UNFINISHED, f"{destination.name}.", destination.parent)
        os.close(handle)
        try:
            yield Path(name)
            move_into_place(Path(name), destination)
        finally:
            Path(name).unlink(missing_ok=True)


def move_into_place(finished: Path, destination: Path) -> None:
    """The contents reach the disk before the name does, so a power cut leaves no half of it."""
    with finished.open("rb+") as file:
        if sys.platform == "darwin":  # where fsync leaves data in the drive's cache
            import fcntl

            with suppress(OSError):  # not every file system can
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
        os.fsync(file.fileno())
    finished.replace(destination)
    if os.name == "posix":
        folder = os.open(destination.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
