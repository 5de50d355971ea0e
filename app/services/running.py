"""Everything that goes on behind the window while it is open."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from ..core.session import LibrarySession
from .account_sync import AccountSync
from .folder_watching import FolderWatcher
from .tray import Tray


class Services(QObject):
    def __init__(self, session: LibrarySession, window: QMainWindow) -> None:
        super().__init__(session)
        self._sync = AccountSync(session, window)
        self._watching = FolderWatcher(session)
        self.tray = Tray(session, window, self.sync_now)
        self._sync.arrived.connect(self.tray.mention)
        self._watching.arrived.connect(self.tray.mention)

    def sync_now(self) -> None:
        self._sync.sync_now()
        self._watching.read_all()

    def stop(self) -> None:
        self._sync.stop()
        self._watching.stop()
        self.tray.hide()
