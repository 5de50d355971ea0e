"""Everything that goes on behind the window while it is open."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from app.accounts.listening import Listening
from app.accounts.watching import Watching
from app.control.controller import Controller
from app.tray import Tray


class Background(QObject):
    def __init__(self, controller: Controller, window: QMainWindow) -> None:
        super().__init__(controller)
        self._listening = Listening(controller, window)
        self._watching = Watching(controller)
        self.tray = Tray(controller, window, self.sync_now)
        self._listening.arrived.connect(self.tray.mention)
        self._watching.arrived.connect(self.tray.mention)

    def sync_now(self) -> None:
        self._listening.sync_now()
        self._watching.read_all()

    def stop(self) -> None:
        self._listening.stop()
        self._watching.stop()
        self.tray.hide()
