"""Starts and stops the services together."""

from pathlib import Path

from PySide6.QtWidgets import QMainWindow

from nbcore.errors import HamlightError
from ..core.session import LibrarySession
from ..wording import tr
from .account_sync import AccountSync
from .folder_watching import FolderWatcher
from .library_monitor import LibraryMonitor
from .login_item import LoginItem
from .rescoring import Rescorer
from .resting import Resting
from .tray import Tray


class Services:
    def __init__(self, session: LibrarySession, window: QMainWindow, library_path: Path) -> None:
        self._session = session
        self.login = LoginItem(library_path)
        Rescorer(session)
        LibraryMonitor(session)
        self.resting = Resting(session, window)
        self.sync = AccountSync(session)
        self._folders = FolderWatcher(session)
        self.tray = Tray(session, window, self.sync, self.sync_now)
        self.sync.arrived.connect(self.tray.mention)
        self._folders.arrived.connect(self.tray.mention)

    def sync_now(self) -> None:
        self.sync.sync_now()
        self._folders.read_all()

    def start_at_login(self, on: bool) -> None:
        try:
            self.login.turn(on)
        except OSError as error:
            text = tr("Starting at login could not be changed: {error}").format(error=error)
            self._session.failed.emit(HamlightError(text))

    def stop(self) -> None:
        self.sync.stop()
        self._folders.stop()
        self.tray.hide()
