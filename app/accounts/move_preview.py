"""Shows what would move and asks: before moving is turned on, and after a burst of spam."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QWidget

import nbcore
from nbcore.account_values import INTO_JUNK, Account, Proposal, Reason
from nbcore.results import Row
from nbcore.steps import Steps
from ..core.session import LibrarySession
from ..widgets.dialogs import MessageDialog, present
from ..widgets.table import ValueTable
from ..wording import messages, percent, subject_line, tr


def review_moves(
    session: LibrarySession, parent: QWidget, account: Account, agreed: Callable[[], object]
) -> None:
    def preview(library: nbcore.Library) -> Steps[list[Proposal]]:
        yield from library.rescore_steps()
        return library.accounts.preview(account.id)

    session.run_steps(
        tr("Finding what would move…"),
        preview,
        lambda found: present(PreviewDialog(session, parent, account, found, agreed)),
        owner=parent,
    )


def reason_name(reason: Reason) -> str:
    return {
        "label": tr("You labelled it spam"),
        "verdict": tr("Judged spam"),
        "ham": tr("You labelled it ham"),
        "undo": tr("You undid its move"),
        "unlabelled": tr("No longer labelled"),
    }[reason]


class PreviewDialog(MessageDialog):
    def __init__(
        self,
        session: LibrarySession,
        parent: QWidget,
        account: Account,
        proposals: list[Proposal],
        agreed: Callable[[], object],
    ) -> None:
        spam = [each for each in proposals if each.reason in INTO_JUNK]
        spam.sort(key=lambda each: (each.reason == "label", each.message.log_odds))
        is_burst = account.moving == "paused"
        super().__init__(parent, *_question(account, len(spam), len(proposals) - len(spam)))
        self._session = session
        self._account = account
        self._agreed = agreed
        self.table = ValueTable(
            tr("Messages that would move"),
            [tr("From"), tr("Subject"), tr("Why")],
            wide=(0, 1),
            empty=tr("There is no spam in the inbox now."),
        )
        self.table.fill(
            (
                (row.id, [row.sender, subject_line(row.subject), _why(row, why)])
                for row, why in spam
            ),
            ticked=True,
        )
        self.table.setMinimumSize(720, 280)
        self.table.put_in(self)
        verb = tr("Move These and Go On") if is_burst else tr("Turn Moving On")
        self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        refusal = tr("Stay Paused") if is_burst else tr("Cancel")
        self.buttons.addButton(refusal, QDialogButtonBox.ButtonRole.RejectRole).setDefault(True)

    def accept(self) -> None:
        id, ticks, agreed = self._account.id, self.table.ticks(), self._agreed
        approved = [message for message, ticked in ticks if ticked]
        kept = [message for message, ticked in ticks if not ticked]
        self._session.run(
            lambda library: library.accounts.start_moving(id, approved, kept), lambda _: agreed()
        )
        super().accept()


def _question(account: Account, spam: int, ham: int) -> tuple[str, str]:
    if account.moving == "paused":
        heading = tr("Unusually much spam in {account}")
        text = tr("Moving is paused in case the filter is wrong, since providers empty Junk.")
    else:
        heading = tr("Move spam to Junk in {account}?")
        text = tr("New spam will move as it arrives. Hamlight deletes nothing.")
    parts = [text]
    if spam:
        now = tr("{count} would move now, least certain first. Untick any that should never move.")
        parts.append(now.format(count=messages(spam)))
    if ham:
        parts.append(tr("{count} would go from Junk to the inbox.").format(count=messages(ham)))
    return heading.format(account=account.server.name), " ".join(parts)


def _why(row: Row, reason: Reason) -> str:
    if reason == "label":
        return reason_name(reason)
    if row.label:
        return tr("Labelled spam by its folder")
    return tr("Sender rule") if row.rule else tr("{share} spam").format(share=percent(row.p_spam))
