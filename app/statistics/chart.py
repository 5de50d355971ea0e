"""What the charts share: axes, and points that the pointer or the arrow keys read out."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ..theme.colours import colours
from ..theme.painting import font

Tick = tuple[float, str]


class Readout(NamedTuple):
    x: float
    text: str


class Chart(QWidget):
    """Subclasses draw with `at`, whose x and y both run from 0 to 1, with y upwards."""

    def __init__(self) -> None:
        super().__init__()
        self.x_title = ""
        self.x_ticks: list[Tick] = []
        self.y_ticks: list[Tick] = []
        self._readouts: list[Readout] = []
        self._current: int | None = None
        self.setFont(font(0.9))
        self.setMinimumHeight(self.fontMetrics().height() * 11)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def set_readouts(self, readouts: list[Readout]) -> None:
        self._readouts = readouts
        self._point_at(None)

    def paint_data(self, painter: QPainter) -> None:
        raise NotImplementedError

    def at(self, x: float, y: float) -> QPointF:
        metrics = self.fontMetrics()
        left = metrics.horizontalAdvance("00,000") + 8
        line = metrics.height()
        plot = QRectF(self.rect()).adjusted(left, line * 0.7, -line * 1.5, -line * 2.7)
        return QPointF(plot.left() + x * plot.width(), plot.bottom() - y * plot.height())

    def write(
        self, painter: QPainter, point: QPointF, text: str, colour: QColor, anchor: float = 0.5
    ) -> None:
        """Text that starts (anchor 0), is centred (0.5) or ends (1) at a point."""
        metrics = self.fontMetrics()
        painter.setPen(colour)
        shift = QPointF(-metrics.horizontalAdvance(text) * anchor, metrics.capHeight() / 2)
        painter.drawText(point + shift, text)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_axes(painter)
            if self._current is not None:
                x = self._readouts[self._current].x
                painter.setPen(QPen(colours().accent, 1))
                painter.drawLine(self.at(x, 0), self.at(x, 1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_data(painter)
            if self.hasFocus():
                painter.setPen(colours().accent)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        distances = [abs(self.at(x, 0).x() - event.position().x()) for x, _ in self._readouts]
        self._point_at(distances.index(min(distances)) if distances else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self._readouts:
            following = min(step, 0) if self._current is None else self._current + step
            self._point_at(following % len(self._readouts))
        else:
            super().keyPressEvent(event)

    def _point_at(self, index: int | None) -> None:
        self._current = index
        chosen = self._readouts if index is None else [self._readouts[index]]
        self.setAccessibleDescription(". ".join(readout.text for readout in chosen))
        self.update()

    def _paint_axes(self, painter: QPainter) -> None:
        line, muted = self.fontMetrics().height(), colours().muted
        for y, text in self.y_ticks:
            painter.setPen(colours().hover)
            painter.drawLine(self.at(0, y), self.at(1, y))
            self.write(painter, self.at(0, y) - QPointF(8, 0), text, muted, anchor=1)
        for x, text in self.x_ticks:
            self.write(painter, self.at(x, 0) + QPointF(0, line * 0.8), text, muted)
        below = QPointF(self.width() / 2, self.height() - line * 0.7)
        if self._current is None:
            self.write(painter, QPointF(self.at(0.5, 0).x(), below.y()), self.x_title, muted)
        else:
            self.write(painter, below, self._readouts[self._current].text, colours().text)
