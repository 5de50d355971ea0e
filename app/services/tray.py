"""The optional tray icon. It shows each account's state, and outlasts the window."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSystemTrayIcon

from nbcore.account_values import AccountState
from .. import resources
from ..core.session import LibrarySession
from ..preferences import Preference
from ..theme.painting import fill_rounded
from ..wording import counted, tr
from .account_states import NEEDS_USER, WORST_FIRST, state_colour, state_name
from .account_sync import AccountSync

IN_TRAY = Preference("tray", False)
_WAS_TOLD = Preference("told of tray", False)
_ICON_SIZE, _LIGHT_SIZE = 64, 30
_MOST_TO_LOOK_AT = 500  # more than this is a backlog, not news


class Tray(QSystemTrayIcon):
    window_wanted = Signal()

    def __init__(
        self,
        session: LibrarySession,
        window: QMainWindow,
        sync: AccountSync,
        sync_now: Callable[[], object],
    ) -> None:
        super().__init__(window)
        self._session = session
        self._window = window
        self._sync = sync
        self._states: dict[str, AccountState] = {}
        self._view = ""  # that the latest notice is about
        self._menu = menu = QMenu(window)
        self._state_lines: list[QAction] = []
        self._open = menu.addAction(tr("&Open Hamlight"), self.window_wanted.emit)
        menu.addAction(tr("&Sync Now"), sync_now)
        menu.addSeparator()
        menu.addAction(tr("&Quit"), lambda: QApplication.exit())
        self.setContextMenu(menu)
        self.activated.connect(self._activated)
        self.messageClicked.connect(self._follow_notice)
        sync.changed.connect(self._states_changed)
        self.keep_running(IN_TRAY.get())

    def keep_running(self, on: bool) -> None:
        """Qt adds the icon to a tray that appears later, as one may at login."""
        IN_TRAY.set(on)
        if on:
            self._show_states()
        self.setVisible(on)
        QApplication.setQuitOnLastWindowClosed(not self.holds_window())

    def holds_window(self) -> bool:
        """Whether a closed window could be opened again from here."""
        return self.isVisible() and self.isSystemTrayAvailable()

    def say_still_running(self) -> None:
        if not _WAS_TOLD.get():
            _WAS_TOLD.set(True)
            self._say(tr("Hamlight is still running. To stop it, choose Quit from this icon."))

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
        if count:
            one, many = tr("Unsure about {n} new message."), tr("Unsure about {n} new messages.")
            self._say(counted(count, one, many), "unsure")

    def _states_changed(self) -> None:
        before = self._states
        self._states = {each.server.name: self._sync.state_of(each) for each in self._sync.accounts}
        if self._states != before and self.isVisible():
            self._show_states()
            for name, state in self._states.items() - before.items():
                if state in NEEDS_USER and state != "offline":  # that one mends itself
                    self._say(f"{name}: {state_name(state)}")

    def _show_states(self) -> None:
        lines = [f"{name}: {state_name(state)}" for name, state in self._states.items()]
        self.setToolTip("\n".join(["Hamlight", *lines]))
        self.setIcon(_icon(min(self._states.values(), key=WORST_FIRST.index, default=None)))
        for action in self._state_lines:
            self._menu.removeAction(action)
        self._state_lines = [QAction(line.replace("&", "&&"), enabled=False) for line in lines]
        self._menu.insertActions(self._open, self._state_lines)

    def _say(self, text: str, view: str = "") -> None:
        if not self._window.isActiveWindow():
            self._view = view
            self.showMessage("Hamlight", text, self.MessageIcon.NoIcon)

    def _follow_notice(self) -> None:
        self.window_wanted.emit()
        if self._view:
            self._sync.view_wanted.emit(self._view)

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == self.ActivationReason.Trigger:
            self.window_wanted.emit()


def _icon(state: AccountState | None) -> QIcon:
    """Hamlight's own, with the light of the account that most needs attention."""
    picture = QIcon(str(resources.path("icons/hamlight.svg"))).pixmap(
        QSize(_ICON_SIZE, _ICON_SIZE), 1
    )
    if state:
        corner = _ICON_SIZE - _LIGHT_SIZE
        light = QRectF(corner, corner, _LIGHT_SIZE, _LIGHT_SIZE)
        with QPainter(picture) as painter:
            fill_rounded(painter, light, QColor("white"), _LIGHT_SIZE / 2)
            fill_rounded(
                painter, light.adjusted(3, 3, -3, -3), state_colour(state), _LIGHT_SIZE / 2
            )
    return QIcon(picture)
