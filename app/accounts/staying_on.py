"""Filtering lasts only while Hamlight runs, so it offers to stay on, and says when it stops."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QCheckBox, QDialogButtonBox, QWidget

from nbcore.account_values import Account
from ..services.running import Services
from ..widgets.dialogs import MessageDialog, present
from ..wording import tr

Role = QDialogButtonBox.ButtonRole
QUITTING_MILLISECONDS = 300  # Quit closes the window too, and then there is nothing to announce


def offer_to_stay(services: Services, window: QWidget, before: Account) -> None:
    if before.moving == "off" and not (services.tray.holds_window() and services.login.is_on()):
        present(StayDialog(services, window))


def handle_close(services: Services, window: QWidget, event: QCloseEvent) -> None:
    tray, application = services.tray, QGuiApplication.instance()
    if isinstance(application, QGuiApplication) and application.isSavingSession():
        return  # the user is logging out
    QApplication.setQuitOnLastWindowClosed(not tray.holds_window())
    if tray.holds_window():
        QTimer.singleShot(QUITTING_MILLISECONDS, tray, tray.say_still_running)
    elif any(account.moving != "off" for account in services.sync.accounts):
        event.ignore()
        present(CloseDialog(services, window))


class StayDialog(MessageDialog):
    def __init__(self, services: Services, parent: QWidget) -> None:
        text = tr("Hamlight moves spam only while it is running.")
        has_tray = services.tray.isSystemTrayAvailable()
        if not has_tray:
            text += " " + tr("This desktop has no tray, so minimise the window to leave it on.")
        super().__init__(parent, tr("Keep filtering?"), text)
        self._services = services
        self._in_tray = QCheckBox(tr("&Keep sorting from the tray when the window is closed"))
        self._at_login = QCheckBox(tr("Start Hamlight when I &log in"))
        for choice, is_possible in ((self._in_tray, has_tray), (self._at_login, True)):
            self.details.addWidget(choice)
            choice.setChecked(is_possible)
            choice.setVisible(is_possible)
        self.buttons.addButton(tr("OK"), Role.AcceptRole).setDefault(True)
        self.buttons.addButton(tr("Not Now"), Role.RejectRole)

    def accept(self) -> None:
        super().accept()
        self._services.tray.keep_running(self._in_tray.isChecked())
        self._services.start_at_login(self._at_login.isChecked())


class CloseDialog(MessageDialog):
    def __init__(self, services: Services, window: QWidget) -> None:
        text = tr("If Hamlight quits, spam stays in your inbox until you open it again.")
        super().__init__(window, tr("Stop filtering?"), text)
        self.setWindowTitle(tr("Stop filtering?"))
        self._tray = services.tray
        self._window = window
        self._has_tray = self._tray.isSystemTrayAvailable()
        stay = tr("Keep Running in the Tray") if self._has_tray else tr("Minimise Instead")
        self.buttons.addButton(stay, Role.AcceptRole).setDefault(True)
        self.buttons.addButton(tr("Quit"), Role.DestructiveRole).clicked.connect(
            lambda: QApplication.exit()
        )
        self.buttons.addButton(tr("Cancel"), Role.RejectRole)

    def accept(self) -> None:
        super().accept()
        if self._has_tray:
            self._tray.keep_running(True)
            self._window.close()
        else:
            self._window.showMinimized()
