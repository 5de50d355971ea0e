"""The Teach page: one question, one key for each answer, and the unsure pile shrinking."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from nbcore.results import SpotCheck, Stats
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..core.spot_checks import describe
from ..reader.options import HIGHLIGHTS, VERDICT_PANE
from ..reader.reader import Reader
from ..widgets.basic import button, frame, label
from ..widgets.placeholder import Placeholder
from ..wording import counted, tr
from .group_offer import GroupOffer
from .header import TeachHeader
from .questions import QuestionQueue, TeachQuestion, has_had_enough


class TeachPage(QWidget):
    def __init__(
        self,
        session: LibrarySession,
        selection: Selection,
        spam: QAction,
        ham: QAction,
        skip: QAction,
    ) -> None:
        super().__init__()
        self._session = session
        self._selection = selection
        self._questions = QuestionQueue()
        self._has_had_enough = False
        self.reader = Reader(session, selection)
        self._finished = Placeholder()
        self._again = button(tr("Ask About Skipped Mail"), self._ask_skipped)
        self._more = button(tr("Check More"), self._check_more)
        self._done = button(tr("Done"), self._end_spot_check)
        for choice in (self._again, self._more, self._done):
            self._finished.buttons.addWidget(choice)
        self._advice = label(wrap=True)
        self._check = button(tr("Spot Check"), self.start_spot_check)
        self._stop = button(tr("Stop Checking"), self._end_spot_check)
        for choice in (self._again, self._more, self._done, self._check, self._stop):
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or hiding it sends keys to the search
        self._banner = self._make_banner()
        self._stack = QStackedWidget()
        for page in (frame("paper"), self.reader, self._finished):
            self._stack.addWidget(page)
        self._header = TeachHeader([spam, ham, skip])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._header)
        layout.addWidget(self._banner)
        self._group = GroupOffer(session, selection)
        layout.addWidget(self._group)
        layout.addWidget(self._stack, 1)
        self.reader.loaded.connect(self._show_reader)
        skip.triggered.connect(self._skip)
        session.changed.connect(self._ask)
        session.leaving.connect(self._start_again)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def start_spot_check(self) -> None:
        def started(is_possible: bool) -> None:
            if not is_possible:
                self._session.notify(tr("No unlabelled mail has a verdict to check yet."))
            self._ask()

        self._session.run(self._questions.start_spot_check, started, owner=self)

    def _check_more(self) -> None:
        self._session.run(lambda library: library.extend_spot_check())
        self._ask()

    def _end_spot_check(self) -> None:
        self._session.read(lambda _: self._questions.end_spot_check())
        self._ask()

    def _start_again(self) -> None:
        self._questions, self._header.most_unsure = QuestionQueue(), 0
        self._stack.setCurrentIndex(0)

    def _ask(self) -> None:
        if self.isVisible():
            self._session.read(self._questions.question, self._show, owner=self, key="teach")

    def _skip(self) -> None:
        questions, ids = self._questions, self._selection.ids
        self._session.read(lambda _: questions.skip(ids))
        self._ask()

    def _ask_skipped(self) -> None:
        self._session.read(lambda _: self._questions.forget_skips())
        self._ask()

    def _show(self, question: TeachQuestion) -> None:
        state = self._session.state
        if state is None or not self.isVisible():
            return
        ids = [] if question.id is None else [question.id]
        if question.id != self._group.question or not self._selection.ids:
            self._selection.select(ids)
            self.reader.open(question.id)
            self._group.ask_about(question.id, alone=question.spot_check is not None)
        else:
            self.reader.refresh()
        if not ids:
            self._stack.setCurrentWidget(self._finished)
        self._again.setVisible(question.skipped > 0)
        check = question.spot_check
        for part in (self._done, self._stop):
            part.setVisible(check is not None)
        self._more.setVisible(bool(check and check.can_extend))
        self._check.setVisible(check is None)
        self._hide_verdict(check is not None)
        if check:
            self._show_spot_check(question, check)
        else:
            self._show_teaching(question, state.stats)
        self._header.show_pile(state.stats.views["unsure"], state.stats.updating)

    def _hide_verdict(self, hidden: bool) -> None:
        """It would sway the answers to a spot check."""
        self.reader.evidence.setVisible(VERDICT_PANE.get() and not hidden)
        for text in (self.reader.message.subject, self.reader.message.body):
            text.set_tinted(HIGHLIGHTS.get() and not hidden)

    def _show_teaching(self, question: TeachQuestion, stats: Stats) -> None:
        skipped = tr("You have labelled everything except what you skipped.")
        text = skipped if question.skipped else tr("Every message has a label.")
        self._finished.say("ham", tr("Nothing left to ask"), text)
        so_far = counted(question.answered, tr("{n} answer so far"), tr("{n} answers so far"))
        why = tr("Hamlight asks about the mail that will teach it most")
        self._header.progress.setText(so_far if question.answered else why)
        self._advice.setText(
            tr(
                "Hamlight has had enough for now: little of your mail is unsure. "
                "A short spot check shows how often it is wrong."
            )
        )
        if not stats.updating:
            self._has_had_enough = has_had_enough(stats)
        self._banner.setVisible(self._has_had_enough and question.id is not None)

    def _show_spot_check(self, question: TeachQuestion, check: SpotCheck) -> None:
        self._finished.say("statistics", tr("Spot check"), describe(check))
        progress = tr("Spot check: {n} of {total} answered")
        self._header.progress.setText(progress.format(n=question.answered, total=check.size))
        self._advice.setText(tr("This mail was picked at random, so most of it will be easy."))
        self._banner.setVisible(question.id is not None)

    def _show_reader(self) -> None:
        self._stack.setCurrentWidget(self.reader)

    def _make_banner(self) -> QFrame:
        banner = frame("banner")
        banner.hide()
        layout = QHBoxLayout(banner)
        layout.setContentsMargins(20, 6, 16, 6)
        layout.addWidget(self._advice, 1)
        layout.addWidget(self._check)
        layout.addWidget(self._stop)
        return banner
