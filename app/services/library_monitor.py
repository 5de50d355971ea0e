"""Notices, without polling, what commands and other processes commit to the open library."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer

from ..core.session import LibrarySession

QUIET_MILLISECONDS = 400


class LibraryMonitor(QObject):
    def __init__(self, session: LibrarySession) -> None:
        super().__init__(session)
        self._session = session
        self._files = QFileSystemWatcher(self)
        self._files.fileChanged.connect(self._file_changed)
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MILLISECONDS)
        self._quiet.timeout.connect(self._look)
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
        self._session.refresh_soon()
        self._quiet.start()

    def _look(self) -> None:
        """A commit shows a moment after its last write, so look once more when writing ends."""
        self._watch()
        self._session.refresh()
