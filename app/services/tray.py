"""The optional tray icon, which keeps Hamlight sorting while its window is closed."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSystemTrayIcon

from .. import resources
from ..core.session import LibrarySession
from ..preferences import Preference
from ..wording import counted, tr

IN_TRAY = Preference("tray", False)
_MOST_TO_LOOK_AT = 500  # more than this is a backlog, not news


class Tray(QSystemTrayIcon):
    window_wanted = Signal()
    unsure_wanted = Signal()

    def __init__(
        self, session: LibrarySession, window: QMainWindow, sync_now: Callable[[], object]
    ) -> None:
        super().__init__(window)
        self.setToolTip("Hamlight")
        self._session = session
        self._window = window
        menu = QMenu(window)
        menu.addAction(tr("&Open Hamlight"), self.window_wanted.emit)
        menu.addAction(tr("&Sync Now"), sync_now)
        menu.addSeparator()
        menu.addAction(tr("&Quit"), QApplication.quit)
        self.setContextMenu(menu)
        self.activated.connect(self._activated)
        self.messageClicked.connect(self.window_wanted)
        self.messageClicked.connect(self.unsure_wanted)
        self.follow_preference()

    def follow_preference(self) -> None:
        shown = IN_TRAY.get() and self.isSystemTrayAvailable()
        if shown:
            self.setIcon(QIcon(str(resources.path("icons/hamlight.svg"))))
        self.setVisible(shown)
        QApplication.setQuitOnLastWindowClosed(not shown)

    def mention(self, arrived: list[int]) -> None:
        """Say how much of some new mail is unsure. Its subjects stay off the desktop."""
        if self.isVisible() and len(arrived) <= _MOST_TO_LOOK_AT:
            self._session.read(
                lambda library: sum(
                    (row.label or row.verdict) == "unsure" for row in library.rows(arrived)
                ),
                self._show_unsure,
                owner=self,
            )

    def _show_unsure(self, count: int) -> None:
        if count and not self._window.isActiveWindow():
            one, many = tr("Unsure about {n} new message."), tr("Unsure about {n} new messages.")
            self.showMessage("Hamlight", counted(count, one, many), self.MessageIcon.NoIcon)

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == self.ActivationReason.Trigger:
            self.window_wanted.emit()
