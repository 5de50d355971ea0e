"""Keeps the window current without polling: one rescore after a run of clicks, and an eye on the
library's files for what other processes change."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from ..core.session import LibrarySession
from ..core.values import Change, Task

PAUSE_MILLISECONDS = 700  # this long without a click ends a run of them
WATCH_MILLISECONDS = 400


class Rescorer(QObject):
    """Brings stored scores, and so the views' counts, up to date when the user pauses."""

    def __init__(self, session: LibrarySession) -> None:
        super().__init__(session)
        self._session = session
        self._task: Task | None = None
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._start)
        session.changed.connect(self._changed)
        session.tasks_changed.connect(self._give_way)

    def _changed(self, change: Change) -> None:
        if self._task is None:
            self._pause.start()
        elif change & (Change.LABELS | Change.MESSAGES):
            self._task.cancel()

    def _give_way(self) -> None:
        if self._task and any(task.title for task in self._session.tasks):
            self._task.cancel()

    def _start(self) -> None:
        state = self._session.state
        if state and state.stats.updating:
            self._task = self._session.run_long(
                "",
                lambda library, progress: library.rescore(progress),
                self._ended,
                failed=self._ended,  # stale counts are no reason to interrupt; a click will say why
                changes=Change.VERDICTS,
            )

    def _ended(self, _: object) -> None:
        if self._task and self._task.cancelled:
            self._pause.start()
        self._task = None


class LibraryMonitor(QObject):
    """Announces what commands and other processes commit to the open library."""

    def __init__(self, session: LibrarySession) -> None:
        super().__init__(session)
        self._session = session
        self._written = False
        self._files = QFileSystemWatcher(self)
        self._files.fileChanged.connect(self._file_changed)
        self._wait = QTimer(self, singleShot=True, interval=WATCH_MILLISECONDS)
        self._wait.timeout.connect(self._look)
        session.opened.connect(self._watch)

    def _watch(self) -> None:
        path = self._session.path
        wanted = {name for name in (f"{path}", f"{path}-wal") if Path(name).exists()}
        watched = set(self._files.files())
        for name in watched - wanted:
            self._files.removePath(name)
        for name in wanted - watched:
            self._files.addPath(name)

    def _file_changed(self) -> None:
        self._written = True
        if not self._wait.isActive():
            self._wait.start()

    def _look(self) -> None:
        # A commit shows a moment after its last write, so look once more when writing has ended.
        if self._written:
            self._written = False
            self._wait.start()
        self._watch()
        self._session.run(
            lambda library: library.changed_elsewhere(), self._announce, key="elsewhere"
        )

    def _announce(self, changed: bool) -> None:
        if changed:
            self._session.run(lambda _: None, changes=Change.EVERYTHING)
