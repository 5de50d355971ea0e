"""The Accounts tab of Settings."""

from functools import partial
from typing import cast

from PySide6.QtWidgets import QHBoxLayout

from nbcore.account_values import Account
from ..core.session import LibrarySession
from ..core.threads import run_on_thread
from ..core.views import preview_of
from ..services.account_states import state_name
from ..services.account_sync import AccountSync
from ..widgets.basic import button, label
from ..widgets.dialogs import ask, present, tell
from ..widgets.table import TableSection, ValueTable
from ..wording import long_date, tr


class AccountsSection(TableSection):
    def __init__(self, session: LibrarySession, sync: AccountSync) -> None:
        super().__init__(
            tr("IMAP accounts"),
            tr("Optional. With an account, new mail is scored as it arrives, and spam can move."),
            ValueTable(
                tr("Accounts"),
                [tr("Account"), tr("State"), tr("Last synced")],
                wide=(0,),
                empty=tr("No accounts, so Hamlight makes no connections."),
            ),
        )
        self._session = session
        self._sync = sync
        self._activity = label(wrap=True)
        self._moving = button("", self._switch_moving)
        moves = QHBoxLayout()
        moves.addWidget(self._moving)
        moves.addStretch()
        self.column.insertWidget(3, self._activity)
        self.column.insertLayout(4, moves)
        self.add_button(tr("&Add Account…"), partial(self._edit, None))
        self.add_button(tr("&Edit…"), self._edit_chosen, needs_row=True)
        self.add_button(tr("&Remove…"), self._remove, needs_row=True)
        self.buttons.addStretch()
        self.add_button(tr("&Sync Now"), self._sync.sync_now, needs_row=True)
        self.table.setSelectionMode(ValueTable.SelectionMode.SingleSelection)
        self.table.itemSelectionChanged.connect(self._show_chosen)
        self._sync.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.table.fill(
            (each, [each.server.name, state_name(self._sync.state_of(each)), _last_synced(each)])
            for each in self._sync.accounts
        )
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = self.table.chosen()
        self._moving.setVisible(bool(self._sync.accounts))
        self._moving.setEnabled(bool(chosen))
        self._activity.setText(self._sync.activity.get(chosen[0].id, "") if chosen else "")
        self._activity.setVisible(bool(self._activity.text()))
        for account in chosen:
            verbs = {
                "off": tr("&Move Spam to Junk…"),
                "on": tr("Stop &Moving Spam"),
                "paused": tr("Review the Paused &Moves…"),
            }
            self._moving.setText(verbs[account.moving])
            self._moving.setEnabled(account.synced is not None)  # else the preview would mislead

    def _account(self) -> Account:
        return cast(Account, self.table.chosen()[0])

    def _edit_chosen(self) -> None:
        if (account := self._account()).server.in_thunderbird:
            tell(self, account.server.name, tr("This account is set up in Thunderbird."))
        else:
            self._edit(account)

    def _edit(self, account: Account | None) -> None:
        from .account_dialog import AccountDialog  # it loads the network code

        present(AccountDialog(self._session, self, account, self._sync.sign_in))

    def _remove(self) -> None:
        from nbcore.imap import passwords

        account, sync = self._account(), self._sync

        def remove() -> None:
            sync.drop(account.id)
            self._session.run(lambda library: library.accounts.remove(account.id))
            run_on_thread(sync, partial(passwords.forget, account.server))

        ask(
            self,
            tr("Remove {account}?").format(account=account.server.name),
            tr("Its password and its log of moves are forgotten. No mail or label is removed."),
            tr("Remove"),
            remove,
        )

    def _switch_moving(self) -> None:
        account = self._account()
        if account.moving == "on":
            self._session.run(lambda library: library.accounts.stop_moving(account.id))
        else:
            self._show_preview()

    def _show_preview(self) -> None:
        self._sync.view_wanted.emit(preview_of(self._account()))
        self.window().close()


def _last_synced(account: Account) -> str:
    return long_date(account.synced) if account.synced else tr("Not yet")
