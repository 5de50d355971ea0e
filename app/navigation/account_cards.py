"""A card for each account, below the views so that its state never scrolls out of sight."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from nbcore.account_values import Account, AccountState
from ..core.views import preview_of
from ..services.account_states import NEEDS_USER, state_colour, state_name
from ..services.account_sync import AccountSync
from ..theme.painting import fill_rounded, font
from ..widgets.basic import ElidedLabel, button, label, plain_tip
from ..wording import counted, long_date, short_date, tr

TROUBLE_CHARACTERS = 110  # the rest is in the tooltip, and in Settings


class AccountCards(QWidget):
    def __init__(self, sync: AccountSync) -> None:
        super().__init__()
        self._sync = sync
        self._cards: dict[int, AccountCard] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        sync.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        accounts = self._sync.accounts
        for id in self._cards.keys() - {account.id for account in accounts}:
            self._cards.pop(id).deleteLater()
        for account in accounts:
            if account.id not in self._cards:
                self._cards[account.id] = AccountCard(self._sync, account)
                self._column.addWidget(self._cards[account.id])
            self._cards[account.id].show_account(account)
        self.setVisible(bool(accounts))


class AccountCard(QFrame):
    def __init__(self, sync: AccountSync, account: Account) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._sync = sync
        self._account = account
        self._name = ElidedLabel("muted")
        self._light = StateLight()
        self._state = ElidedLabel()
        self._state.setFont(font(bold=True))
        self._detail = label(role="muted", wrap=True)
        self._remedy = button("", self._press, "link")
        self._remedy.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for part in (self._name, self._detail, self._remedy):
            part.setFont(font(0.9))
        state = QHBoxLayout()
        state.setSpacing(6)
        state.addWidget(self._light)
        state.addWidget(self._state, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 7, 10, 7)
        layout.setSpacing(1)
        layout.addWidget(self._name)
        layout.addLayout(state)
        layout.addWidget(self._detail)
        layout.addWidget(self._remedy, alignment=Qt.AlignmentFlag.AlignRight)

    def show_account(self, account: Account) -> None:
        self._account, state = account, self._sync.state_of(account)
        self.setAccessibleName(account.server.name)
        self._name.setText(account.server.name)
        self._light.state = state
        self._light.update()
        self._state.setText(state_name(state))
        detail = self._describe(account, state)
        self._detail.setText(detail[:TROUBLE_CHARACTERS] + "…" * (detail[TROUBLE_CHARACTERS:] > ""))
        synced = tr("Last synced {time}").format(time=long_date(account.synced or 0))
        self.setToolTip(plain_tip(f"{detail}\n{synced}" if account.synced else detail))
        remedies = {
            "reading": tr("Move Spam…") if account.synced else "",
            "paused": "" if account.trouble else tr("Review…"),
            "offline": "" if account.server.in_thunderbird else tr("Try Now"),
            "sign-in": tr("Sign In…"),
        }
        self._remedy.setText(remedies.get(state, ""))
        self._remedy.setVisible(bool(self._remedy.text()))

    def _describe(self, account: Account, state: AccountState) -> str:
        activity = self._sync.activity.get(account.id, "")
        if state == "offline" and account.synced:
            since = tr("Last checked {time}.").format(time=short_date(account.synced))
            return f"{since} {account.trouble or activity}"
        if state in NEEDS_USER:
            return account.trouble or activity or tr("Unusually much spam. Nothing is moving.")
        if account.waiting and not activity:
            one, many = tr("{n} message still to fetch"), tr("{n} messages still to fetch")
            return counted(account.waiting, one, many)
        if activity or account.synced is None:
            return activity
        return tr("Checked {time}").format(time=short_date(account.synced))

    def _press(self) -> None:
        account, sync = self._account, self._sync
        match sync.state_of(account):
            case "offline":
                sync.sync_now()
            case "sign-in":
                sync.password_needed.emit(account, "")
            case _:
                sync.view_wanted.emit(preview_of(account))


class StateLight(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.state: AccountState = "reading"
        self.setFixedSize(8, 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, QRectF(self.rect()), state_colour(self.state), 4)
