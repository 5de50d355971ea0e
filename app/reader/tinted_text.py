"""Plain text with its evidence tinted.

Tints are painted behind the text and are no part of the document, so a click repaints the words in
sight and lays out nothing. No markup ever reaches the document, so it can load nothing.
"""

from bisect import bisect_left, bisect_right

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QUrl, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QTextBrowser, QToolTip

from nbcore.results import Evidence
from ..evidence.words import describe
from ..theme.colours import colours
from ..widgets.basic import plain_tip
from ..wording import tr
from .display_text import DisplayText, Highlight
from .tints import tint, tint_level

LINE_SPACING = 4.0


class TintedText(QTextBrowser):
    link_chosen = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setUndoRedoEnabled(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.highlights: list[Highlight] = []
        self._display_text = DisplayText("", 0)
        self._strongest = 1.0
        self._found: set[tuple[str, str]] = set()
        self._boxes: dict[tuple[int, int], list[QRectF]] = {}
        self.anchorClicked.connect(self._choose_link)

    def show_text(self, display_text: DisplayText) -> None:
        self._display_text, self.highlights, self._found = display_text, [], set()
        self._boxes.clear()
        self.clear()
        # For every line, Qt would search the rest of an endless word for a place to break it.
        wrap = QTextOption.WrapMode
        self.setWordWrapMode(
            wrap.WrapAnywhere
            if display_text.has_endless_word
            else wrap.WrapAtWordBoundaryOrAnywhere
        )
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        spacing = QTextBlockFormat()
        spacing.setLineHeight(LINE_SPACING, spacing.LineHeightTypes.LineDistanceHeight.value)
        cursor.setBlockFormat(spacing)
        cursor.insertText(display_text.shown, QTextCharFormat())
        self._format_links(cursor)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def show_highlights(self, highlights: list[Highlight], strongest: float) -> None:
        self.highlights, self._strongest = highlights, strongest
        self.viewport().update()

    def reveal(self, evidence: list[Evidence]) -> None:
        """Outline each place where this evidence stands, and scroll to the first."""
        self._found = {(item.field, item.text) for item in evidence}
        first = next(filter(self._is_found, self.highlights), None)
        if first:
            cursor = self.textCursor()
            cursor.setPosition(first.start)
            self.setTextCursor(cursor)
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + self.cursorRect().y() - self.viewport().height() // 3)
        self.viewport().update()

    def boxes(self, highlight: Highlight) -> list[QRectF]:
        """Where a mark lies in the document, a box for each line. Glyphs know their direction."""
        if (highlight.start, highlight.end) not in self._boxes:
            block = self.document().findBlock(highlight.start)
            origin = self.document().documentLayout().blockBoundingRect(block).topLeft()
            layout, boxes = block.layout(), []
            start, end = highlight.start - block.position(), highlight.end - block.position()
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
            self._boxes[highlight.start, highlight.end] = boxes
        return self._boxes[highlight.start, highlight.end]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.translate(0, -self.verticalScrollBar().value())
            for highlight in self._visible_highlights():
                self._paint_highlight(painter, highlight)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._boxes.clear()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._format_links(QTextCursor(self.document()))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tip(self._tip_at(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def _tip_at(self, point: QPoint) -> str:
        place = QPointF(point.x(), point.y() + self.verticalScrollBar().value())
        tips = [
            describe(highlight.evidence)
            for highlight in self._visible_highlights()
            if any(box.contains(place) for box in self.boxes(highlight))
        ][:1]
        if anchor := self.anchorAt(point):
            url = self._display_text.anchors[int(anchor)].url
            tips.append(tr("Link to {address}").format(address=url[:300]))
        return "\n".join(tips)

    def _visible_highlights(self) -> list[Highlight]:
        area = self.viewport().rect()
        corners = [area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight()]
        places = [self.cursorForPosition(corner).position() for corner in corners]
        first = bisect_left(self.highlights, min(places), key=lambda each: each.end)
        return self.highlights[
            first : bisect_right(self.highlights, max(places), key=lambda each: each.start)
        ]

    def _paint_highlight(self, painter: QPainter, highlight: Highlight) -> None:
        item = highlight.evidence
        if item.is_telling and (level := tint_level(item.weight, self._strongest)):
            colour, line = tint(colours(), level)
            painter.setPen(line)
            for box in self.boxes(highlight):
                painter.fillRect(box, colour)
                painter.drawLine(box.bottomLeft(), box.bottomRight())
        if self._is_found(highlight):
            painter.setPen(QPen(colours().accent, 2))
            for box in self.boxes(highlight):
                painter.drawRoundedRect(box.adjusted(-2, -1, 2, 1), 3, 3)

    def _is_found(self, highlight: Highlight) -> bool:
        return (highlight.evidence.field, highlight.evidence.text) in self._found

    def _format_links(self, cursor: QTextCursor) -> None:
        for count, anchor in enumerate(self._display_text.anchors):
            link = QTextCharFormat()
            link.setAnchor(True)
            link.setAnchorHref(str(count))
            _merge(cursor, anchor.start, anchor.marker, link)
            link.setForeground(colours().accent)
            _merge(cursor, anchor.marker, anchor.end, link)

    def _choose_link(self, anchor: QUrl) -> None:
        self.link_chosen.emit(self._display_text.anchors[int(anchor.toString())].url)


def _merge(cursor: QTextCursor, start: int, end: int, look: QTextCharFormat) -> None:
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    cursor.mergeCharFormat(look)
