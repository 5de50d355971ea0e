"""Icons, fonts and bars, drawn the same way everywhere."""

from functools import cache
from itertools import product

from PySide6.QtCore import (
    QEasingCurve,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QRectF,
    QSize,
    Qt,
    QVariantAnimation,
)
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPen
from PySide6.QtWidgets import QApplication

from .. import resources
from .colours import colours

Index = QModelIndex | QPersistentModelIndex  # what Qt hands to models and delegates

GLIDE_MILLISECONDS = 320
ICON_SIZES = (16, 20)  # in menus and buttons, and in the toolbar
DISABLED_ICON = QColor(125, 129, 143, 100)
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


@cache
def icon(name: str) -> QIcon:
    """One of resources/icons/ui, whose mid-tones show on both themes."""
    made = QIcon(str(resources.path(f"icons/ui/{name}.svg")))
    # Qt's own disabled look is lighter, which in the dark theme reads as more enabled.
    # It takes a picture in place of that look only if the size is exact.
    ratios = {screen.devicePixelRatio() for screen in QApplication.screens()}
    for size, ratio in product(ICON_SIZES, ratios):
        faded = made.pixmap(QSize(size, size), ratio)
        with QPainter(faded) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(faded.rect(), DISABLED_ICON)
        made.addPixmap(faded, QIcon.Mode.Disabled)
    return made


def font(scale: float = 1.0, *, bold: bool = False) -> QFont:
    """The system's font, at a multiple of its size."""
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    if bold:
        scaled.setWeight(QFont.Weight.DemiBold)
    return scaled


def glide(parent: QObject) -> QVariantAnimation:
    """The animation, from 0 to 1, with which a bar moves to its new value."""
    animation = QVariantAnimation(parent, startValue=0.0, endValue=1.0)
    animation.setDuration(GLIDE_MILLISECONDS)
    animation.setEasingCurve(QEasingCurve.Type.OutCubic)
    return animation


def write_elided(painter: QPainter, area: QRect, text: str) -> None:
    """Write one line from the left, shortened to fit."""
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, LEFT, fitted)


def fill_rounded(painter: QPainter, area: QRectF, colour: QColor, radius: float) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, radius, radius)
    painter.restore()


def paint_bar(
    painter: QPainter, area: QRectF, share: float, colour: QColor, rest: QColor | None = None
) -> None:
    """A rounded track, filled from the left by `share`, from 0 to 1."""
    radius = min(area.height() / 2, 5)
    fill_rounded(painter, area, rest or colours().track, radius)
    filled = QRectF(area.x(), area.y(), area.width() * share, area.height())
    if filled.width() >= 0.5:
        painter.save()
        painter.setClipRect(filled, Qt.ClipOperation.IntersectClip)
        fill_rounded(painter, area, colour, radius)
        painter.restore()


def paint_fold(painter: QPainter, area: QRectF, is_open: bool) -> None:
    """The arrow at the left of a line that opens."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colours().muted, 1.4))
    painter.translate(area.left() + 4, area.center().y())
    painter.rotate(90 * is_open)
    painter.drawPolyline([QPointF(-2, -4), QPointF(2, 0), QPointF(-2, 4)])
    painter.restore()


def paint_diverging_bar(painter: QPainter, area: QRectF, share: float) -> None:
    """A bar from the middle: leftwards for ham, to -1, and rightwards for spam, to 1."""
    middle = area.center().x()
    length = area.width() / 2 * max(-1.0, min(share, 1.0))
    bar = QRectF(middle, area.y(), length, area.height()).normalized()
    painter.fillRect(QRectF(middle - 0.5, area.y() - 3, 1, area.height() + 6), colours().track)
    fill_rounded(
        painter, bar, colours().fill("spam" if share > 0 else "ham"), min(abs(length) / 4, 2)
    )
