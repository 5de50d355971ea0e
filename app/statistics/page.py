"""Lays out the Statistics page, and keeps the part in view up to date."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from nbcore.results import Thresholds
from ..core.session import LibrarySession
from ..widgets.basic import button, label
from ..widgets.placeholder import Placeholder
from ..wording import tr
from .accuracy import AccuracyPanel
from .figures import Figures, summarise
from .words import WordTable
from .work import WorkPanel, read_work


class StatisticsPage(QWidget):
    spot_check_wanted = Signal()

    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self._session = session
        self._work_button = button(tr("At Work"), self._refresh)
        self._accuracy_button = button(tr("Your Answers"), self._refresh)
        self._words_button = button(tr("Words"), self._refresh)
        top = QHBoxLayout()
        top.setContentsMargins(20, 16, 20, 10)
        top.setSpacing(6)
        top.addWidget(label(tr("Statistics"), "title"), 1)
        for choice in (self._work_button, self._accuracy_button, self._words_button):
            choice.setCheckable(True)
            choice.setAutoExclusive(True)
            top.addWidget(choice)
        self._work_button.setChecked(True)

        self._nothing = Placeholder(
            "statistics",
            tr("Nothing to measure yet"),
            tr(
                "Each time you mark a message as spam or ham, Hamlight notes what it thought "
                "just before. This page shows how often it was right."
            ),
        )
        self._work = WorkPanel(self.spot_check_wanted.emit)
        self._accuracy = AccuracyPanel()
        self._words = WordTable(session)
        self._stack = QStackedWidget()
        for part in (self._work, self._nothing, self._accuracy, self._words):
            self._stack.addWidget(part)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self._stack)
        session.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self._work_button.isChecked():
            self._stack.setCurrentWidget(self._work)
            self._session.read(read_work, self._work.show_work, owner=self, key="statistics")
        elif self._words_button.isChecked():
            self._stack.setCurrentWidget(self._words)
            self._words.refresh()
        else:
            self._session.read(
                lambda library: (summarise(library.predictions()), library.thresholds()),
                lambda result: self._show_figures(*result),
                owner=self,
                key="statistics",
            )

    def _show_figures(self, figures: Figures, thresholds: Thresholds) -> None:
        if figures.count:
            self._accuracy.show_figures(figures, thresholds)
        if self._accuracy_button.isChecked():
            self._stack.setCurrentWidget(self._accuracy if figures.count else self._nothing)
