"""How many messages got each score, with spam above the line and ham below."""

import math
from collections import Counter

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from nbcore.models import posterior
from nbcore.results import Label, Thresholds
from ..theme.colours import colours
from ..wording import number, percent, tr, verdict_name
from .chart import Chart, Readout
from .figures import BINS, REACH, Figures, bin_edge

_TICKS = {0.0001: "0.01%", 0.01: "1%", 0.5: "50%", 0.99: "99%", 0.9999: "99.99%"}
_DIRECTIONS: dict[Label, int] = {"spam": 1, "ham": -1}


def _across(log_odds: float) -> float:
    return max(0.0, min((log_odds + REACH) / (2 * REACH), 1.0))


class Histogram(Chart):
    def __init__(self) -> None:
        super().__init__()
        self._counts: dict[Label, Counter[int]] = {}
        self._thresholds = Thresholds(0, 0)
        self._root_of_top = 2
        self.x_title = tr("Chance of spam that the filter gave")
        self.x_ticks = [(_across(math.log(p / (1 - p))), text) for p, text in _TICKS.items()]

    def show_figures(self, figures: Figures, thresholds: Thresholds) -> None:
        self._counts, self._thresholds = figures.histogram, thresholds
        spam, ham = self._counts["spam"], self._counts["ham"]
        # Heights go by square roots, so that one mistake shows beside thousands of right answers.
        self._root_of_top = 2 * math.ceil(math.sqrt(max([1, *spam.values(), *ham.values()])) / 2)
        self.y_ticks = [
            (0.5 + quarter / 4, number((self._root_of_top * quarter // 2) ** 2))
            for quarter in range(-2, 3)
        ]
        self.set_readouts([self._readout(index) for index in sorted(spam + ham)])

    def paint_data(self, painter: QPainter) -> None:
        for label, counts in self._counts.items():
            for index, count in counts.items():
                height = _DIRECTIONS[label] * math.sqrt(count) / self._root_of_top / 2
                foot = self.at((index + 0.08) / BINS, 0.5)
                tip = self.at((index + 0.92) / BINS, 0.5 + height)
                painter.fillRect(QRectF(foot, tip).normalized(), colours().fill(label))
        painter.setPen(QPen(colours().muted, 1, Qt.PenStyle.DashLine))
        for x in map(_across, self._thresholds):
            painter.drawLine(self.at(x, 0), self.at(x, 1))
        inset = QPointF(0, self.fontMetrics().height() * 0.6)
        middle = sum(map(_across, self._thresholds)) / 2
        self.write(painter, self.at(middle, 1) + inset, verdict_name("unsure"), colours().muted)
        spam, ham = tr("▲ You said spam"), tr("▼ You said ham")
        self.write(painter, self.at(0.01, 1) + inset, spam, colours().spam, anchor=0)
        self.write(painter, self.at(0.99, 0) - inset, ham, colours().ham, anchor=1)

    def _readout(self, index: int) -> Readout:
        text = tr("Scored {chance}: {spam} spam, {ham} ham").format(
            chance=percent(posterior((bin_edge(index) + bin_edge(index + 1)) / 2)),
            spam=number(self._counts["spam"][index]),
            ham=number(self._counts["ham"][index]),
        )
        return Readout((index + 0.5) / BINS, text)
