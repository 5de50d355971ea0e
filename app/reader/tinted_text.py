"""A message's text with its evidence tinted.

Tints are painted behind the text and are no part of the document, so a click repaints the words in
sight and lays out nothing.
"""

from bisect import bisect_left, bisect_right
from typing import TypeVar

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QUrl, Signal
from PySide6.QtGui import (
    QFont,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QTextBrowser, QToolTip

from nbcore.results import Evidence, Span
from ..evidence.words import describe
from ..theme.colours import colours
from ..theme.painting import fill_rounded
from ..widgets.basic import plain_tip
from ..wording import tr
from .display_text import DisplayText, Highlight
from .tints import Scale, tint, tint_level

Tinted = tuple[int, int, int]  # a span, and the level of its tint
S = TypeVar("S", Span, Highlight, Tinted)

SLACK = 1000  # characters: a table's row may begin above the corners, or end below them


class TintedText(QTextBrowser):
    link_chosen = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self._theme = colours()  # that the document was written in
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setUndoRedoEnabled(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.highlights: list[Highlight] = []
        self._is_tinted = True
        self._tinted: list[Tinted] = []
        self._zoomed: QFont | None = None  # a style sheet would reset the widget's own font
        self.terms: list[Span] = []
        self._display_text = DisplayText("")
        self._first_hidden: int | None = None
        self._urls: list[str] = []
        self._buttons: list[Span] = []
        self._found: set[tuple[str, str]] = set()
        self._boxes: dict[tuple[int, int], list[QRectF]] = {}
        self.anchorClicked.connect(self._choose_link)

    def show_text(self, display_text: DisplayText, keep_place: bool = False) -> None:
        self._display_text, self._found = display_text, set()
        self.highlights, self._tinted, self.terms = [], [], []
        self._write(keep_place)

    def show_highlights(self, highlights: list[Highlight], scale: Scale, terms: list[Span]) -> None:
        tinted = [
            (start, end, level)
            for start, end, item in highlights
            if abs(item.weight) >= scale.least
            and item.is_telling
            and (level := tint_level(item.weight, scale))
        ]
        if (tinted, terms) != (self._tinted, self.terms) or self._found:
            self.viewport().update()
        self.highlights, self._tinted, self.terms = highlights, tinted, terms

    def set_tinted(self, is_tinted: bool) -> None:
        if is_tinted != self._is_tinted:
            self._is_tinted = is_tinted
            self.viewport().update()

    def zoom_to(self, font: QFont) -> None:
        if font != self._zoomed:
            self._zoomed = font
            self._write(keep_place=True)

    def turn_page(self, pages: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + pages * (bar.pageStep() - 2 * self.fontMetrics().height()))

    def reveal(self, evidence: list[Evidence]) -> None:
        """Outline each place where this evidence stands, and scroll to the first."""
        self._found = {(item.field, item.text) for item in evidence}
        first = next(filter(self._is_found, self.highlights), None)
        if first:
            self._scroll_to(first.start)
        self.viewport().update()

    def reveal_hidden(self) -> None:
        if self._first_hidden is not None:
            self._scroll_to(self._first_hidden)

    def boxes(self, span: Span) -> list[QRectF]:
        """Where a span lies in the document, a box for each line. Glyphs know their direction."""
        if span not in self._boxes:
            block = self.document().findBlock(span[0])
            origin = self.document().documentLayout().blockBoundingRect(block).topLeft()
            layout, boxes = block.layout(), []
            start, end = span[0] - block.position(), span[1] - block.position()
            while start < end and (line := layout.lineForTextPosition(start)).isValid():
                stop = min(end, line.textStart() + line.textLength())
                if stop <= start:
                    break
                box = QRectF()
                for run in line.glyphRuns(start, stop - start):
                    box |= run.boundingRect()
                boxes.append(
                    QRectF(box.x(), line.y(), box.width(), line.height()).translated(origin)
                )
                start = stop
            self._boxes[span] = boxes
        return self._boxes[span]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, sight = colours(), self._sight()
        with QPainter(self.viewport()) as painter:
            painter.translate(0, -self.verticalScrollBar().value())
            for span in _within(sight, self._buttons):
                for box in self.boxes(span):
                    fill_rounded(painter, box.adjusted(0, -3, 0, 3), theme.selection, 6)
            for start, end, level in _within(sight, self._tinted if self._is_tinted else []):
                colour, line = tint(theme, level)
                painter.setPen(line)
                for box in self.boxes((start, end)):
                    painter.fillRect(box, colour)
                    painter.drawLine(box.bottomLeft(), box.bottomRight())
            for found in filter(
                self._is_found, _within(sight, self.highlights if self._found else [])
            ):
                painter.setPen(QPen(theme.accent, 2))
                for box in self.boxes(found[:2]):
                    painter.drawRoundedRect(box.adjusted(-2, -1, 2, 1), 3, 3)
            for span in _within(sight, self.terms):
                for box in self.boxes(span):
                    fill_rounded(painter, box.adjusted(-1, 0, 1, 0), theme.found, 3)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._boxes.clear()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._theme is not colours():
            self._write(keep_place=True)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tip(self._tip_at(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def _tip_at(self, point: QPoint) -> str:
        place = QPointF(point.x(), point.y() + self.verticalScrollBar().value())
        tips = [
            describe(highlight.evidence)
            for highlight in _within(self._sight(), self.highlights)
            if any(box.contains(place) for box in self.boxes(highlight[:2]))
        ][:1]
        if anchor := self.anchorAt(point):
            url = self._urls[int(anchor)]
            tips.append(tr("Link to {address}").format(address=url[:300]))
        return "\n".join(tips)

    def _sight(self) -> Span:
        area = self.viewport().rect()
        corners = [area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight()]
        places = [self.cursorForPosition(corner).position() for corner in corners]
        return min(places) - SLACK, max(places) + SLACK

    def _is_found(self, highlight: Highlight) -> bool:
        return (highlight.evidence.field, highlight.evidence.text) in self._found

    def _write(self, keep_place: bool) -> None:
        place = self.verticalScrollBar().value() * keep_place
        self._theme = colours()
        self._boxes.clear()
        self.clear()
        if not self._display_text.items:
            self._buttons, self._first_hidden = [], None
            return
        from .document import DocumentWriter  # not at the top, where it would delay the first paint

        # For every line, Qt would search the rest of an endless word for a place to break it.
        wrap, is_endless = QTextOption.WrapMode, self._display_text.has_endless_word
        self.setWordWrapMode(wrap.WrapAnywhere if is_endless else wrap.WrapAtWordBoundaryOrAnywhere)
        self.document().setDefaultFont(self._zoomed or self.font())
        writer = DocumentWriter(self.document())
        writer.write(self._display_text.items)
        self._urls, self._buttons = writer.urls, writer.buttons
        self._first_hidden = writer.first_hidden
        self.moveCursor(QTextCursor.MoveOperation.Start)
        if place:
            self.document().size()  # lays it all out, or the scroll bar would not reach
            self.verticalScrollBar().setValue(place)

    def _scroll_to(self, position: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(position)
        self.setTextCursor(cursor)
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect().y() - self.viewport().height() // 3)

    def _choose_link(self, anchor: QUrl) -> None:
        self.link_chosen.emit(self._urls[int(anchor.toString())])


def _within(sight: Span, spans: list[S]) -> list[S]:
    first = bisect_left(spans, sight[0], key=lambda each: each[1])
    return spans[first : bisect_right(spans, sight[1], key=lambda each: each[0])]
