"""The strongest evidence as diverging bars, with the rest and the prior, adding up to the total."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from nbcore.results import Evidence, Explanation
from ..theme.colours import colours
from ..theme.painting import LEFT, RIGHT, Index, fill_rounded, font, paint_diverging_bar
from ..widgets.basic import plain_tip
from ..wording import number, signed, tr
from .bars import INSET
from .words import describe, field_name, gist

FEWEST = 4  # pieces of evidence, however short the window
SUMS = 3  # the rest, the prior and the total
BAR_WIDTH = 48


@dataclass(frozen=True, slots=True)
class EvidenceRow:
    text: str
    weight: float
    tip: str
    evidence: Evidence | None = None
    field: str = ""


def entries(explanation: Explanation, room: int) -> list[EvidenceRow]:
    """The lines to show. Words keep half of the room, because people can judge words."""
    counted = [item for item in explanation.evidence if item.weight]
    words = [item for item in counted if item.spans][:room]
    signals = [item for item in counted if not item.spans][: max(room // 2, room - len(words))]
    chosen = sorted(words + signals, key=lambda item: -abs(item.weight))[:room]
    rest = explanation.log_odds - explanation.prior - sum(item.weight for item in chosen)
    return [
        *(
            EvidenceRow(gist(item), item.weight, describe(item), item, field_name(item.field))
            for item in chosen
        ),
        EvidenceRow(
            tr("Everything else"),
            rest,
            tr("The {n} other words and signals, added together").format(
                n=number(len(counted) - len(chosen))
            ),
        ),
        EvidenceRow(
            tr("Starting point"),
            explanation.prior,
            tr("Where any message starts before it is read: the prior"),
        ),
        EvidenceRow(
            tr("Total"),
            explanation.log_odds,
            tr("The log-odds of spam: 0 is an even chance, +2.2 is 90% and −2.2 is 10%"),
        ),
    ]


class EvidenceList(QListWidget):
    """Shows as many lines as fit, so that the sum is always in sight."""

    chosen = Signal(object)  # Evidence

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[EvidenceRow] = []
        self.row_height = self.fontMetrics().height() + 5
        self._explanation: Explanation | None = None
        self.setAccessibleName(tr("Evidence"))
        self.setProperty("role", "side")
        self.setUniformItemSizes(True)
        self.setItemDelegate(EvidenceDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(SUMS * self.row_height)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def show_explanation(self, explanation: Explanation) -> None:
        self._explanation = explanation
        self.entries = entries(explanation, max(self.height() // self.row_height - SUMS, FEWEST))
        self.clear()
        for entry in self.entries:
            spoken = filter(None, [entry.field, entry.text, signed(entry.weight)])
            item = QListWidgetItem(" ".join(spoken))
            item.setToolTip(plain_tip(f"{entry.field}: {entry.tip}".removeprefix(": ")))
            self.addItem(item)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._explanation:
            self.show_explanation(self._explanation)

    def _choose(self, item: QListWidgetItem) -> None:
        if evidence := self.entries[self.row(item)].evidence:
            self.chosen.emit(evidence)


class EvidenceDelegate(QStyledItemDelegate):
    def __init__(self, evidence_list: EvidenceList) -> None:
        super().__init__(evidence_list)
        self._list = evidence_list
        self._plain, self._strong = font(), font(bold=True)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._list.row_height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shown, row = self._list.entries, index.row()
        entry, is_total = shown[row], row == len(shown) - 1
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            fill_rounded(painter, QRectF(option.rect), colours().selection, 5)
        area = QRectF(option.rect).adjusted(INSET, 0, -INSET, 0)
        if is_total or row == len(shown) - SUMS:
            painter.fillRect(QRectF(area.x(), area.y(), area.width(), 1), colours().border)
        painter.setFont(self._strong if is_total else self._plain)
        painter.setPen(colours().text if is_total else colours().muted)
        painter.drawText(area, RIGHT, signed(entry.weight))
        area.setRight(area.right() - option.fontMetrics.horizontalAdvance("+00.00") - 6)
        # The sums would dwarf single words, so each group has its own scale.
        group = shown[:-SUMS] if entry.evidence else shown[-SUMS:]
        longest = max(abs(other.weight) for other in group) or 1
        bar = QRectF(area.right() - BAR_WIDTH, area.center().y() - 4, BAR_WIDTH, 8)
        paint_diverging_bar(painter, bar, entry.weight / longest)
        area.setRight(bar.left() - 6)
        if entry.field:
            share = 0.55 if entry.text else 1
            area.setLeft(area.left() + _write(painter, area, entry.field, share) + 5)
        painter.setPen(colours().text if entry.evidence or is_total else colours().muted)
        _write(painter, area, entry.text, 1)


def _write(painter: QPainter, area: QRectF, text: str, most: float) -> int:
    """Write in at most a share of the area's width, and return the width taken."""
    metrics = painter.fontMetrics()
    line = " ".join(text[:200].split())
    fitted = metrics.elidedText(line, Qt.TextElideMode.ElideRight, int(area.width() * most))
    painter.drawText(area, LEFT, fitted)
    return metrics.horizontalAdvance(fitted)
