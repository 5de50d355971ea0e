"""Paints a row: sender, label and date above; subject, verdict and posterior bar below."""

import math
from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ..theme.colours import Colours, colours
from ..theme.painting import Index, fill_rounded, font, glide, icon, paint_bar, write_elided
from ..wording import tr, verdict_name
from .model import ListRow, MessageModel

MARGIN = 14
GAP = 8
BAR_WIDTH = 40
ICON_SIZE = 15
STILLS_KEPT = 64  # more rows than a screen shows
UNSEEN = 0.001  # a change of chance that moves a bar by a small part of a pixel
_STATES_SHOWN = QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus


class RowDelegate(QStyledItemDelegate):
    def __init__(self, view: QAbstractItemView, model: MessageModel) -> None:
        super().__init__(view)
        self._view = view
        self._model = model
        self._strong, self._plain = font(bold=True), font()
        self._small, self._tag = font(0.9), font(0.82, bold=True)
        self._line_height = QFontMetrics(self._plain).height() + 2
        self.row_height = 2 * self._line_height + 16
        self._still = lru_cache(STILLS_KEPT)(self._paint_still)
        self._from: dict[int, float] = {}
        self._glide = glide(self)
        self._glide.valueChanged.connect(self._repaint_bars)
        model.rescored.connect(self._show_changes)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, line = option.rect, self._model.line(index.row())
        still = self._still(
            _without_bar(line),
            option.state & _STATES_SHOWN,
            area.width(),
            painter.device().devicePixelRatioF(),
            colours(),
        )
        painter.drawPixmap(area.topLeft(), still)
        if line and line.has_chance:
            bar = QRectF(self._bar_area(area))
            paint_bar(
                painter, bar, self._shown_share(line), colours().spam_fill, colours().ham_tint
            )

    def _paint_still(
        self,
        line: ListRow | None,
        state: QStyle.StateFlag,
        width: int,
        ratio: float,
        theme: Colours,
    ) -> QPixmap:
        """All of a row but its bar. It is kept, since a click repaints every row many times."""
        area = QRect(0, 0, width, self.row_height)
        still = QPixmap(math.ceil(width * ratio), math.ceil(self.row_height * ratio))
        still.setDevicePixelRatio(ratio)
        still.fill(theme.base)
        with QPainter(still) as painter:
            if state & QStyle.StateFlag.State_Selected:
                fill_rounded(painter, QRectF(area.adjusted(5, 1, -3, -1)), theme.selection, 7)
            else:
                painter.fillRect(QRect(MARGIN, area.bottom(), width - 2 * MARGIN, 1), theme.hover)
            if state & QStyle.StateFlag.State_HasFocus:
                fill_rounded(painter, QRectF(6, 12, 3, area.height() - 24), theme.accent, 1.5)
            top = QRect(MARGIN + 2, 8, width - 2 * MARGIN, self._line_height)
            if line:
                self._paint_top(painter, QRect(top), line)
                self._paint_bottom(painter, top.translated(0, self._line_height), line)
            else:
                waiting = QRectF(top.x(), top.y() + 6, top.width() * 0.4, 8)
                fill_rounded(painter, waiting, theme.hover, 4)
        return still

    def _bar_area(self, row: QRect) -> QRect:
        middle = row.y() + 8 + 3 * self._line_height // 2
        return QRect(row.right() - MARGIN + 2 - BAR_WIDTH, middle - 3, BAR_WIDTH, 6)

    def _paint_top(self, painter: QPainter, area: QRect, line: ListRow) -> None:
        date = _take_right(area, QFontMetrics(self._small).horizontalAdvance(line.date) + 1)
        _draw(painter, date, line.date, self._small, colours().muted)
        if line.label or line.ruled:
            name = verdict_name(line.label) if line.label else tr("Rule")
            tag = _take_right(area, QFontMetrics(self._tag).horizontalAdvance(name) + 14)
            colour = colours().of(line.label or "unsure")
            fill_rounded(painter, QRectF(tag.adjusted(0, 2, 0, -2)), colour, 4)
            _draw(painter, tag.adjusted(7, 0, 0, 0), name, self._tag, colours().base)
        if line.is_new:
            dot = QRectF(area.x(), area.center().y() - 2.5, 7, 7)
            fill_rounded(painter, dot, colours().accent, 3.5)
            area.setLeft(area.left() + 12)
        _draw(painter, area, line.sender, self._strong, colours().text)

    def _paint_bottom(self, painter: QPainter, area: QRect, line: ListRow) -> None:
        _take_right(area, BAR_WIDTH)
        icon(line.verdict).paint(painter, _take_right(area, ICON_SIZE).translated(3, 0))
        if line.warnings:
            icon("warning").paint(painter, _take_right(area, ICON_SIZE).translated(6, 0))
        _draw(painter, area, line.subject, self._plain, colours().muted)

    def _shown_share(self, line: ListRow) -> float:
        start = self._from.get(line.id, line.p_spam)
        return start + (line.p_spam - start) * float(self._glide.currentValue())

    def _show_changes(self, before: dict[int, ListRow | None]) -> None:
        """Most clicks change few rows, so only those are painted again."""
        moved = {}
        for line, area in self._in_sight():
            if line.id in before:
                old = self._model.as_shown(before[line.id])
                if _without_bar(old) != _without_bar(line):
                    self._view.viewport().update(area)
                elif old and abs(old.p_spam - line.p_spam) > UNSEEN:
                    self._view.viewport().update(self._bar_area(area))
                if old and _moves(old.p_spam, line.p_spam):
                    moved[line.id] = old.p_spam
        if moved:
            self._repaint_bars()  # any that are still gliding jump to their ends
            self._from = moved
            self._glide.stop()
            self._glide.start()

    def _repaint_bars(self) -> None:
        for line, area in self._in_sight():
            if line.id in self._from:
                self._view.viewport().update(self._bar_area(area))

    def _in_sight(self) -> Iterator[tuple[ListRow, QRect]]:
        size, scrolled = self._view.viewport().size(), self._view.verticalScrollBar().value()
        width, height = size.width(), self.row_height
        for row in range(scrolled // height, (scrolled + size.height()) // height + 1):
            if line := self._model.line(row):
                yield line, QRect(0, row * height - scrolled, width, height)


def _without_bar(line: ListRow | None) -> ListRow | None:
    return line._replace(p_spam=0.0) if line else None


def _moves(old: float, new: float) -> bool:
    return abs(new - old) * BAR_WIDTH >= 0.5


def _take_right(area: QRect, width: int) -> QRect:
    """Cut a piece off the right of `area`, and return it."""
    piece = QRect(area.right() - width, area.y(), width, area.height())
    area.setRight(piece.left() - GAP)
    return piece


def _draw(painter: QPainter, area: QRect, text: str, face: QFont, colour: QColor) -> None:
    painter.setFont(face)
    painter.setPen(colour)
    write_elided(painter, area, text)
