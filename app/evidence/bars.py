"""Bars that glide to their new values."""

from PySide6.QtCore import QObject, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QProgressBar, QWidget

from nbcore.results import Label, ModelName
from ..theme.colours import colours
from ..theme.painting import LEFT, RIGHT, fill_rounded, font, glide, paint_bar, paint_fold
from ..wording import model_name, percent, tr, verdict_name

INSET = 8
FOLD_WIDTH = 14


class Share(QObject):
    """A probability on its way to a new value, which repaints its widget as it goes."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self._start = self.target = 0.5
        self._glide = glide(self)
        self._glide.valueChanged.connect(self._repaint)

    @property
    def shown(self) -> float:
        return self._start + (self.target - self._start) * float(self._glide.currentValue())

    def move_to(self, target: float, gliding: bool) -> None:
        if gliding and target == self.target:
            return
        self._start, self.target = self.shown if gliding else target, target
        self._glide.stop()
        if gliding:
            self._glide.start()
        self._repaint()

    def _repaint(self) -> None:
        self._widget.update()


class PosteriorBar(QProgressBar):
    """P(spam) or P(ham). It is a progress bar so that screen readers can read its value."""

    def __init__(self, side: Label) -> None:
        super().__init__()
        self._side = side
        self.share = Share(self)
        self.setProperty("role", "painted")
        self.setFixedHeight(self.fontMetrics().height() + 8)
        name = tr("Chance of spam") if side == "spam" else tr("Chance of ham")
        self.setAccessibleName(name)
        self._threshold = 1.0

    def show_threshold(self, share: float) -> None:
        self._threshold = share
        tip = tr("{name}. A verdict takes at least {chance}, where the line is.")
        self.setToolTip(tip.format(name=self.accessibleName(), chance=f"{share:.1%}"))
        self.update()

    def show_share(self, share: float, gliding: bool) -> None:
        self.share.move_to(share, gliding)
        self.setUpdatesEnabled(False)  # or Qt would repaint the window there and then
        self.setValue(round(100 * share))
        self.setUpdatesEnabled(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(font(1.05, bold=True))
            names = [verdict_name("spam"), verdict_name("ham")]
            name_width = max(map(painter.fontMetrics().horizontalAdvance, names))
            area = self.rect().adjusted(INSET, 0, -INSET, 0)
            painter.setPen(colours().text)
            bar = _label_bar(painter, area, verdict_name(self._side), name_width, self.share.target)
            paint_bar(
                painter, bar.adjusted(0, 4, 0, -4), self.share.shown, colours().fill(self._side)
            )
            line = bar.x() + bar.width() * self._threshold
            painter.fillRect(QRectF(line - 1, bar.y() + 1, 1.5, bar.height() - 2), colours().text)


class Fold(QAbstractButton):
    """A heading that shows or hides what is beneath it."""

    def __init__(self, text: str) -> None:
        super().__init__(text=text, checkable=True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(self.fontMetrics().height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = QRectF(self.rect()).adjusted(INSET, 0, 0, 0)
            paint_fold(painter, area, self.isChecked())
            painter.setFont(font(0.9, bold=True))
            painter.setPen(colours().accent if self.hasFocus() else colours().muted)
            painter.drawText(area.adjusted(FOLD_WIDTH, 0, 0, 0), LEFT, self.text())


class ModelBar(QAbstractButton):
    """One model's chance of spam. Pressing it shows that model's evidence."""

    def __init__(self, model: ModelName, about: str) -> None:
        super().__init__(text=model_name(model), checkable=True)
        self.model = model
        self.share = Share(self)
        self.setToolTip(about)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedHeight(self.fontMetrics().height() + 6)

    def show_share(self, share: float, gliding: bool) -> None:
        self.share.move_to(share, gliding)
        name = tr("{model} model: {chance} chance of spam")
        self.setAccessibleName(name.format(model=self.text(), chance=percent(share)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.isChecked() or self.underMouse() or self.hasFocus():
                behind = colours().selection if self.isChecked() else colours().hover
                fill_rounded(painter, QRectF(self.rect()), behind, 5)
            painter.setPen(colours().accent if self.hasFocus() else colours().text)
            name_width = painter.fontMetrics().horizontalAdvance(model_name("multinomial"))
            area = self.rect().adjusted(INSET, 0, -INSET, 0)
            bar = _label_bar(painter, area, self.text(), name_width, self.share.target)
            thin = QRectF(bar.x(), bar.center().y() - 3, bar.width(), 6)
            paint_bar(painter, thin, self.share.shown, colours().spam_fill)


def _label_bar(painter: QPainter, area: QRect, name: str, name_width: int, share: float) -> QRectF:
    """Write a bar's name and value at its ends, and return the room between them."""
    painter.drawText(area, LEFT, name)
    painter.drawText(area, RIGHT, percent(share))
    value_width = painter.fontMetrics().horizontalAdvance(percent(1))
    return QRectF(area.adjusted(name_width + 10, 0, -value_width - 8, 0))
