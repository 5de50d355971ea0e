"""Keeps one account in step from a thread of its own, through sleep and lost connections."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from nbcore.account_values import Account, AccountError, NoPasswordError, PasswordError, SyncSummary
from nbcore.errors import CancelledError, HamlightError
from nbcore.imap import account_sync, passwords
from nbcore.imap.connection import Connection
from nbcore.imap.signin import plain_errors
from nbcore.imap.sync_pass import Call, T
from nbcore.library import Library
from nbcore.results import Progress

# IDLE covers only the inbox. This also finds a line that died while the computer slept.
BETWEEN_PASSES_SECONDS = 120.0
FIRST_RETRY_SECONDS = 2.0
LONGEST_RETRY_SECONDS = 300.0


class Listener:
    """`report` and `progress` run on the listener's thread.

    It tries again after any error but a PasswordError or a bug, which end it.
    """

    def __init__(
        self,
        account: Account,
        password: str | None,
        call: Call,
        report: Callable[[SyncSummary | Exception], object],
        progress: Progress,
    ) -> None:
        self.account = account
        self._password = password
        self._call_library = call
        self._report = report
        self._progress = progress
        self._stopped = False
        self._retry = FIRST_RETRY_SECONDS
        self._connection: Connection | None = None
        self._alarm, self._bell = socket.socketpair()  # a socket, to wait on it beside the server's
        self._bell.setblocking(False)
        self.thread = threading.Thread(target=self._run, name="account", daemon=True)

    def wake(self) -> None:
        """Make a pass now."""
        with suppress(OSError):  # it has ended, or has been rung enough
            self._bell.send(b"!")

    def stop(self) -> None:
        """Returns at once. A move that this cuts short is finished by the next pass."""
        self._stopped = True
        self.wake()
        if connection := self._connection:
            connection.interrupt()

    def _call(self, job: Callable[[Library], T], /) -> T:
        def unless_stopped(library: Library) -> T:
            if self._stopped:  # by now it may be another library
                raise CancelledError
            return job(library)

        return self._call_library(unless_stopped)

    def _run(self) -> None:
        with self._alarm, self._bell:
            while not self._stopped:
                try:
                    self._listen()
                    if self._stopped:
                        return
                except Exception as error:
                    if self._stopped or isinstance(error, CancelledError):
                        return
                    if isinstance(error, AccountError):
                        self._note(error)
                    self._report(error)
                    if isinstance(error, PasswordError) or not isinstance(error, HamlightError):
                        return
                self._hear_alarm(self._retry)
                self._retry = min(2 * self._retry, LONGEST_RETRY_SECONDS)

    def _note(self, error: AccountError) -> None:
        with suppress(HamlightError):  # it is reported all the same
            self._call(lambda library: library.accounts.note_attempt(self.account.id, error))

    def _listen(self) -> None:
        server, id = self.account.server, self.account.id
        while rest := self._call(lambda library: library.accounts.seconds_of_rest(id)):
            self._hear_alarm(min(rest, BETWEEN_PASSES_SECONDS))
        self._password = self._password or passwords.recall(server)
        if not self._password:
            raise NoPasswordError(f"{server.name} needs its password.")
        with Connection(server, self._password) as self._connection:
            while not self._stopped:
                self._hear_alarm(0)
                summary = account_sync.sync(
                    self.account.id, self._connection, self._call, self._progress
                )
                self._report(summary)
                try:
                    with plain_errors(server):
                        self._connection.wait(self._alarm, BETWEEN_PASSES_SECONDS)
                except AccountError:  # servers drop idle lines: only failing to reconnect is news
                    return
                self._retry = FIRST_RETRY_SECONDS

    def _hear_alarm(self, seconds: float) -> None:
        self._alarm.settimeout(seconds)
        with suppress(TimeoutError, BlockingIOError):
            self._alarm.recv(4096)
