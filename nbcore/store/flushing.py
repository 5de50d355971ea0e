"""Moves an import's write-ahead log into the library on a thread of its own.

SQLite would do that within a commit now and then, and a click would wait for the disk meanwhile.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager

from nbcore.store.database import Database


@contextmanager
def in_background(db: Database) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each commit. A flush that fails is left to SQLite's own."""
    flush: Future[object] | None = None

    def flush_log() -> None:
        with closing(Database(db.path, read_only=True)) as other:
            other.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def committed() -> None:
        nonlocal flush
        if db.is_file and (flush is None or flush.done()):
            flush = thread.submit(flush_log)

    with ThreadPoolExecutor(1) as thread:
        yield committed
