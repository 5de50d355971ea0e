"""One try at signing in, on a thread of its own, through the browser if need be."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event

from PySide6.QtCore import QObject, Signal

from nbcore.account_values import NoPasswordError, PasswordError, Server
from nbcore.imap import account_sync, passwords
from nbcore.imap.folders import RemoteFolder
from ..core.threads import post, run_on_thread
from ..wording import tr


class SignInAttempt(QObject):
    """Once cancelled or deleted, it stops waiting for the browser and emits nothing."""

    browser_needed = Signal(str)  # the URL
    browser_done = Signal()
    succeeded = Signal(object, str, object)  # Server, its secret, its RemoteFolders
    failed = Signal(object)  # HamlightError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cancelled = cancelled = Event()
        self.destroyed.connect(lambda: cancelled.set())

    def start(self, server: Server, typed: str, stored: Server | None) -> None:
        """`typed` is the password or the client secret. Without it, `stored`'s secret is tried."""
        run_on_thread(
            self,
            partial(self._sign_in, server, typed, stored),
            lambda found: self.succeeded.emit(server, *found),
            self.failed.emit,
        )

    def cancel(self) -> None:
        self._cancelled.set()
        self.blockSignals(True)
        self.deleteLater()

    def _sign_in(
        self, server: Server, typed: str, stored: Server | None
    ) -> tuple[str, list[RemoteFolder]]:
        def with_folders(secret: str) -> tuple[str, list[RemoteFolder]]:
            return secret, account_sync.list_folders(server, secret)

        kept = None
        if stored and (stored.sign_in, stored.client_id) == (server.sign_in, server.client_id):
            kept = passwords.recall(stored)
        if server.sign_in == "password":
            if password := typed or kept:
                return with_folders(password)
            raise NoPasswordError(tr("Enter the password."))
        if kept and not typed:
            with suppress(PasswordError):
                return with_folders(kept)
        from nbcore.imap import oauth  # slow to load

        secret = oauth.authorise(
            server,
            lambda url: self._soon(lambda: self.browser_needed.emit(url)),
            typed,
            self._cancelled,
        )
        self._soon(lambda: self.browser_done.emit())
        return with_folders(secret)

    def _soon(self, emit: Callable[[], object]) -> None:
        post(emit, self)
