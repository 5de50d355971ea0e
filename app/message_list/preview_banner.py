"""The question above an account's preview: before moving is turned on, and after a burst."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout

import nbcore
from nbcore.account_values import Account
from nbcore.steps import Steps
from ..core.session import LibrarySession
from ..widgets.basic import button, label
from ..wording import messages, tr


class PreviewBanner(QFrame):
    agreed = Signal(object)  # the Account as it was before
    outdated = Signal()  # more would move than the list shows

    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._session = session
        self._account: Account | None = None
        self._shown: Collection[int] = ()
        self._text = label(wrap=True)
        self._agree = button("", self._start_moving, "primary")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 10, 16, 12)
        layout.addWidget(self._text)
        layout.addWidget(self._agree)
        self.hide()

    def ask(self, account: Account | None, shown: Collection[int], returning: int) -> None:
        self._account, self._shown = account, shown
        self.setVisible(account is not None)
        if account is None:
            return
        text, verb = {
            "off": (
                tr("With moving on, new spam goes to Junk as it arrives. Nothing is deleted."),
                tr("Turn Moving On"),
            ),
            "paused": (
                tr("Moving is paused after unusually much spam, in case the filter is wrong."),
                tr("Move These and Go On"),
            ),
            "on": (tr("Moving is on, but older spam waits for your word."), tr("Move These")),
        }[account.moving]
        parts = [text]
        if spam := len(shown) - returning:
            now = tr("{count} would move now, least certain first. Press H on any that you want.")
            parts.append(now.format(count=messages(spam)))
        if returning:
            back = tr("{count} would go from Junk to the inbox.")
            parts.append(back.format(count=messages(returning)))
        self._text.setText(" ".join(parts))
        self._agree.setText(verb)

    def _start_moving(self) -> None:
        if account := self._account:
            work = partial(_start_unless_more, account.id, set(self._shown))
            done = partial(self._answered, account)
            self._session.run_steps(tr("Checking verdicts…"), work, done, owner=self)

    def _answered(self, account: Account, has_started: bool) -> None:
        if has_started:
            self.agreed.emit(account)
        else:
            self._session.notify(tr("More would move than the list showed. Please look again."))
            self.outdated.emit()


def _start_unless_more(account: int, shown: set[int], library: nbcore.Library) -> Steps[bool]:
    yield from library.rescore_steps()
    moving = {row.id for row, _ in library.accounts.preview(account)}
    if moving <= shown:
        library.accounts.start_moving(account, moving)
    return moving <= shown
