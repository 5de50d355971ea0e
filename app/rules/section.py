"""The Sender Rules tab of Settings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QLineEdit

from nbcore import Library
from nbcore.results import Label
from ..core.session import LibrarySession
from ..widgets.basic import button, label
from ..widgets.dialogs import present
from ..widgets.table import TableSection, ValueTable
from ..wording import tr
from .changing import RuleOutcome, offer_return, set_rules
from .trust import TrustDialog


class RulesSection(TableSection):
    def __init__(self, session: LibrarySession, sync_now: Callable[[], object]) -> None:
        super().__init__(
            tr("Sender rules"),
            tr(
                "A rule decides the verdict and leaves the bars as they are. Mail that fails its "
                "sender check, or claims to come from you, gains nothing from Always ham."
            ),
            ValueTable(tr("Sender rules"), [tr("Sender"), tr("Rule")], (0,), tr("No rules yet.")),
        )
        self._session = session
        self._sync_now = sync_now
        self._report = label(wrap=True)
        self._report.hide()
        self._correspondents: list[str] = []
        self.sender_field = QLineEdit(placeholderText=tr("Address or domain"))
        self.sender_field.setAccessibleName(tr("Address or domain"))
        self._error = label(role="error", wrap=True)
        self._error.hide()
        entry = QHBoxLayout()
        entry.addWidget(self.sender_field, 1)
        entry.addWidget(button(tr("Always &Ham"), partial(self._add, "ham")))
        entry.addWidget(button(tr("Always &Spam"), partial(self._add, "spam")))
        self.column.insertLayout(2, entry)
        self.column.insertWidget(3, self._error)
        self.column.insertWidget(3, self._report)
        self._trust = self.add_button(tr("&Trust People I Have Written To…"), self._offer_trust)
        self.buttons.addStretch()
        self.add_button(tr("&Remove"), self._remove, needs_row=True)
        self._load()

    def _load(self) -> None:
        self._session.read(_rules, self._show, owner=self)

    def _add(self, label: Label) -> None:
        if sender := self.sender_field.text().strip():
            self._change([sender], label)

    def _remove(self) -> None:
        self._change(self.table.chosen(), None)

    def _offer_trust(self) -> None:
        dialog = TrustDialog(self._session, self, self._correspondents)
        dialog.accepted.connect(self._load)
        present(dialog)

    def _change(self, senders: list[str], label: Label | None) -> None:
        job = partial(set_rules, patterns=senders, label=label)
        self._session.run(job, self._changed, failed=self._fail, owner=self)

    def _changed(self, outcome: RuleOutcome) -> None:
        self._report.setText(outcome.report)
        self._report.show()
        self._load()
        offer_return(self._session, self, outcome.left_in_junk, self._sync_now)

    def _show(self, found: tuple[dict[str, Label], list[str]]) -> None:
        rules, correspondents = found
        names = {"ham": tr("Always ham"), "spam": tr("Always spam")}
        self.table.fill((sender, [sender, names[rules[sender]]]) for sender in sorted(rules))
        self._correspondents = correspondents
        self._trust.setEnabled(bool(correspondents))
        hint = tr("Import your Sent folder, or add an account, to find more people.")
        self._trust.setToolTip("" if correspondents else hint)
        self.sender_field.clear()
        self._error.hide()

    def _fail(self, error: Exception) -> None:
        self._error.setText(str(error))
        self._error.show()
        self._report.hide()


def _rules(library: Library) -> tuple[dict[str, Label], list[str]]:
    return library.rules.all(), library.rules.correspondents()
