"""Holds one library on a thread of its own, and runs jobs on it."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

import nbcore
from nbcore.errors import CancelledError
from nbcore.results import Change, Progress
from nbcore.steps import Steps
from .job_queue import JobQueue
from .values import LibraryStatus, Task

T = TypeVar("T")


class LibraryWorker:
    """`announce` is told, on the library's thread, of each change that a job looks for."""

    def __init__(self, announce: Callable[[Change, LibraryStatus], object]) -> None:
        self._announce = announce
        self._library: nbcore.Library | None = None
        self.queue = JobQueue(last=self._close)

    def prepare(self, job: Callable[[], T]) -> Future[T]:
        """Run a job that needs no library, such as one before `open`."""
        future: Future[T] = Future()
        self.queue.add_click(partial(_resolve, future, job))
        return future

    def open(self, path: Path, progress: Progress) -> Future[LibraryStatus]:
        def job() -> LibraryStatus:
            library = nbcore.Library(path, progress=progress)
            try:
                with library.blaming_damage():
                    library.changes()  # the window is about to show everything anyway
                    status = _status(library)
            except Exception:
                library.close()
                raise
            self._library = library
            return status

        return self.prepare(job)

    def click(self, job: Callable[[nbcore.Library], T]) -> Future[T]:
        """Its changes are announced just before its result, so that the window paints once."""

        def with_changes(library: nbcore.Library) -> T:
            try:
                return job(library)
            finally:
                self.announce_changes(library)

        return self.prepare(partial(self._perform, with_changes))

    def read(
        self, job: Callable[[nbcore.Library], T], key: str | None, can_wait: bool
    ) -> Future[T]:
        future: Future[T] = Future()
        self.queue.add_read(partial(_resolve, future, partial(self._perform, job)), key, can_wait)
        return future

    def announce_changes(self, library: nbcore.Library) -> None:
        if change := library.changes():
            self._announce(change, _status(library))

    def steps(self, work: Callable[[nbcore.Library], Steps[T]], task: Task) -> Future[T]:
        future: Future[T] = Future()

        def every_step() -> Iterator[None]:
            try:
                future.set_result((yield from self._take_steps(work, task)))
            except Exception as error:
                future.set_exception(error)

        if not self.queue.add_steps(every_step()):
            future.set_exception(CancelledError())
        return future

    # On the library's thread.

    def _perform(self, job: Callable[[nbcore.Library], T]) -> T:
        library = self._open_library()
        with library.blaming_damage():
            return job(library)

    def _take_steps(
        self, work: Callable[[nbcore.Library], Steps[T]], task: Task
    ) -> Generator[None, None, T]:
        library, told = self._open_library(), False
        with library.blaming_damage(), closing(work(library)) as steps:
            while True:
                cancel = task.cancelled and not told
                told |= cancel
                try:
                    done, total = steps.throw(CancelledError()) if cancel else next(steps)
                except StopIteration as end:
                    return cast(T, end.value)
                if total:
                    task.done, task.total = done, total
                yield

    def _open_library(self) -> nbcore.Library:
        if self._library is None:
            raise CancelledError  # the failure to open it has been shown already
        return self._library

    def _close(self) -> None:
        if self._library:
            self._library.close()


def _resolve(future: Future[T], job: Callable[[], T]) -> None:
    try:
        future.set_result(job())
    except Exception as error:
        future.set_exception(error)


def _status(library: nbcore.Library) -> LibraryStatus:
    return LibraryStatus(
        library.stats(), library.thresholds(), library.next_undo(), library.next_redo()
    )
