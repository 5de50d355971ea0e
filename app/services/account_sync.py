"""Keeps a listener running for each account, and passes on what they report."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from nbcore.account_values import (
    Account,
    AccountError,
    AccountState,
    NoPasswordError,
    PasswordError,
    SyncSummary,
)
from nbcore.errors import DamagedLibraryError, HamlightError
from nbcore.results import Change
from ..core.session import LibrarySession
from ..core.threads import post
from ..wording import number, tr

if TYPE_CHECKING:
    from nbcore import Library
    from nbcore.imap.listener import Listener

MOVE_AFTER_MILLISECONDS = 3000  # long enough to undo a slip before the server hears of it


class AccountSync(QObject):
    arrived = Signal(list)  # message ids
    changed = Signal()  # `accounts` or `activity`
    first_synced = Signal(object)  # Account
    acted = Signal(object)  # the SyncSummary of a pass that moved mail or took labels
    caught_up = Signal(object)  # the Account whose older mail has now all been fetched
    paused = Signal(object)  # the Account in which a burst of spam has paused moving
    view_wanted = Signal(str)  # the user asks to see some of an account's mail
    password_needed = Signal(object, str)  # Account, and the server's refusal if there was one

    def __init__(self, session: LibrarySession) -> None:
        super().__init__(session)
        self.accounts: list[Account] = []
        self.activity: dict[int, str] = {}  # what each account is doing, or why it cannot
        self._session = session
        self._listeners: dict[int, Listener] = {}
        self._passwords: dict[int, str] = {}  # typed since the window opened
        self._paused: set[int] = set()
        self._stalled: set[int] = set()  # by a failure that the library does not record
        self._never_synced: set[int] = set()
        self._pause = QTimer(self, singleShot=True, interval=MOVE_AFTER_MILLISECONDS)
        self._pause.timeout.connect(self._make_waiting_moves)
        session.leaving.connect(self.stop)
        session.changed.connect(self._library_changed)

    def state_of(self, account: Account) -> AccountState:
        return "offline" if account.id in self._stalled else account.state

    def sync_now(self) -> None:
        for account in self.accounts:
            if account.server.in_thunderbird:
                continue
            if self._listeners[account.id].thread.is_alive():
                self._listeners[account.id].wake()
            else:
                self._start(account)

    def sign_in(self, account: Account, password: str) -> None:
        """Connect afresh, with a password that the user has just typed."""
        self._passwords[account.id] = password
        self._start(account)

    def drop(self, id: int) -> None:
        self._follow([account for account in self.accounts if account.id != id])

    def stop(self) -> None:
        self._follow([])

    def _library_changed(self, change: Change) -> None:
        if change & Change.SOURCES and not self._session.is_sample:
            self._session.read(lambda library: library.accounts.all(), self._follow, key="accounts")
        if change & ~Change.SOURCES:
            self._pause.start()

    def _follow(self, accounts: list[Account]) -> None:
        behind = {account.id for account in self.accounts if account.waiting}
        self.accounts = accounts if self._session.state else []
        for id in self._listeners.keys() - {account.id for account in self.accounts}:
            self._listeners.pop(id).stop()
            self._passwords.pop(id, None)
            self._never_synced.discard(id)
        for account in self.accounts:
            listener = self._listeners.get(account.id)
            is_stale = listener is None or listener.account.server != account.server
            if is_stale and not account.server.in_thunderbird:
                self._start(account)
            if account.moving == "paused" and account.id not in self._paused:
                self.paused.emit(account)
            if account.id in behind and not account.waiting:
                self.caught_up.emit(account)
        self._paused = {account.id for account in self.accounts if account.moving == "paused"}
        self.changed.emit()

    def _start(self, account: Account) -> None:
        from nbcore.imap.listener import Listener  # no network code loads without an account

        if old := self._listeners.get(account.id):
            old.stop()
        if account.synced is None:
            self._never_synced.add(account.id)
        listener: Listener = Listener(
            account,
            self._passwords.get(account.id),
            self._session.call,
            lambda outcome: post(partial(self._report, listener, outcome), self),
            lambda done, total: post(partial(self._show_progress, account.id, done, total), self),
        )
        self._listeners[account.id] = listener
        self._say(account.id, tr("Connecting…"))
        listener.thread.start()

    def _report(self, listener: Listener, outcome: SyncSummary | Exception) -> None:
        account = listener.account
        if self._listeners.get(account.id) is not listener:
            return
        if isinstance(outcome, SyncSummary | AccountError):
            self._stalled.discard(account.id)
        else:
            self._stalled.add(account.id)
        if isinstance(outcome, SyncSummary):
            self._passed(account, outcome)
        elif isinstance(outcome, PasswordError):
            self._say(account.id, str(outcome))
            refusal = "" if isinstance(outcome, NoPasswordError) else str(outcome)
            self.password_needed.emit(account, refusal)
        elif isinstance(outcome, DamagedLibraryError):
            self._say(account.id, str(outcome))
            self._session.failed.emit(outcome)
        elif isinstance(outcome, HamlightError):
            self._say(account.id, tr("{error} Hamlight will try again.").format(error=outcome))
        else:
            self._say(account.id, tr("Stopped by an unexpected error."))
            self._session.failed.emit(outcome)
        self._session.refresh()

    def _passed(self, account: Account, summary: SyncSummary) -> None:
        skipped = tr("Left out {source}: {reason}")
        notes = [skipped.format(**each._asdict()) for each in summary.skipped[:1]]
        self._say(account.id, "".join(notes))
        if account.id in self._never_synced:
            self._never_synced.remove(account.id)
            self.first_synced.emit(account)
            return
        if summary.arrived:
            self.arrived.emit(summary.arrived)
        if summary.moved or summary.returned or summary.labelled:
            self.acted.emit(summary)

    def _show_progress(self, id: int, done: int, total: int) -> None:
        text = tr("Fetching {done} of {total}…")
        self._say(id, text.format(done=number(done), total=number(total)))

    def _say(self, id: int, activity: str) -> None:
        self.activity[id] = activity
        self.changed.emit()

    def _make_waiting_moves(self) -> None:
        def waiting(library: Library) -> list[int]:
            accounts = library.accounts
            return [each.id for each in accounts.all() if accounts.has_moves_waiting(each.id)]

        def wake(ids: list[int]) -> None:
            for id in self._listeners.keys() & ids:
                self._listeners[id].wake()

        if self._listeners:
            self._session.read(waiting, wake, owner=self)
