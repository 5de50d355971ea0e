"""The list of groups: a name and a size above, and where it is from and its verdicts below."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from nbcore.results import SenderGroup
from ..theme.colours import colours
from ..theme.painting import RIGHT, Index, fill_rounded, font, write_elided
from ..widgets.basic import plain_tip
from ..wording import messages, number, tr
from . import summary

MARGIN = 14
BAR_WIDTH = 56


class GroupList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Senders"))
        self.setProperty("role", "bare")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(GroupDelegate(self))
        self.groups: Sequence[SenderGroup] = ()

    @property
    def current(self) -> SenderGroup | None:
        return self.groups[self.currentRow()] if self.currentRow() >= 0 else None

    def fill(self, groups: Sequence[SenderGroup]) -> None:
        """The open group stays open, wherever it now is."""
        queries, current = [group.query for group in groups], self.current
        row = min(max(self.currentRow(), 0), len(groups) - 1)
        if current and current.query in queries:
            row = queries.index(current.query)
        with QSignalBlocker(self):
            while self.count() > len(groups):
                self.takeItem(self.count() - 1)
            self.groups = groups
            for place, group in enumerate(groups):
                item = self.item(place) or QListWidgetItem(self)
                held = f"{messages(group.messages)}: {summary.standing(group)}"
                item.setText(f"{summary.title(group)}, {summary.origin(group)}, {held}")
                item.setToolTip(plain_tip(held))
            if row != self.currentRow():
                self.setCurrentRow(row)

    def keyboardSearch(self, search: str) -> None:
        """Letters label mail in this window, so they must not jump to another group."""


class GroupDelegate(QStyledItemDelegate):
    def __init__(self, view: GroupList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 20)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        group, area, theme = self._view.groups[index.row()], option.rect, colours()
        if option.state & QStyle.StateFlag.State_Selected:
            fill_rounded(painter, QRectF(area.adjusted(5, 1, -3, -1)), theme.selection, 7)
        else:
            painter.fillRect(MARGIN, area.bottom(), area.width() - 2 * MARGIN, 1, theme.hover)
        if option.state & QStyle.StateFlag.State_HasFocus:
            fill_rounded(
                painter, QRectF(6, area.y() + 12, 3, area.height() - 24), theme.accent, 1.5
            )
        top = QRect(MARGIN + 2, area.y() + 8, area.width() - 2 * MARGIN, area.height() // 2 - 8)
        bottom = top.translated(0, top.height())
        painter.setFont(font(0.9))
        painter.setPen(theme.muted)
        painter.drawText(top, RIGHT, number(group.messages))
        write_elided(painter, bottom.adjusted(0, 0, -BAR_WIDTH - 8, 0), summary.origin(group))
        painter.setFont(font(bold=True))
        painter.setPen(theme.text)
        write_elided(painter, top.adjusted(0, 0, -BAR_WIDTH, 0), summary.title(group))
        bar = QRectF(bottom.right() - BAR_WIDTH, bottom.center().y() - 2, BAR_WIDTH, 6)
        _paint_shares(painter, bar, group)


def _paint_shares(painter: QPainter, bar: QRectF, group: SenderGroup) -> None:
    """Labels are in full colour, and the filter's guesses are fainter."""
    theme, outline = colours(), QPainterPath()
    outline.addRoundedRect(bar, 3, 3)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    left = bar.x()
    for count, colour in (
        (group.labelled_spam, theme.spam_fill),
        (group.spam - group.labelled_spam, theme.spam_tint),
        (group.unsure, theme.track),
        (group.ham - group.labelled_ham, theme.ham_tint),
        (group.labelled_ham, theme.ham_fill),
    ):
        width = bar.width() * count / max(group.messages, 1)
        painter.fillRect(QRectF(left, bar.y(), width, bar.height()), colour)
        left += width
    painter.restore()
