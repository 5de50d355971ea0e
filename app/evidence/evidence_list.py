"""The evidence as diverging bars on one scale, in groups that open."""

from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from nbcore.results import Explanation, Group
from ..theme.colours import colours
from ..theme.painting import (
    RIGHT,
    Index,
    fill_rounded,
    font,
    paint_diverging_bar,
    paint_fold,
    write_elided,
)
from ..widgets.basic import plain_tip
from ..wording import signed, tr
from .bars import FOLD_WIDTH, INSET
from .rows import EvidenceRow, rows_of

BAR_WIDTH = 48


class EvidenceList(QListWidget):
    chosen = Signal(list)  # of Evidence

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[EvidenceRow] = []
        self.longest = 1.0  # weight, which has the whole bar
        self.opened: set[Group] = {"wording"}
        self._explanation: Explanation | None = None
        self.setAccessibleName(tr("Evidence"))
        self.setProperty("role", "side")
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setItemDelegate(EvidenceDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._choose)

    def show_explanation(self, explanation: Explanation) -> None:
        """Items are used again, so that the list keeps its place."""
        self._explanation = explanation
        rows = rows_of(explanation, self.opened)
        while self.count() > len(rows):
            self.takeItem(self.count() - 1)
        self.rows, self.longest = rows, max(abs(row.weight) for row in rows) or 1
        self.addItems([""] * (len(self.rows) - self.count()))
        for place, row in enumerate(self.rows):
            item = self.item(place)
            item.setText(f"{row.text} {signed(row.weight)}")
            item.setToolTip(plain_tip(f"{row.text}\n{row.tip}"))
        self.doItemsLayout()  # now, so that it is painted together with the bars

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentItem():
            self._choose(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _choose(self, item: QListWidgetItem) -> None:
        row = self.rows[self.row(item)]
        if row.group and self._explanation:
            self.opened ^= {row.group}
            self.show_explanation(self._explanation)
        self.chosen.emit(row.evidence)


class EvidenceDelegate(QStyledItemDelegate):
    def __init__(self, evidence_list: EvidenceList) -> None:
        super().__init__(evidence_list)
        self._list = evidence_list
        self._fonts = {"total": font(bold=True), "evidence": font(0.94), "rest": font(0.94)}
        self._width_of = lru_cache(256)(QFontMetrics(self._fonts["evidence"]).horizontalAdvance)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row, metrics = self._list.rows[index.row()], option.fontMetrics
        lines = 1 if row.kind != "evidence" or self._fits(row) else 2
        return QSize(0, lines * metrics.height() + 6)

    def _fits(self, row: EvidenceRow) -> bool:
        taken = 2 * INSET + FOLD_WIDTH + BAR_WIDTH + self._width_of("+00.00") + 12
        return self._width_of(row.text) <= self._list.viewport().width() - taken

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._list.rows[index.row()]
        if option.state & QStyle.StateFlag.State_HasFocus:
            fill_rounded(painter, QRectF(option.rect), colours().selection, 5)
        area = QRectF(option.rect).adjusted(INSET, 0, -INSET, 0)
        if row.kind == "total":
            painter.fillRect(QRectF(area.x(), area.y(), area.width(), 1), colours().border)
        if row.group:
            paint_fold(painter, area, row.group in self._list.opened)
        is_inner = row.kind in ("evidence", "rest")
        painter.setFont(self._fonts.get(row.kind, option.font))
        painter.setPen(colours().muted if is_inner else colours().text)
        painter.drawText(area, RIGHT, signed(row.weight))
        area.setRight(area.right() - option.fontMetrics.horizontalAdvance("+00.00") - 10)
        longest = self._list.longest
        bar = QRectF(area.right() - BAR_WIDTH, area.center().y() - 4, BAR_WIDTH, 8)
        paint_diverging_bar(painter, bar, row.weight / longest)
        # A short bar leaves its room to the words.
        area.setRight(bar.center().x() + min(row.weight / longest, 0) * BAR_WIDTH / 2 - 6)
        area.setLeft(area.left() + FOLD_WIDTH + 8 * is_inner)
        if row.kind != "evidence" or self._fits(row):
            write_elided(painter, area.toRect(), row.text)
            return
        first, second = _two_lines(row.text, painter.fontMetrics(), area.width())
        half = area.height() / 2
        write_elided(painter, area.adjusted(0, 3, 0, -half).toRect(), first)
        write_elided(painter, area.adjusted(0, half, 0, -3).toRect(), second)


def _two_lines(text: str, metrics: QFontMetrics, width: float) -> tuple[str, str]:
    spaces = [place for place, letter in enumerate(text) if letter == " "]
    fitting = [place for place in spaces if metrics.horizontalAdvance(text[:place]) <= width]
    cut = max(fitting, default=len(text))
    return text[:cut], text[cut + 1 :]
