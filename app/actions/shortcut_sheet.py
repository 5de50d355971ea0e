"""The list of keyboard shortcuts, read from the menus so that it cannot go out of date."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QMainWindow,
    QMenu,
    QVBoxLayout,
)

from ..widgets.basic import label
from ..widgets.dialogs import close_button
from ..wording import tr

ROWS = 13  # a column takes no new menu once it has this many


class ShortcutSheet(QDialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.setWindowTitle(tr("Keyboard Shortcuts"))
        columns = QHBoxLayout()
        columns.setSpacing(40)
        grid = None
        for menu in window.menuBar().findChildren(
            QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly
        ):
            keyed = [action for action in menu.actions() if not action.shortcut().isEmpty()]
            if not keyed:
                continue
            if grid is None or grid.rowCount() + len(keyed) > ROWS:
                grid = QGridLayout()
                grid.setHorizontalSpacing(24)
                grid.setVerticalSpacing(6)
                grid.setAlignment(Qt.AlignmentFlag.AlignTop)
                columns.addLayout(grid)
            heading = label(menu.menuAction().iconText(), "heading")
            heading.setContentsMargins(0, 10, 0, 0)
            grid.addWidget(heading, grid.rowCount(), 0)
            for action in keyed:
                row = grid.rowCount()
                keys = label(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
                keys.setProperty("role", "key")
                grid.addWidget(label(action.text().replace("&", "").rstrip("…")), row, 0)
                grid.addWidget(keys, row, 1, Qt.AlignmentFlag.AlignRight)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 10, 24, 16)
        layout.setSpacing(12)
        layout.addLayout(columns)
        hint = tr("Tab moves between panes, and the arrow keys move within one.")
        layout.addWidget(label(hint, "muted"))
        layout.addWidget(close_button(self))
