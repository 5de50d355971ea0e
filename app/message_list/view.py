"""The list of messages.

It is a table of one column, because Qt's list view lays out every row and its table view does not.
"""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from ..core.session import LibrarySession
from ..wording import tr
from .delegate import RowDelegate
from .model import MessageModel

SPARE_ROWS = 24  # fetched on each side of those in sight, once the list is still
STILL_MILLISECONDS = 400


class MessageList(QTableView):
    pointer_left = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self.messages = MessageModel(session)
        self.setModel(self.messages)
        delegate = RowDelegate(self, self.messages)
        self.setItemDelegate(delegate)
        self.setAccessibleName(tr("Messages"))
        self.setProperty("role", "bare")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            # A header that shares the selection asks about every row after Select All.
            header.setSelectionModel(QItemSelectionModel(self.messages, header))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(delegate.row_height)
        self._row_height = delegate.row_height
        self._still = QTimer(self, singleShot=True, interval=STILL_MILLISECONDS)
        self._still.timeout.connect(self._fetch_spare)
        self.verticalScrollBar().valueChanged.connect(self.fetch_visible)

    def selected_ids(self) -> list[int]:
        """Read from ranges, since `selectedRows` takes seconds on a long list."""
        ids: list[int] = []
        selection = self.selectionModel().selection()
        for part in map(selection.at, range(selection.count())):
            ids += self.messages.ids[part.top() : part.bottom() + 1]
        return ids

    def open_row(self) -> int:
        """The cursor's, unless Ctrl+click has left the cursor outside the selection."""
        chosen, index = self.selectionModel(), self.currentIndex()
        is_astray = chosen.hasSelection() and not chosen.isSelected(index)
        return chosen.selection().at(0).top() if is_astray else index.row()

    def current_id(self) -> int | None:
        row = self.open_row()
        return self.messages.ids[row] if row >= 0 and self.selectionModel().hasSelection() else None

    def list_ids(self, ids: Sequence[int], row: int | None, *, keep_place: bool) -> None:
        """Show other ids with `row` selected. With `keep_place`, that row stays where it was."""
        scroll_bar = self.verticalScrollBar()
        scrolled, old_row = scroll_bar.value(), self.open_row()
        first, last = self._visible_rows()
        self.messages.list_ids(ids)
        self.updateGeometries()
        scroll_bar.setValue(0)
        if row is not None:
            self.select_row(row)
        if keep_place:
            moved = row - old_row if scrolled and row is not None and old_row >= 0 else 0
            scroll_bar.setValue(scrolled + moved * self._row_height)
            shows_newest = self.messages.shows_arrival and not scrolled  # and should go on doing so
            if first <= old_row < last and not shows_newest:
                self.scrollTo(self.currentIndex())
        self.fetch_visible()

    def select_row(self, row: int) -> None:
        if 0 <= row < len(self.messages.ids):
            flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.selectionModel().setCurrentIndex(self.messages.index(row), flag)

    def step(self, rows: int) -> None:
        self.select_row(max(self.open_row() + rows, 0))

    def fetch_visible(self) -> None:
        self.messages.fetch(*self._visible_rows(), key="visible rows")
        self._still.start()

    def _fetch_spare(self) -> None:
        first, last = self._visible_rows()
        self.messages.fetch(first - SPARE_ROWS, last + SPARE_ROWS, key="spare rows")

    def _visible_rows(self) -> tuple[int, int]:
        top = self.verticalScrollBar().value()
        return top // self._row_height, (top + self.viewport().height()) // self._row_height

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fetch_visible()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer_left.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # In a table, Home and End would stay within the row.
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and not event.modifiers():
            self.select_row(0 if event.key() == Qt.Key.Key_Home else len(self.messages.ids) - 1)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, and Qt's search would walk every row."""
