"""A table of what the user said against what the filter had said."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from nbcore.results import Label, Verdict
from ..theme.painting import font
from ..widgets.basic import label
from ..wording import number, tr
from .figures import Confusion


class ConfusionTable(QWidget):
    def __init__(self, scale: float = 1.0) -> None:
        super().__init__()
        self._rows: dict[Label, str] = {
            "spam": tr("You said spam"),
            "ham": tr("You said ham"),
        }
        self._columns: dict[Verdict, str] = {
            "spam": tr("Called spam"),
            "unsure": tr("Unsure"),
            "ham": tr("Called ham"),
        }
        self._cells: dict[tuple[Label, Verdict], QLabel] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 0)
        grid.setVerticalSpacing(round(6 * scale**2))
        right = Qt.AlignmentFlag.AlignRight
        for column, heading in enumerate(self._columns.values(), 1):
            grid.addWidget(label(heading, "muted"), 0, column, right)
        for row, (given, name) in enumerate(self._rows.items(), 1):
            grid.addWidget(label(name, "muted"), row, 0)
            for column, verdict in enumerate(self._columns, 1):
                mistake = verdict not in (given, "unsure")
                cell = self._cells[given, verdict] = label(role="error" if mistake else "body")
                cell.setFont(font(scale, bold=mistake))
                grid.addWidget(cell, row, column, right)

    def show_confusion(self, confusion: Confusion) -> None:
        for (given, verdict), cell in self._cells.items():
            cell.setText(number(confusion[given, verdict]))
            cell.setAccessibleName(f"{self._rows[given]}. {self._columns[verdict]}: {cell.text()}")
