"""What the filter has done with real mail, which Teach's hard questions say little about."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QVBoxLayout, QWidget

import nbcore
from nbcore.account_values import Workload
from nbcore.results import SpotCheck, Stats
from ..core.spot_checks import describe
from ..theme.painting import font
from ..widgets.basic import button, frame, label
from ..wording import long_date, number, tr

Figure = tuple[int, str, str]  # a count, its name, and what it counts


class Work(NamedTuple):
    accounts: dict[str, Workload]
    stats: Stats
    spot_check: SpotCheck | None


def read_work(library: nbcore.Library) -> Work:
    accounts = library.accounts
    loads = {each.server.name: accounts.workload(each.id) for each in accounts.all()}
    return Work(loads, library.stats(), library.spot_check())


class WorkPanel(QScrollArea):
    def __init__(self, start_spot_check: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self.setAccessibleName(tr("The filter’s work"))
        self.setWidgetResizable(True)
        self._start_spot_check = start_spot_check
        self._shown: Work | None = None

    def show_work(self, work: Work) -> None:
        if work == self._shown:
            return
        self._shown, content = work, QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(20, 0, 20, 16)
        layout.setSpacing(10)
        for name, load in work.accounts.items():
            layout.addWidget(_card(name, _account_figures(load)))
        layout.addWidget(_card(tr("In your library"), _library_figures(work.stats)))
        layout.addWidget(self._spot_check_card(work))
        layout.addStretch()
        self.setWidget(content)

    def _spot_check_card(self, work: Work) -> QFrame:
        card, check = frame("card"), work.spot_check
        layout = QVBoxLayout(card)
        layout.setContentsMargins(16, 12, 16, 14)
        layout.addWidget(label(tr("How often is it wrong?"), "heading"))
        if check:
            layout.addWidget(label(describe(check), wrap=True))
            drawn = tr("The sample was drawn on {time}.").format(time=long_date(check.time))
            layout.addWidget(label(drawn, "muted"))
        else:
            text = tr("Label a short random sample of its verdicts to get a fair estimate.")
            layout.addWidget(label(text, "muted", wrap=True))
        start = button(tr("Spot Check"), self._start_spot_check)
        layout.addWidget(start, alignment=Qt.AlignmentFlag.AlignLeft)
        return card


def _account_figures(load: Workload) -> list[Figure]:
    return [
        (load.seen, tr("Seen"), tr("Arrived in the inbox since you added the account")),
        (load.moved, tr("Moved to Junk"), tr("By verdict or label, older mail included")),
        (load.rescued, tr("Rescued"), tr("Moved on a verdict, and you wanted it, in any program")),
        (load.missed, tr("Missed"), tr("Let through, and you called it spam, in any program")),
    ]


def _library_figures(stats: Stats) -> list[Figure]:
    views = stats.views
    return [
        (stats.messages, tr("Messages"), ""),
        (views["spam"], tr("Spam"), ""),
        (views["ham"], tr("Ham"), ""),
        (views["unsure"], tr("Unsure"), ""),
    ]


def _card(title: str, figures: list[Figure]) -> QFrame:
    card = frame("card")
    grid = QGridLayout(card)
    grid.setContentsMargins(16, 12, 16, 14)
    grid.setVerticalSpacing(2)
    grid.setHorizontalSpacing(20)
    grid.addWidget(label(title, "heading"), 0, 0, 1, len(figures))
    for column, (count, name, meaning) in enumerate(figures):
        large = label(number(count))
        large.setFont(font(2, bold=True))
        grid.addWidget(large, 1, column)
        grid.addWidget(label(name), 2, column)
        if meaning:
            note = label(meaning, "muted", wrap=True)
            note.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(note, 3, column)
        grid.setColumnStretch(column, 1)
    return card
