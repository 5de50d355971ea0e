"""The plain table, and the Settings tab around one, that this area's lists share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ..theme.colours import colours
from .basic import button, label
from .dialogs import MessageDialog


class ValueTable(QTreeWidget):
    """Each row stands for a value. `wide` columns share the room that the others leave."""

    def __init__(self, name: str, columns: Sequence[str], wide: Sequence[int], empty: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(list(columns))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setStyleSheet("QTreeView::item { padding: 4px 3px; }")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for column in wide:
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self._empty = empty
        self._values: list[Any] = []
        self._items: list[QTreeWidgetItem] = []

    def fill(self, rows: Iterable[tuple[Any, Sequence[str]]], ticked: bool = False) -> None:
        """Show (value, cells) pairs, keeping the current position."""
        current = self.currentIndex().row()
        self.clear()
        self._values, items = [], []
        for value, cells in rows:
            self._values.append(value)
            items.append(QTreeWidgetItem([" ".join(cell[:300].split()) for cell in cells]))
            if ticked:
                items[-1].setCheckState(0, Qt.CheckState.Checked)
        self._items = items
        self.addTopLevelItems(items)
        if items:
            self.setCurrentItem(items[min(max(current, 0), len(items) - 1)])

    def put_in(self, dialog: MessageDialog) -> None:
        """Take the room that a dialog gains when it is enlarged."""
        dialog.details.addWidget(self)
        cast(QVBoxLayout, dialog.layout()).setStretchFactor(dialog.details, 100)

    def chosen(self) -> list[Any]:
        return [self._values[index.row()] for index in self.selectionModel().selectedRows()]

    def ticks(self) -> list[tuple[Any, bool]]:
        ticked = (item.checkState(0) == Qt.CheckState.Checked for item in self._items)
        return list(zip(self._values, ticked, strict=True))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._values:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(24, 0, -24, 0), flags, self._empty)


class TableSection(QWidget):
    """An explanation, a table, and a row of buttons."""

    def __init__(self, heading: str, explanation: str, table: ValueTable) -> None:
        super().__init__()
        self.table = table
        self.buttons = QHBoxLayout()
        self.column = QVBoxLayout(self)
        self.column.setSpacing(10)
        self.column.addWidget(label(heading, "heading"))
        self.column.addWidget(label(explanation, "muted", wrap=True))
        self.column.addWidget(table, 1)
        self.column.addLayout(self.buttons)

    def add_button(
        self, text: str, pressed: Callable[[], object], needs_row: bool = False
    ) -> QPushButton:
        made = button(text, pressed)
        self.buttons.addWidget(made)
        if needs_row:
            made.setEnabled(False)
            table = self.table
            table.itemSelectionChanged.connect(lambda: made.setEnabled(bool(table.selectedItems())))
        return made
