"""Gives the library's memory back while the window is out of sight and nothing happens."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from ..core.session import LibrarySession

QUIET_MILLISECONDS = 20_000


class Resting(QObject):
    def __init__(self, session: LibrarySession, window: QWidget) -> None:
        super().__init__(session)
        self._session = session
        self._window = window
        self._has_rested = False
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MILLISECONDS)
        self._quiet.timeout.connect(self._rest)
        session.opened.connect(self.look)
        session.refreshed.connect(self.look)

    def look(self) -> None:
        """To be called when the window comes or goes."""
        if self._window.isHidden() or self._window.isMinimized():
            self._quiet.start()
            return
        self._quiet.stop()
        if self._has_rested and self._session.state:  # so that the first click need not wait
            self._session.read(lambda library: library.stats())
        self._has_rested = False

    def _rest(self) -> None:
        if self._session.state and not self._session.tasks:
            self._has_rested = True
            self._session.read(lambda library: library.free_memory())
