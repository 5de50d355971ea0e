"""Starts and stops the services together."""

from PySide6.QtWidgets import QMainWindow

from ..core.session import LibrarySession
from .account_sync import AccountSync
from .folder_watching import FolderWatcher
from .library_monitor import LibraryMonitor
from .rescoring import Rescorer
from .tray import Tray


class Services:
    def __init__(self, session: LibrarySession, window: QMainWindow) -> None:
        Rescorer(session)
        LibraryMonitor(session)
        self.sync = AccountSync(session)
        self._folders = FolderWatcher(session)
        self.tray = Tray(session, window, self.sync_now)
        self.sync.arrived.connect(self.tray.mention)
        self._folders.arrived.connect(self.tray.mention)

    def sync_now(self) -> None:
        self.sync.sync_now()
        self._folders.read_all()

    def stop(self) -> None:
        self.sync.stop()
        self._folders.stop()
        self.tray.hide()
