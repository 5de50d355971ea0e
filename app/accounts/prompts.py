"""Brings what the accounts report to the user."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

import nbcore
from nbcore.account_values import Account, SyncSummary
from nbcore.imap import providers
from ..core.session import LibrarySession
from ..core.views import preview_of
from ..rules.trust import TrustDialog
from ..services.account_sync import AccountSync
from ..widgets.dialogs import frontmost, present
from ..wording import messages, tr


class AccountPrompts(QObject):
    def __init__(self, session: LibrarySession, sync: AccountSync, window: QWidget) -> None:
        super().__init__(window)
        self._session = session
        self._sync = sync
        self._window = window
        sync.password_needed.connect(self._ask_password)
        sync.paused.connect(self._review_burst)
        sync.first_synced.connect(self._welcome)
        sync.acted.connect(self._mention_pass)
        sync.caught_up.connect(self._mention_older_spam)

    def _ask_password(self, account: Account, refusal: str) -> None:
        from .account_dialog import AccountDialog  # these load the network code
        from .password import PasswordDialog

        parent, server, sign_in = frontmost(self._window), account.server, self._sync.sign_in
        provider = providers.of_server(server)
        if server.sign_in == "oauth" or (provider and not provider.password):
            why = refusal or tr("{account} needs a sign-in.").format(account=server.name)
            present(AccountDialog(self._session, parent, account, sign_in, why))
        else:
            present(PasswordDialog(parent, server, refusal, partial(sign_in, account)))

    def _review_burst(self, account: Account) -> None:
        text = tr("Moving is paused in {account}, after unusually much spam.")
        review = partial(self._sync.view_wanted.emit, preview_of(account))
        self._session.notify(text.format(account=account.server.name), tr("Review…"), review)

    def _welcome(self, account: Account) -> None:
        def offer(people: list[str]) -> None:
            self._session.notify(
                tr("The mail of {account} is in.").format(account=account.server.name),
                tr("Trust People I Have Written To…") if people else "",
                lambda: present(TrustDialog(self._session, self._window, people)),
            )

        self._session.read(lambda library: library.rules.correspondents(), offer)

    def _mention_older_spam(self, account: Account) -> None:
        def count_waiting(library: nbcore.Library) -> int:
            accounts = library.accounts
            return (
                0 if accounts.has_moves_waiting(account.id) else len(accounts.preview(account.id))
            )

        def mention(count: int) -> None:
            if count:
                text = tr("Of the older mail, {count} would move once you agree.")
                review = partial(self._sync.view_wanted.emit, preview_of(account))
                self._session.notify(text.format(count=messages(count)), tr("Review…"), review)

        if account.moving == "on":
            self._session.read(count_waiting, mention)

    def _mention_pass(self, summary: SyncSummary) -> None:
        lines = [
            text.format(count=messages(count))
            for text, count in (
                (tr("Moved {count} to Junk."), summary.moved),
                (tr("Put {count} back in the inbox."), summary.returned),
                (tr("Learned from what you did with {count} elsewhere."), summary.labelled),
            )
            if count
        ]
        view = "moved" if summary.moved else "inbox" if summary.returned else "learned"
        show = partial(self._sync.view_wanted.emit, view)
        self._session.notify(" ".join(lines), tr("Show"), show)
