"""The window's only way to the library: jobs go to its thread, and results come back here."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

import nbcore
from nbcore.errors import DamagedLibraryError
from nbcore.results import Change, Progress
from nbcore.steps import Steps, on_thread
from ..wording import tr
from . import threads
from .values import LibraryStatus, Notice, Task
from .worker import LibraryWorker

T = TypeVar("T")
Failed = Callable[[Exception], object]

# What background work changes is shown this often, and more rarely where listing takes longer.
REFRESH_MILLISECONDS = 1000
MESSAGES_PER_MILLISECOND = 100


class LibrarySession(QObject):
    """Runs jobs on the open library, and says what changed.

    A job runs on the library's thread, so it must not touch a widget. Its `done` or `failed`
    callback runs on the GUI thread, unless `owner` has been deleted. A failure with no callback is
    shown to the user, and damage always is.
    """

    leaving = Signal()  # the library is about to close, and its ids will mean nothing
    upgrading = Signal()  # opening it will take a while
    opened = Signal()
    open_failed = Signal(object)  # Exception
    changed = Signal(object)  # Change; `state` is already current
    refreshed = Signal()  # after any background work, even if it changed nothing
    failed = Signal(object)  # Exception
    tasks_changed = Signal()  # one has begun or ended
    noticed = Signal(object)  # Notice
    search_requested = Signal(str)  # a page asks for the messages that match a search

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.is_sample = self.is_upgrading = False
        self.state: LibraryStatus | None = None
        self.failure: Exception | None = None  # why there is no library
        self.tasks: list[Task] = []
        self._opening = Task("")
        self._closed = False
        self._worker = LibraryWorker(partial(self._post, self._show_change))
        self._refresh = QTimer(self, singleShot=True)
        self._refresh.timeout.connect(self.refresh)

    @property
    def idle(self) -> bool:
        return self._worker.queue.idle and threads.all_delivered()

    # Opening and closing.

    def open(
        self, path: Path, *, sample: bool = False, first: Callable[[], object] = lambda: None
    ) -> None:
        """Change to another library. `first` runs on the library's thread while none is open."""
        self._leave()
        self._follow(self._worker.prepare(first))
        self._open(path, sample)

    def run_closed(
        self, path: Path, title: str, job: Callable[[Progress], T], done: Callable[[T], object]
    ) -> None:
        """Work on a library's file while none is open, then open it whatever the outcome."""
        self._leave()
        task = Task(title, cancellable=False)
        self._follow(self._worker.prepare(partial(job, task.report)), done, task=task)
        self._open(path, sample=False)

    def close(self) -> None:
        """Store every waiting click, stop long work, and close the library."""
        self._closed = True
        self._stop_worker()
        self._worker.queue.thread.join()

    # Jobs, from the most urgent to the least.

    def run(
        self,
        job: Callable[[nbcore.Library], T],
        done: Callable[[T], object] | None = None,
        *,
        failed: Failed | None = None,
        owner: QObject | None = None,
    ) -> None:
        """Make a quick change that the user asked for."""
        self._follow(self._worker.click(job), done, failed, owner)

    def run_task(
        self, title: str, job: Callable[[nbcore.Library, Progress], T], done: Callable[[T], object]
    ) -> None:
        """The same, for a change that may be large enough to show its progress."""
        task = Task(title, cancellable=False)
        self._follow(self._worker.click(lambda library: job(library, task.report)), done, task=task)

    def read(
        self,
        job: Callable[[nbcore.Library], T],
        done: Callable[[T], object] | None = None,
        *,
        owner: QObject | None = None,
        key: str | None = None,
        can_wait: bool = False,
    ) -> None:
        """Fetch what a view needs. It replaces a waiting job with the same `key`.

        With `can_wait`, it goes after whatever the user is waiting for.
        """
        self._follow(self._worker.read(job, key, can_wait), done, owner=owner)

    def refresh(self) -> None:
        """Announce whatever background work or another process has changed."""
        self.read(self._worker.announce_changes, key="changes")
        self.refreshed.emit()
        if self.tasks:
            self.refresh_soon()

    def refresh_soon(self) -> None:
        if self.state and not self._refresh.isActive():
            listing = self.state.stats.messages // MESSAGES_PER_MILLISECOND
            self._refresh.start(max(REFRESH_MILLISECONDS, listing))

    def run_steps(
        self,
        title: str,
        work: Callable[[nbcore.Library], Steps[T]],
        done: Callable[[T], object] | None = None,
        *,
        failed: Failed | None = None,
        owner: QObject | None = None,
    ) -> Task:
        """Do long work in the background, a step at a time."""
        task = Task(title)
        self._follow(self._worker.steps(work, task), done, failed, owner, task)
        self.refresh_soon()
        return task

    def read_beside(
        self, title: str, job: Callable[[nbcore.Library, Progress], T], done: Callable[[T], object]
    ) -> None:
        """Do long work that only reads, on a thread and a connection of its own."""

        def read(path: Path | None, _: Progress) -> T:
            with nbcore.Library(path, read_only=True) as library:
                return job(library, task.report)

        task = Task(title)
        steps = self._worker.steps(lambda library: on_thread(partial(read, library.path)), task)
        self._follow(steps, done, task=task)

    def call(self, job: Callable[[nbcore.Library], T]) -> T:
        """From another thread, never the GUI's: take one background step, and wait for it."""

        def one_step(library: nbcore.Library) -> Steps[T]:
            yield from ()
            return job(library)

        try:
            return self._worker.steps(one_step, Task("")).result()
        finally:
            self._post(self.refresh_soon)

    def notify(
        self, text: str, button: str = "", pressed: Callable[[], object] | None = None
    ) -> None:
        """Show a line in the activity strip, until the next one."""
        self.noticed.emit(Notice(text, button, pressed))

    def _stop_worker(self) -> None:
        for task in self.tasks:
            if task.cancellable or task is self._opening:
                task.cancel()
        self._worker.queue.stop()

    def _leave(self) -> None:
        self._stop_worker()
        old, self._worker = self._worker, LibraryWorker(partial(self._post, self._show_change))
        self._worker.prepare(old.queue.thread.join)
        self.state = self.failure = None
        self.is_upgrading = False
        self.leaving.emit()

    def _open(self, path: Path, sample: bool) -> None:
        def progress(done: int, total: int) -> None:
            if not (task.done or task.total):
                self._post(show_upgrading)
            task.report(done, total)

        def show_upgrading() -> None:
            if task is self._opening and not self.is_upgrading:
                self.is_upgrading = True
                self.upgrading.emit()

        def show(future: Future[LibraryStatus]) -> None:
            self._end(task)
            if task is not self._opening:
                return
            self.is_upgrading = False
            if isinstance(error := future.exception(), Exception):
                self.path, self.is_sample, self.failure = None, False, error
                self.open_failed.emit(error)
            else:
                self.path, self.is_sample, self.state = path, sample, future.result()
                self.opened.emit()
                self.changed.emit(Change.EVERYTHING)

        task = self._opening = Task(tr("Opening your library…"), cancellable=False)
        self._begin(task)
        self._worker.open(path, progress).add_done_callback(partial(self._post, show))

    def _follow(
        self,
        future: Future[T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        owner: QObject | None = None,
        task: Task | None = None,
    ) -> None:
        def finish(_: object) -> None:
            if task:
                self._end(task)
                self.refresh()
            wanted = owner is None or isValid(owner)
            if isinstance(error := future.exception(), Exception):
                if failed and wanted:
                    failed(error)
                if not failed or isinstance(error, DamagedLibraryError):
                    self.failed.emit(error)
            elif done and wanted:
                done(future.result())

        if task:
            self._begin(task)
        future.add_done_callback(partial(self._post, finish))

    def _post(self, callback: Callable[..., object], *arguments: object) -> None:
        threads.post(lambda: self._closed or callback(*arguments))

    def _begin(self, task: Task) -> None:
        self.tasks.append(task)
        self.tasks_changed.emit()

    def _end(self, task: Task) -> None:
        self.tasks.remove(task)
        self.tasks_changed.emit()

    def _show_change(self, change: Change, state: LibraryStatus) -> None:
        if self.state:
            self.state = state
            self.changed.emit(change)
