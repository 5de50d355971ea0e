"""The steps of the calculation, and the counts that they come from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from nbcore.textbook.calculation import Calculation
from nbcore.textbook.exact import log_text
from nbcore.textbook.steps import Step, steps
from ..theme.painting import font
from ..wording import number, tr

LISTED_COUNTS = 200


class _TextbookTable(QTreeWidget):
    def __init__(self, name: str, headings: list[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setStyleSheet("QTreeView::item { padding: 5px 10px 5px 3px; }")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)


class StepTable(_TextbookTable):
    def __init__(self) -> None:
        headings = [tr("Step"), tr("Spam"), tr("Log"), tr("Ham"), tr("Log")]
        super().__init__(tr("Calculation"), headings)

    def show_calculation(self, calculation: Calculation) -> None:
        self.clear()
        for step in steps(calculation):
            cells = [_name(step)]
            for kind, value in step.values.items():
                cells += [step.working(kind), log_text(value)]
            item = QTreeWidgetItem(self, cells)
            if step.kind == "product":
                for column in range(len(cells)):
                    item.setData(column, Qt.ItemDataRole.FontRole, font(bold=True))


class CountTable(_TextbookTable):
    def __init__(self) -> None:
        headings = [
            tr("Word"),
            tr("Times in spam"),
            tr("Times in ham"),
            tr("Spam lines with it"),
            tr("Ham lines with it"),
        ]
        super().__init__(tr("Word counts"), headings)

    def show_calculation(self, calculation: Calculation) -> None:
        self.clear()
        spam, ham = calculation.counts["spam"], calculation.counts["ham"]
        total = spam.occurrences + ham.occurrences
        columns = (spam.occurrences, ham.occurrences, spam.messages_with, ham.messages_with)
        for word, _ in total.most_common(LISTED_COUNTS):
            QTreeWidgetItem(self, [word, *(number(column[word]) for column in columns)])
        if (rest := len(total) - LISTED_COUNTS) > 0:
            QTreeWidgetItem(self, [tr("{n} rarer words").format(n=number(rest))])


def _name(step: Step) -> str:
    names = {
        "prior": tr("Prior"),
        "present": tr("“{word}”, {n} times") if step.repeats else tr("“{word}”"),
        "absent": tr("No “{word}”"),
        "more present": tr("{n} more words"),
        "more absent": tr("{n} more absent words"),
        "product": tr("Product"),
    }
    return names[step.kind].format(word=step.word, n=number(step.times))
