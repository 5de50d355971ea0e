"""Moves an import's write-ahead log into the library on a thread of its own.

SQLite would do that within a commit now and then, and a click would wait for the disk meanwhile.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager

from nbcore.store.database import Database

# Every batch changes the same pages of the indexes, and each flush writes them again.
_SECONDS_BETWEEN = 0.15


@contextmanager
def in_background(db: Database) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each commit. A flush that fails is left to SQLite's own."""
    flush: Future[object] | None = None
    due = 0.0

    def flush_log() -> None:
        with closing(Database(db.path, read_only=True)) as other:
            other.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def committed() -> None:
        nonlocal flush, due
        if db.is_file and (flush is None or flush.done()) and time.monotonic() >= due:
            flush, due = thread.submit(flush_log), time.monotonic() + _SECONDS_BETWEEN

    with ThreadPoolExecutor(1) as thread:
        yield committed
