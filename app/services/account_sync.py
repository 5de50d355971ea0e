"""Keeps a listener running for each account, and brings what they report to the user."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from nbcore.account_values import Account, NoPasswordError, PasswordError, SyncSummary
from nbcore.errors import HamlightError

from ..core.session import LibrarySession
from ..core.threads import Postbox
from ..core.values import Change
from ..widgets.dialogs import present
from ..wording import messages, number, tr

if TYPE_CHECKING:
    from nbcore import Library
    from nbcore.imap.listener import Listener

MOVE_AFTER_MILLISECONDS = 3000  # long enough to undo a slip before the server hears of it
SHOW_ARRIVALS_MILLISECONDS = 1000


class AccountSync(QObject):
    """A child of the controller, where the Accounts tab finds it."""

    arrived = Signal(list)  # message ids
    changed = Signal()  # `accounts` or `activity`

    def __init__(self, session: LibrarySession, window: QWidget) -> None:
        super().__init__(session)
        self.accounts: list[Account] = []
        self.activity: dict[int, str] = {}  # what each account is doing, or why it cannot
        self._session = session
        self._window = window
        self._listeners: dict[int, Listener] = {}
        self._passwords: dict[int, str] = {}  # typed since the window opened
        self._asked_about_burst: set[int] = set()
        self._postbox = Postbox(self)
        self._pause = QTimer(self, singleShot=True, interval=MOVE_AFTER_MILLISECONDS)
        self._pause.timeout.connect(self._make_waiting_moves)
        self._show = QTimer(self, singleShot=True, interval=SHOW_ARRIVALS_MILLISECONDS)
        self._show.timeout.connect(self._announce)
        session.opened.connect(self.refresh)
        session.leaving.connect(self.stop)
        session.changed.connect(lambda: self._pause.start())
        self.refresh()

    def refresh(self) -> None:
        if self._session.state and not self._session.is_sample:
            self._session.run(lambda library: library.accounts.all(), self._follow, owner=self)

    def sync_now(self) -> None:
        for account in self.accounts:
            if self._listeners[account.id].thread.is_alive():
                self._listeners[account.id].wake()
            else:
                self._start(account)
        self.refresh()

    def sign_in(self, account: Account, password: str) -> None:
        """Connect afresh, with a password that the user has just typed."""
        self._passwords[account.id] = password
        self._start(account)
        self.refresh()

    def drop(self, id: int) -> None:
        self._follow([account for account in self.accounts if account.id != id])

    def stop(self) -> None:
        self._follow([])

    def _follow(self, accounts: list[Account]) -> None:
        self.accounts = accounts if self._session.state else []
        for id in self._listeners.keys() - {account.id for account in self.accounts}:
            self._listeners.pop(id).stop()
            self._passwords.pop(id, None)
        for account in self.accounts:
            listener = self._listeners.get(account.id)
            if listener is None or listener.account.server != account.server:
                self._start(account)
            if account.moving != "paused":
                self._asked_about_burst.discard(account.id)
            elif account.id not in self._asked_about_burst:
                from ..accounts.move_preview import review_moves

                self._asked_about_burst.add(account.id)
                review_moves(self._session, self._front(), account, self.sync_now)
        self.changed.emit()

    def _start(self, account: Account) -> None:
        from nbcore.imap.listener import Listener  # no network code loads without an account

        if old := self._listeners.get(account.id):
            old.stop()
        post = self._postbox.post
        listener: Listener = Listener(
            account,
            self._passwords.get(account.id),
            self._session.call,
            lambda outcome: post(partial(self._report, listener, outcome)),
            lambda done, total: post(partial(self._show_progress, account.id, done, total)),
        )
        self._listeners[account.id] = listener
        self._say(account.id, tr("Connecting…"))
        listener.thread.start()

    def _report(self, listener: Listener, outcome: SyncSummary | Exception) -> None:
        account = listener.account
        if self._listeners.get(account.id) is not listener:
            return
        if isinstance(outcome, SyncSummary):
            self._passed(account, outcome)
        elif isinstance(outcome, PasswordError):
            from ..accounts.password import PasswordDialog

            self._say(account.id, str(outcome))
            refusal = "" if isinstance(outcome, NoPasswordError) else str(outcome)
            signed = partial(self.sign_in, account)
            present(PasswordDialog(self._front(), account.server, refusal, signed))
        elif isinstance(outcome, HamlightError):
            trouble = tr("{error} Hamlight will try again.").format(error=outcome)
            if trouble != self.activity[account.id]:
                self._session.notify(trouble, tr("Try Now"), self.sync_now)
            self._say(account.id, trouble)
        else:
            self._say(account.id, tr("Stopped by an unexpected error."))
            self._session.failed.emit(outcome)
        self.refresh()

    def _passed(self, account: Account, summary: SyncSummary) -> None:
        skipped = tr("Left out {source}: {reason}")
        notes = [skipped.format(**each._asdict()) for each in summary.skipped[:1]]
        self._say(account.id, "".join(notes))
        if summary.arrived or summary.labelled:
            self._announce()
        if account.id in {each.id for each in self.accounts if each.synced is None}:
            self._session.run(
                lambda library: library.rules.correspondents(), partial(self._welcome, account)
            )
        elif summary.arrived:
            self.arrived.emit(summary.arrived)
        if summary.moved or summary.returned:
            from ..accounts.move_log import MoveLog

            text = tr("Moved {count} to Junk.") if summary.moved else tr("Put {count} back.")
            self._session.notify(
                text.format(count=messages(summary.moved or summary.returned)),
                tr("Show Moves"),
                lambda: present(MoveLog(self._session, self._window, account, self)),
            )

    def _welcome(self, account: Account, correspondents: list[str]) -> None:
        from ..rules.trust import TrustDialog

        self._session.notify(
            tr("The mail of {account} is in.").format(account=account.server.name),
            tr("Trust People I Have Written To…") if correspondents else "",
            lambda: present(TrustDialog(self._session, self._window, correspondents)),
        )

    def _show_progress(self, id: int, done: int, total: int) -> None:
        text = tr("Fetching {done} of {total}…")
        self._say(id, text.format(done=number(done), total=number(total)))
        if done and not self._show.isActive():
            self._show.start()

    def _announce(self) -> None:
        self._session.run(lambda _: None, changes=Change.EVERYTHING, key="arrivals")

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

        self.refresh()  # a command may have added an account
        if self._listeners:
            self._session.run(waiting, wake, owner=self)

    def _front(self) -> QWidget:
        return QApplication.activeModalWidget() or self._window
