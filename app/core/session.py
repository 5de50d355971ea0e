"""The window's only way to the library: jobs go to its thread, and results come back here."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

import nbcore
from nbcore.errors import CancelledError
from nbcore.results import Progress

from .job_queue import Job, JobQueue
from .values import Change, LibraryStatus, Notice, Task

if TYPE_CHECKING:
    from nbcore import Library

T = TypeVar("T")
Failed = Callable[[Exception], object]

PROGRESS_SECONDS = 0.1  # between repaints of a progress bar
REFRESH_SECONDS = 1.0  # between showing what a long job has changed so far
REFRESH_BACKOFF = 8


class LibrarySession(QObject):
    """Owns the library and its background work, and says what changed.

    A job is a function of the library, and runs on the library's thread, so it must not touch a
    widget. Its `done` or `failed` callback runs on the GUI thread, unless `owner` has been deleted.
    A failure with no callback is shown to the user.
    """

    leaving = Signal()  # the library is about to close, and its ids will mean nothing
    opened = Signal()
    open_failed = Signal(object)  # Exception
    changed = Signal(object)  # Change; `state` is already current
    failed = Signal(object)  # Exception
    tasks_changed = Signal()
    noticed = Signal(object)  # Notice
    search_requested = Signal(str)  # a page asks for the messages that match a search
    _posted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self.is_sample = False
        self.state: LibraryStatus | None = None
        self.failure: Exception | None = None  # why there is no library
        self.tasks: list[Task] = []
        self._library: Library | None = None
        self._closed = False
        self._results: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._worker = JobQueue()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self._worker.idle and self._results.empty()

    def open(
        self, path: Path, *, sample: bool = False, first: Callable[[], object] | None = None
    ) -> None:
        """Change to another library. `first` runs on the library's thread while none is open."""

        def work() -> None:
            try:
                self._close_library()
                if first:
                    first()
                self._library = nbcore.Library(path)
                self._post(partial(self._show_opened, path, sample, self._read_state()))
            except Exception as error:
                self._post(partial(self._show_open_failed, error))

        self._cancel_tasks()
        self.state = self.failure = None
        self.leaving.emit()
        self._worker.add(Job(work), long=True)

    def run_closed(
        self, path: Path, title: str, job: Callable[[Progress], T], done: Callable[[T], object]
    ) -> None:
        """Work on a library's file while none is open, then open it whatever the outcome."""
        task = Task(title, cancellable=False)

        def work() -> None:
            try:
                self._post(partial(done, job(self._progress(task, Change.NOTHING, ahead=True))))
            except Exception as error:
                self._post(partial(self._show_failure, error))
            self._post(partial(self._end_task, task))

        self.tasks.append(task)
        self.open(path, first=work)

    def close(self) -> None:
        """Stop long work, store every waiting click, and close the library."""
        self._closed = True
        self._cancel_tasks()
        self._worker.add(Job(self._close_library), long=True)
        self._worker.stop()

    def run(
        self,
        job: Callable[[Library], T],
        done: Callable[[T], object] | None = None,
        *,
        failed: Failed | None = None,
        changes: Change = Change.NOTHING,
        owner: QObject | None = None,
        key: str | None = None,
    ) -> None:
        """Run a quick job ahead of long work. It replaces a waiting job with the same `key`."""
        work = partial(self._perform, job, done, failed, changes, owner)
        self._worker.add(Job(work, key))

    def run_long(
        self,
        title: str,
        job: Callable[[Library, Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        failed: Failed | None = None,
        changes: Change = Change.NOTHING,
        owner: QObject | None = None,
        cancellable: bool = True,
        ahead: bool = False,
    ) -> Task:
        """Run a job with progress, after other long ones. Quick jobs run whenever it reports.

        With `ahead` it is one transaction: it goes before other long work, and nothing interrupts.
        """
        task = Task(title, cancellable)

        def attempt(library: Library) -> T:
            if task.cancelled:
                raise CancelledError
            return job(library, self._progress(task, changes, ahead))

        def work() -> None:
            self._perform(attempt, done, failed, changes, owner, partial(self._end_task, task))

        self.tasks.append(task)
        if not ahead:  # most clicks end before their progress would be worth showing
            self.tasks_changed.emit()
        self._worker.add(Job(work), long=not ahead)
        return task

    def call(self, job: Callable[[Library], T], changes: Change = Change.NOTHING) -> T:
        """From a background thread, never the GUI's: run a quick job and wait for its result."""
        future: Future[T] = Future()

        def work() -> None:
            try:
                result = job(self._open_library())
                self._announce(changes)
                future.set_result(result)
            except Exception as error:
                future.set_exception(error)

        if not self._worker.add(Job(work)):
            raise CancelledError
        return future.result()

    def notify(
        self, text: str, button: str = "", pressed: Callable[[], object] | None = None
    ) -> None:
        """Show a line in the activity strip, until the next one."""
        self.noticed.emit(Notice(text, button, pressed))

    # On the library's thread.

    def _perform(
        self,
        job: Callable[[Library], T],
        done: Callable[[T], object] | None,
        failed: Failed | None,
        changes: Change,
        owner: QObject | None,
        ended: Callable[[], None] | None = None,
    ) -> None:
        callback: Callable[[], object] | None
        try:
            try:
                result = job(self._open_library())
            finally:
                if ended:  # first, or its progress bar would flash up with the change
                    self._post(ended)
                self._announce(changes)  # a job that failed may have changed something first
            callback = partial(done, result) if done else None
        except Exception as error:
            callback = partial(failed or self._show_failure, error)
        if callback:
            self._post(lambda: (owner is None or isValid(owner)) and callback())

    def _progress(self, task: Task, changes: Change, ahead: bool) -> Progress:
        painted = refreshed = time.monotonic()

        def report(done: int, total: int) -> None:
            nonlocal painted, refreshed
            task.done, task.total = done, total
            now = time.monotonic()
            if task.title and now - painted > PROGRESS_SECONDS:
                painted = now
                self._post(self.tasks_changed.emit)
            if not ahead:
                due = bool(task.title and changes) and now - refreshed > REFRESH_SECONDS
                if due:
                    self._announce(changes)
                self._worker.run_urgent(expected=due)
                if due:  # refreshing a huge list may take only a small share of the time
                    refreshed = now + REFRESH_BACKOFF * (time.monotonic() - now)
            if task.cancelled:
                raise CancelledError

        return report

    def _post(self, callback: Callable[[], object]) -> None:
        self._results.put(callback)
        self._posted.emit()

    def _announce(self, changes: Change) -> None:
        if changes and self._library:
            self._post(partial(self._show_change, changes, self._read_state()))

    def _read_state(self) -> LibraryStatus:
        library = self._open_library()
        return LibraryStatus(
            library.stats(), library.thresholds(), library.next_undo(), library.next_redo()
        )

    def _open_library(self) -> Library:
        if self._library is None:
            raise CancelledError  # the failure to open it has been shown already
        return self._library

    def _close_library(self) -> None:
        library, self._library = self._library, None
        if library:
            library.close()

    # On the GUI thread.

    def _deliver(self) -> None:
        callback = self._results.get()
        if not self._closed:
            callback()

    def _show_opened(self, path: Path, sample: bool, state: LibraryStatus) -> None:
        self.path, self.is_sample, self.state = path, sample, state
        self.opened.emit()
        self.changed.emit(Change.EVERYTHING)

    def _show_open_failed(self, error: Exception) -> None:
        self.path, self.is_sample, self.failure = None, False, error
        self.open_failed.emit(error)

    def _show_change(self, changes: Change, state: LibraryStatus) -> None:
        if self.state:
            self.state = state
            self.changed.emit(changes)

    def _show_failure(self, error: Exception) -> None:
        if not isinstance(error, CancelledError):
            self.failed.emit(error)

    def _end_task(self, task: Task) -> None:
        self.tasks.remove(task)
        self.tasks_changed.emit()

    def _cancel_tasks(self) -> None:
        for task in self.tasks:
            if task.cancellable:
                task.cancel()
