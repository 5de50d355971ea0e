"""The connection: opening a file safely, transactions, and plain words for SQLite's failures."""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import apsw
import numpy as np
from numpy.typing import NDArray

from nbcore.errors import DamagedLibraryError, LibraryError
from nbcore.store.files import log_of

# Another process's bulk mark or undo is one transaction, and may take this long.
_WAIT_FOR_WRITER_MS = 120_000
# Few sizes, so that the prepared statements stay in the connection's cache.
_ROWS_A_STATEMENT = (64, 8, 1)
_STATEMENTS_KEPT = 256

IN_MEMORY = Path(":memory:")  # stands for the path of a library that has none

Ids = NDArray[np.int64]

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
    except UnicodeEncodeError as error:
        raise LibraryError(f"Cannot use {error.object!r}, which is not valid UTF-8.") from error


def while_busy(attempt: Callable[[], object]) -> None:
    """Try again and again what SQLite refuses at once, without waiting for the other process."""
    deadline = time.monotonic() + _WAIT_FOR_WRITER_MS / 1000
    while True:
        try:
            attempt()
        except apsw.BusyError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


def uri_of(path: PurePath) -> str:
    """Any absolute path can be written so. `as_uri` gives a network path a host, which fails."""
    return "file:///" + quote(os.fsencode(path.as_posix()).removeprefix(b"/"), "/:")


def connect(
    path: Path, flags: int = apsw.SQLITE_OPEN_READWRITE, options: str = ""
) -> apsw.Connection:
    uri = uri_of(path.resolve()) + options
    return apsw.Connection(uri, flags | apsw.SQLITE_OPEN_URI, statementcachesize=_STATEMENTS_KEPT)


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
        self.path = path or IN_MEMORY
        if path and not read_only and not path.exists():
            create_private(path)
        if path and path.is_dir():
            raise LibraryError(f"{path} is a folder. A library is a file, such as library.db.")
        self.is_read_only = read_only
        with plain_errors(self.path):
            if path is None:
                self.connection = apsw.Connection(":memory:")
            elif _is_frozen(path):
                self.connection = connect(path, apsw.SQLITE_OPEN_READONLY, "?immutable=1")
                self.is_read_only = True
            else:
                self.connection = connect(path)
            self.connection.set_busy_timeout(_WAIT_FOR_WRITER_MS)
        self.is_file = path is not None
        self.is_open = True
        self.is_damaged = False  # once damage has been met, no caches are saved

    def configure(self) -> None:
        """Set the connection up, once the file is known to be a library."""
        self.execute(
            f"""
            PRAGMA query_only = {int(self.is_read_only)};
            PRAGMA foreign_keys = ON;
            PRAGMA fullfsync = ON;  -- on macOS, a plain fsync leaves data in the drive's cache
            PRAGMA secure_delete = ON;  -- a removed message must leave nothing in free pages
            PRAGMA temp_store = MEMORY;  -- nor mail in temporary files
            PRAGMA cache_size = -16000;
            PRAGMA wal_autocheckpoint = 4000;
            PRAGMA journal_size_limit = 67108864;
            """
        ).fetchall()

    def forbid_changes(self) -> None:
        self.is_read_only = True
        self.rows("PRAGMA query_only = ON")

    def close(self) -> None:
        self.is_open = False
        self.connection.close()

    def execute(self, sql: str, arguments: Sequence[Any] = ()) -> apsw.Cursor:
        with plain_errors(self.path):
            return self.connection.execute(sql, arguments)

    def executemany(self, sql: str, rows: Iterable[Sequence[Any]]) -> apsw.Cursor:
        with plain_errors(self.path):
            return self.connection.executemany(sql, rows)

    def insert(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Run `sql` with the rows in place of its "{}".

        A statement for each row would be several times slower, and give up the GIL as often.
        """
        listed, start = list(rows), 0
        for count in _ROWS_A_STATEMENT:
            while len(listed) - start >= count:
                values = ", ".join([f"({', '.join('?' * len(listed[0]))})"] * count)
                arguments = list(chain.from_iterable(listed[start : start + count]))
                self.rows(sql.format(values), arguments)
                start += count

    def rows(self, sql: str, arguments: Sequence[Any] = ()) -> list[Any]:
        with plain_errors(self.path):
            return self.connection.execute(sql, arguments).fetchall()

    def value(self, sql: str, arguments: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, arguments)
        return rows[0][0] if rows else None

    def ids(self, select_id: str, arguments: Sequence[Any] = ()) -> Ids:
        """A query's `id` column."""
        return self.integers("id", f"({select_id})", arguments).ravel()

    def integers(self, columns: str, source: str, arguments: Sequence[Any] = ()) -> Ids:
        """The rows of SELECT columns FROM source, several times faster than fetching each."""
        width = columns.count(",") + 1
        row = f"concat_ws(',', {columns})" if width > 1 else columns
        joined = self.value(f"SELECT group_concat({row}) FROM {source}", arguments)
        return np.fromstring(joined or "", np.int64, sep=",").reshape(-1, width)

    def structural_problems(self) -> list[str]:
        found = [line for (line,) in self.rows("PRAGMA integrity_check") if line != "ok"]
        if self.rows("PRAGMA foreign_key_check"):
            found.append("Some rows belong to a message that is missing.")
        return found

    def empty_log(self) -> None:
        """Fold the write-ahead log into the file, so that nothing deleted lingers in either."""
        with plain_errors(self.path):
            while_busy(lambda: self.connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE))

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[None]:
        """All or nothing. Work that can be done again need not wait for the disk to confirm it."""
        if self.connection.in_transaction:
            raise RuntimeError("A library cannot be changed from inside another of its calls.")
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
