"""The connection: opening a file safely, transactions, and plain words for SQLite's failures."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import apsw
import numpy as np
from numpy.typing import NDArray

from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.store.files import log_of

# Another process's bulk mark or undo is one transaction, and may take this long.
_WAIT_FOR_WRITER_MS = 120_000

# Tests a column against a parameter made by `as_json`.
AMONG = "IN (SELECT value FROM json_each(?))"


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turn the failures that a file can cause into errors that name the file and the cause."""
    try:
        yield
    except apsw.NotADBError as error:
        raise LibraryError(f"{path} is not a Hamlight library.") from error
    except apsw.CorruptError as error:
        raise DamagedLibraryError(f"The library {path} is damaged.") from error
    except apsw.FullError as error:
        raise LibraryError(f"The disk that holds {path} is full. Nothing was lost.") from error
    except (apsw.ReadOnlyError, apsw.PermissionsError) as error:
        raise LibraryError(f"The library {path} is read-only.") from error
    except apsw.BusyError as error:
        raise LibraryError(f"Another program is keeping the library {path} locked.") from error
    except apsw.CantOpenError as error:
        raise LibraryError(f"Cannot open the library {path}.") from error
    except apsw.IOError as error:
        raise LibraryError(
            f"Cannot read or write the library {path}. The disk may be full or failing."
        ) from error


def create_private(path: Path) -> None:
    """Make an empty file that only its owner can read. SQLite's side files take the same mode."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        raise LibraryError(f"Cannot create {path}: {error.strerror}.") from error


def _is_frozen(path: Path) -> bool:
    """SQLite could make no side files for it, or would leave read-only ones that block it later."""
    writable = os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)
    return not writable and not log_of(path).exists()


def as_json(values: Iterable[Any]) -> str:
    """Many values as one parameter, for `AMONG`."""
    return json.dumps(list(values))


class Database:
    """One connection to a library file. With no path, the library lives in memory."""

    def __init__(self, path: Path | None, read_only: bool = False) -> None:
        self.path = path or Path(":memory:")
        if path and not read_only and not path.exists():
            create_private(path)
        if path and path.is_dir():
            raise LibraryError(f"{path} is a folder. A library is a file, such as library.db.")
        with plain_errors(self.path):
            # An absolute path cannot be mistaken for one of SQLite's special names.
            name = str(path.absolute()) if path else ":memory:"
            flags = apsw.SQLITE_OPEN_READWRITE
            if path and _is_frozen(path):
                name = path.resolve().as_uri() + "?immutable=1"
                flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
            self.connection = apsw.Connection(name, flags=flags)
            self.connection.set_busy_timeout(_WAIT_FOR_WRITER_MS)
        self._read_only = read_only
        self.is_file = path is not None
        self.is_open = True

    def configure(self) -> None:
        """Set the connection up, once the file is known to be a library."""
        self.execute(
            f"""
            PRAGMA query_only = {int(self._read_only)};
            PRAGMA foreign_keys = ON;
            PRAGMA secure_delete = ON;  -- a removed message must leave nothing in free pages
            PRAGMA temp_store = MEMORY;  -- nor mail in temporary files
            PRAGMA cache_size = -16000;
            PRAGMA wal_autocheckpoint = 4000;
            PRAGMA journal_size_limit = 67108864;
            """
        ).fetchall()

    def close(self) -> None:
        self.is_open = False
        self.connection.close()

    def execute(self, sql: str, arguments: Sequence[Any] = ()) -> apsw.Cursor:
        with plain_errors(self.path):
            return self.connection.execute(sql, arguments)

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]]) -> apsw.Cursor:
        with plain_errors(self.path):
            return self.connection.executemany(sql, rows)

    def rows(self, sql: str, arguments: Sequence[Any] = ()) -> list[Any]:
        with plain_errors(self.path):
            return self.connection.execute(sql, arguments).fetchall()

    def value(self, sql: str, arguments: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, arguments)
        return rows[0][0] if rows else None

    def ids(self, select_id: str, arguments: Sequence[Any] = ()) -> NDArray[np.int64]:
        """A query's `id` column, several times faster than fetching it row by row."""
        joined = self.value(f"SELECT group_concat(id) FROM ({select_id})", arguments)
        return np.fromstring(joined or "", np.int64, sep=",")

    def structural_problems(self) -> list[str]:
        found = [line for (line,) in self.rows("PRAGMA integrity_check") if line != "ok"]
        if self.rows("PRAGMA foreign_key_check"):
            found.append("Some rows belong to a message that is missing.")
        return found

    def empty_log(self) -> None:
        """Fold the write-ahead log into the file, so that nothing deleted lingers in either."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[None]:
        """All or nothing. Work that can be done again need not wait for the disk to confirm it."""
        if not self.connection.in_transaction:
            self.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        with self._between("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that see one moment, whatever other processes commit meanwhile."""
        with self._between("BEGIN"):
            yield

    @contextmanager
    def _between(self, begin: str) -> Iterator[None]:
        if self.connection.in_transaction:
            yield
            return
        with plain_errors(self.path):
            self.connection.execute(begin)
            try:
                yield
                self.connection.execute("COMMIT")
            finally:
                if self.connection.in_transaction:
                    self.connection.execute("ROLLBACK")
