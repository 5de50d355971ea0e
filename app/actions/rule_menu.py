"""The submenu that makes a rule for the open message's sender."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from nbcore.results import Label
from ..core.selection import Selection
from ..theme.painting import icon
from ..wording import tr
from .labelling import Labelling


class RuleMenu(QMenu):
    def __init__(self, parent: QWidget, selection: Selection, labelling: Labelling) -> None:
        super().__init__(tr("Rule for This Sen&der"), parent)
        self._selection = selection
        self._labelling = labelling
        self.aboutToShow.connect(self._fill)
        selection.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.menuAction().setEnabled("@" in self._selection.address)

    def _fill(self) -> None:
        self.clear()
        address, rule = self._selection.address, self._selection.rule
        for pattern, ham, spam in (
            (address, tr("Always Ham from {sender}"), tr("Always Spam from {sender}")),
            (
                address.rpartition("@")[2],
                tr("Always Ham from Anyone at {sender}"),
                tr("Always Spam from Anyone at {sender}"),
            ),
        ):
            self._offer(ham, pattern, "ham")
            self._offer(spam, pattern, "spam")
            self.addSeparator()
        if rule:
            self._offer(tr("Remove the Rule for {sender}"), rule, None)

    def _offer(self, text: str, pattern: str, label: Label | None) -> None:
        shown = text.format(sender=pattern[:80].replace("&", "&&"))
        action = self.addAction(shown, partial(self._labelling.set_rule, pattern, label))
        action.setIcon(icon(label or "unlabelled"))
