"""Reads watched folders when the system says that they have changed."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from nbcore.errors import CancelledError
from nbcore.results import Progress

from ..core.session import LibrarySession
from ..core.values import Change, Task

if TYPE_CHECKING:
    from nbcore import Library
    from nbcore.store.watches import Watch

SETTLE_MILLISECONDS = 1000  # for a mail program to finish writing
# Network drives, and drives that come and go, announce nothing.
ANYWAY_MILLISECONDS = 300_000


class _Outcome(NamedTuple):
    arrived: list[int]
    changed: bool
    observed: dict[Watch, set[str]]


class FolderWatcher(QObject):
    arrived = Signal(list)  # message ids

    def __init__(self, session: LibrarySession) -> None:
        super().__init__(session)
        self._session = session
        self._observed: dict[Watch, set[str]] = {}
        self._due: set[Watch] = set()
        self._task: Task | None = None
        self._files = QFileSystemWatcher(self)
        self._files.fileChanged.connect(self._touched)
        self._files.directoryChanged.connect(self._touched)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._read)
        self._anyway = QTimer(self, singleShot=True, interval=ANYWAY_MILLISECONDS)
        self._anyway.timeout.connect(self.read_all)
        session.changed.connect(self._library_changed)
        session.leaving.connect(self.stop)
        self._library_changed(Change.EVERYTHING)

    def read_all(self) -> None:
        self._schedule(self._observed)
        if self._observed:
            self._anyway.start()

    def stop(self) -> None:
        self._follow([])

    def _library_changed(self, change: Change) -> None:
        session = self._session
        if change & Change.MESSAGES and session.state and not session.is_sample:
            session.run(lambda library: library.watches.all(), self._follow, key="watches")

    def _follow(self, watches: list[Watch]) -> None:
        watches = watches if self._session.state else []
        if set(watches) != self._observed.keys():
            self._observed = {watch: self._observed.get(watch, set()) for watch in watches}
            if self._task:
                self._task.cancel()
            self._observe()
            self.read_all()

    def _touched(self, path: str) -> None:
        self._schedule([watch for watch, paths in self._observed.items() if path in paths])

    def _schedule(self, watches: Collection[Watch]) -> None:
        self._due.update(watches)
        if self._due and not self._settle.isActive():
            self._settle.start()

    def _read(self) -> None:
        if self._task is None:
            due, self._due = self._due & self._observed.keys(), set()
            if due:
                job = partial(_read_watches, due)
                self._task = self._session.run_long("", job, self._finish, failed=self._fail)

    def _finish(self, outcome: _Outcome) -> None:
        self._task = None
        grown = []
        for watch in outcome.observed.keys() & self._observed.keys():
            if outcome.observed[watch] - self._observed[watch]:
                grown.append(watch)  # mail may have come before those paths were observed
            self._observed[watch] = outcome.observed[watch]
        self._observe()
        self._schedule(grown)
        if outcome.changed:
            self._session.run(lambda _: None, changes=Change.EVERYTHING)
        if outcome.arrived:
            self.arrived.emit(outcome.arrived)

    def _fail(self, error: Exception) -> None:
        self._task = None
        self._schedule(())
        if not isinstance(error, CancelledError):
            self._session.failed.emit(error)

    def _observe(self) -> None:
        """Qt stops observing a file that is replaced, so this follows every reading."""
        wanted = {path for paths in self._observed.values() for path in paths}
        current = {*self._files.files(), *self._files.directories()}
        if unwanted := current - wanted:
            self._files.removePaths(list(unwanted))
        if missing := [path for path in wanted - current if Path(path).exists()]:
            self._files.addPaths(missing)


def _read_watches(watches: Collection[Watch], library: Library, progress: Progress) -> _Outcome:
    before = library.stats()
    arrived = [id for watch in watches for id in library.watches.read(watch, progress).arrived]
    observed = {watch: library.watches.paths_to_observe(watch) for watch in watches}
    return _Outcome(arrived, library.stats() != before, observed)
