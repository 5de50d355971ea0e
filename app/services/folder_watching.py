"""Reads watched folders when the system says that they have changed."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

import nbcore
from nbcore.results import Change, Watch
from nbcore.steps import Steps
from ..core.session import LibrarySession
from ..core.values import Task

SETTLE_MILLISECONDS = 1000  # for a mail program to finish writing
# Network drives, and drives that come and go, announce nothing.
ANYWAY_MILLISECONDS = 300_000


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

    def read_all(self) -> None:
        self._schedule(self._observed)
        if self._observed:
            self._anyway.start()

    def stop(self) -> None:
        self._follow([])

    def _library_changed(self, change: Change) -> None:
        session = self._session
        if change & Change.SOURCES and not session.is_sample:
            session.read(lambda library: library.watches.all(), self._follow, key="watches")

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
        self._due &= self._observed.keys()
        if self._due and self._task is None:
            watch = self._due.pop()
            self._task = self._session.run_steps(
                "", partial(_read_watch, watch), partial(self._finish, watch), failed=self._fail
            )

    def _finish(self, watch: Watch, outcome: tuple[list[int], set[str]]) -> None:
        arrived, paths = outcome
        self._task = None
        if watch in self._observed:
            if paths - self._observed[watch]:
                self._schedule([watch])  # mail may have come before those paths were observed
            self._observed[watch] = paths
        self._observe()
        if not self._settle.isActive():
            self._read()
        if arrived:
            self.arrived.emit(arrived)

    def _fail(self, error: Exception) -> None:
        self._task = None
        self._schedule(())
        self._session.failed.emit(error)

    def _observe(self) -> None:
        """Qt stops observing a file that is replaced, so this follows every reading."""
        wanted = {path for paths in self._observed.values() for path in paths}
        current = {*self._files.files(), *self._files.directories()}
        if unwanted := current - wanted:
            self._files.removePaths(list(unwanted))
        if missing := [path for path in wanted - current if Path(path).exists()]:
            self._files.addPaths(missing)


def _read_watch(watch: Watch, library: nbcore.Library) -> Steps[tuple[list[int], set[str]]]:
    summary = yield from library.watches.read_steps(watch)
    return summary.arrived, library.watches.paths_to_observe(watch)
