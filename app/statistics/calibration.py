"""The chance of spam that the filter gave, against the share that really was spam."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from ..theme.colours import colours
from ..wording import number, percent, tr
from .chart import Chart, Readout
from .figures import Band, Figures


class Calibration(Chart):
    def __init__(self) -> None:
        super().__init__()
        self._bands: list[Band] = []
        self.x_title = tr("Chance of spam that the filter gave")
        self.x_ticks = self.y_ticks = [(step / 4, f"{step / 4:.0%}") for step in range(5)]

    def show_figures(self, figures: Figures) -> None:
        self._bands = figures.bands
        self.set_readouts([Readout(band.expected, self._describe(band)) for band in self._bands])

    def paint_data(self, painter: QPainter) -> None:
        painter.setPen(QPen(colours().muted, 1, Qt.PenStyle.DashLine))
        painter.drawLine(self.at(0, 0), self.at(1, 1))
        painter.setPen(QPen(colours().base, 1))
        painter.setBrush(colours().accent)
        for band in self._bands:
            radius = min(3 + 1.5 * math.log10(band.messages), 7.5)
            painter.drawEllipse(self.at(band.expected, band.spam / band.messages), radius, radius)

    def _describe(self, band: Band) -> str:
        return tr("Scored about {chance}: {spam} of {all} were spam").format(
            chance=percent(band.expected), spam=number(band.spam), all=number(band.messages)
        )
