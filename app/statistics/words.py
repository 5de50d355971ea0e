"""The words that the filter knows, each leading to the messages that hold it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from nbcore.results import WordRow
from ..core.session import LibrarySession
from ..theme.painting import Index, icon, paint_diverging_bar
from ..widgets.basic import button, label
from ..wording import number, signed, tr

LISTED_WORDS = 500
_VALUE = Qt.ItemDataRole.UserRole
_WORD, _SPAM, _HAM, _WEIGHT, _BAR = range(5)
_FULL_BAR = 6.0  # a word with this weight is 400 times as common in one class as in the other


class _WeightBar(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cell = QRectF(option.rect)
        area = QRectF(cell.x() + 16, cell.center().y() - 4, cell.width() - 32, 8)
        paint_diverging_bar(painter, area, index.data(_VALUE) / _FULL_BAR)


class WordTable(QWidget):
    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self._session = session
        self._search = QLineEdit(placeholderText=tr("Find a word"), clearButtonEnabled=True)
        self._search.setAccessibleName(self._search.placeholderText())
        self._search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._search.textChanged.connect(self.refresh)
        self._show = button(tr("Show Messages"), self._show_messages)
        self._note = label(role="muted", wrap=True)
        self._model = QStandardItemModel(self)
        self._view = self._make_view()

        top = QHBoxLayout()
        top.addWidget(self._search, 1)
        top.addWidget(self._show)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 0, 20, 16)
        layout.setSpacing(10)
        layout.addLayout(top)
        layout.addWidget(self._view)
        layout.addWidget(self._note)

    def refresh(self) -> None:
        prefix = self._search.text().strip()
        self._session.read(
            lambda library: library.words(prefix, LISTED_WORDS),
            self._show_words,
            owner=self,
            key="word table",
        )

    def _make_view(self) -> QTreeView:
        self._model.setSortRole(_VALUE)
        self._model.setHorizontalHeaderLabels(
            [
                tr("Word"),
                tr("Spam messages"),
                tr("Ham messages"),
                tr("Weight"),
                tr("Towards ham  |  Towards spam"),
            ]
        )
        alignments = dict.fromkeys((_SPAM, _HAM, _WEIGHT), Qt.AlignmentFlag.AlignRight)
        for column, alignment in {**alignments, _BAR: Qt.AlignmentFlag.AlignHCenter}.items():
            self._model.horizontalHeaderItem(column).setTextAlignment(
                alignment | Qt.AlignmentFlag.AlignVCenter
            )
        view = QTreeView(rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        view.setAccessibleName(tr("Words"))
        view.setModel(self._model)
        view.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        view.setItemDelegateForColumn(_BAR, _WeightBar(view))
        # The padding leaves room for the sort arrow beside right-aligned headings.
        view.setStyleSheet(
            "QTreeView::item { padding: 4px 16px 4px 5px; }"
            "QHeaderView::section { padding: 5px 18px 5px 8px; }"
        )
        header = view.header()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_WORD, QHeaderView.ResizeMode.Stretch)
        header.setStretchLastSection(False)
        header.setSortIndicator(_WEIGHT, Qt.SortOrder.DescendingOrder)
        view.setSortingEnabled(True)
        view.activated.connect(self._show_messages)
        return view

    def _show_words(self, words: list[WordRow]) -> None:
        chosen = self._chosen_word()
        self._model.setRowCount(0)
        for row in words:
            self._model.appendRow(_items(row))
        header = self._view.header()
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        listed = [self._model.item(row).text() for row in range(len(words))]
        current = listed.index(chosen) if chosen in listed else 0
        self._view.setCurrentIndex(self._model.index(current, _WORD))
        self._show.setEnabled(bool(words))
        self._note.setText(self._describe(len(words)))

    def _describe(self, listed: int) -> str:
        if not listed and self._search.text().strip():
            return tr("No labelled message has a word that begins like that.")
        if not listed:
            return tr("Words appear here once you have labelled some mail.")
        note = tr(
            "Counts are of labelled messages. The weight is how far the word moves the "
            "multinomial model each time that it appears."
        )
        if listed == LISTED_WORDS:
            note += " " + tr("The {n} commonest are listed: type to find others.")
        return note.format(n=number(listed))

    def _chosen_word(self) -> str:
        return str(self._view.currentIndex().siblingAtColumn(_WORD).data() or "")

    def _show_messages(self) -> None:
        self._session.search_requested.emit(f'"{self._chosen_word()}"')


def _items(row: WordRow) -> list[QStandardItem]:
    texts = (row.word, number(row.spam), number(row.ham), signed(row.weight), "")
    items = [QStandardItem(text) for text in texts]
    for item, value in zip(
        items, (row.word, row.spam, row.ham, row.weight, row.weight), strict=True
    ):
        item.setData(value, _VALUE)
    for item in items[_SPAM:_BAR]:
        item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return items
