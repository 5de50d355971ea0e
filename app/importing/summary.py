"""Says what an import did, and what it left out and why."""

from collections import defaultdict

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from nbcore.results import ImportSummary, Skipped
from ..widgets.dialogs import MessageDialog
from ..wording import counted, messages, number, tr

MOST_SOURCES = 1000  # listed under one reason


def one_line(summary: ImportSummary) -> str:
    """The summary, for the activity strip."""
    return " ".join([f"{_heading(summary)}.", *_facts(summary)])


class SummaryDialog(MessageDialog):
    """The summary, with everything that was skipped under its reason."""

    def __init__(self, parent: QWidget, summary: ImportSummary) -> None:
        super().__init__(parent, _heading(summary), "\n".join(_facts(summary)))
        self.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.AcceptRole)
        layout = self.layout()
        assert isinstance(layout, QVBoxLayout)
        layout.setStretch(1, 0)
        layout.insertWidget(2, _by_reason(summary.skipped), 1)
        self.resize(self.fontMetrics().averageCharWidth() * 100, self.fontMetrics().height() * 26)


def _heading(summary: ImportSummary) -> str:
    if summary.cancelled:
        return tr("Import stopped after {messages}").format(messages=messages(summary.added))
    if not summary.added:
        return tr("No new messages")
    return tr("Imported {messages}").format(messages=messages(summary.added))


def _facts(summary: ImportSummary) -> list[str]:
    facts = []
    if summary.cancelled:
        facts.append(tr("Import the same mail again to go on."))
    if summary.spam or summary.ham:
        text = tr("Labelled {spam} spam and {ham} ham.")
        facts.append(text.format(spam=number(summary.spam), ham=number(summary.ham)))
    if summary.conflicts:
        text = tr("Left {n} with no label, since they came as both spam and ham.")
        facts.append(text.format(n=number(summary.conflicts)))
    if known := summary.duplicates:
        facts.append(counted(known, tr("{n} was here already."), tr("{n} were here already.")))
    if skipped := len(summary.skipped):
        facts.append(counted(skipped, tr("{n} item was skipped."), tr("{n} items were skipped.")))
    return facts


def _by_reason(skipped: list[Skipped]) -> QTreeWidget:
    sources = defaultdict(list)
    for source, reason in skipped:
        sources[reason].append(source)
    tree = QTreeWidget()
    tree.setHeaderHidden(True)
    tree.setAccessibleName(tr("Skipped items"))
    tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    rarest_first = sorted(sources.items(), key=lambda entry: len(entry[1]))
    for reason, names in rarest_first:
        group = QTreeWidgetItem(tree, [f"{reason[:1].upper()}{reason[1:]} ({number(len(names))})"])
        group.addChildren([QTreeWidgetItem([name]) for name in names[:MOST_SOURCES]])
        if len(names) > MOST_SOURCES:
            QTreeWidgetItem(group, ["…"])
        group.setExpanded(len(names) <= 5)
    return tree
