"""The share of wrong and of unsure verdicts, from the first label to the latest."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ..theme.colours import blend, colours
from ..wording import number, tr
from .chart import Chart, Readout
from .figures import Figures, Period

_TOPS = (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 1.0)


class ErrorsOverTime(Chart):
    def __init__(self) -> None:
        super().__init__()
        self._periods: list[Period] = []
        self._top = 1.0
        self.x_title = tr("Your labels, oldest first")

    def show_figures(self, figures: Figures) -> None:
        self._periods = figures.periods
        worst = max((each.wrong + each.unsure) / each.size for each in self._periods)
        self._top = next(top for top in _TOPS if top >= worst)
        self.y_ticks = [(y, f"{y * self._top:.0%}") for y in (0, 0.5, 1)]
        marks = {round(figures.count * quarter / 4) for quarter in range(5)}
        self.x_ticks = [(mark / figures.count, number(mark)) for mark in marks]
        self.set_readouts([self._readout(each, figures.count) for each in self._periods])

    def paint_data(self, painter: QPainter) -> None:
        unsure_colour = blend(colours().base, colours().unsure, 0.45)
        for each in self._periods:
            left, right = (edge / self._periods[-1].last for edge in (each.first - 1, each.last))
            gap = (right - left) * 0.1
            for count, colour in (
                (each.wrong + each.unsure, unsure_colour),
                (each.wrong, colours().spam_fill),
            ):
                tip = self.at(left + gap, count / each.size / self._top)
                bar = QRectF(tip, self.at(right - gap, 0))
                if count:
                    bar.setTop(min(bar.top(), bar.bottom() - 2))
                    painter.fillRect(bar, colour)

    def _readout(self, period: Period, count: int) -> Readout:
        text = tr("Labels {first} to {last}: {wrong} wrong, {unsure} unsure")
        numbers = {name: number(value) for name, value in period._asdict().items()}
        return Readout((period.first - 1 + period.last) / 2 / count, text.format(**numbers))
