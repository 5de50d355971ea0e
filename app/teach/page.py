"""The Teach page: one question, one key for each answer, and the unsure pile shrinking."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from nbcore.results import SpotCheck, Stats
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..core.spot_checks import describe
from ..reader.options import VERDICT_PANE
from ..reader.reader import Reader
from ..theme.painting import font
from ..widgets.basic import ElidedLabel, button, frame, label
from ..widgets.placeholder import Placeholder
from ..wording import counted, number, tr
from .group_offer import GroupOffer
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
        self._most_unsure = 0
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
        self._banner = self._make_banner()
        self._stack = QStackedWidget()
        for page in (frame("paper"), self.reader, self._finished):
            self._stack.addWidget(page)
        self._answered = ElidedLabel("muted")
        self._pile = label(role="muted")
        self._pile_bar = QProgressBar(textVisible=False)
        self._pile_bar.setAccessibleName(tr("Unsure messages left"))
        self._pile_bar.setFixedWidth(180)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._make_header([spam, ham, skip]))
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
        self._questions, self._most_unsure = QuestionQueue(), 0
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
            self._group.ask_about(question.id, alone=question.spot_check is not None)
            self.reader.open(question.id)
        if not ids:
            self._stack.setCurrentWidget(self._finished)
        self._again.setVisible(question.skipped > 0)
        check = question.spot_check
        for part in (self._done, self._stop):
            part.setVisible(check is not None)
        self._more.setVisible(bool(check and check.can_extend))
        self._check.setVisible(check is None)
        self.reader.evidence.setVisible(VERDICT_PANE.get() and not check)  # it would sway answers
        if check:
            self._show_spot_check(question, check)
        else:
            self._show_teaching(question, state.stats)
        self._show_pile(state.stats.views["unsure"], state.stats.updating)

    def _show_teaching(self, question: TeachQuestion, stats: Stats) -> None:
        skipped = tr("You have labelled everything except what you skipped.")
        text = skipped if question.skipped else tr("Every message has a label.")
        self._finished.say("ham", tr("Nothing left to ask"), text)
        so_far = counted(question.answered, tr("{n} answer so far"), tr("{n} answers so far"))
        why = tr("Hamlight asks about the mail that will teach it most")
        self._answered.setText(so_far if question.answered else why)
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
        self._answered.setText(progress.format(n=question.answered, total=check.size))
        self._advice.setText(tr("This mail was picked at random, so most of it will be easy."))
        self._banner.setVisible(question.id is not None)

    def _show_reader(self) -> None:
        self._stack.setCurrentWidget(self.reader)

    def _show_pile(self, unsure: int, updating: bool) -> None:
        self._most_unsure = max(self._most_unsure, unsure, 1)
        self._pile_bar.setMaximum(self._most_unsure)
        self._pile_bar.setValue(unsure)
        text = tr("{n} unsure, updating…") if updating else tr("{n} unsure")
        self._pile.setText(text.format(n=number(unsure)))

    def _make_banner(self) -> QFrame:
        banner = frame("banner")
        banner.hide()
        layout = QHBoxLayout(banner)
        layout.setContentsMargins(20, 6, 16, 6)
        layout.addWidget(self._advice, 1)
        layout.addWidget(self._check)
        layout.addWidget(self._stop)
        return banner

    def _make_header(self, answers: list[QAction]) -> QFrame:
        question = label(tr("Is this spam?"), "heading")
        question.setFont(font(1.15, bold=True))
        header = frame("header")
        layout = QHBoxLayout(header)
        layout.setContentsMargins(20, 8, 16, 8)
        layout.setSpacing(8)
        layout.addLayout(_stacked(question, self._answered, 0), 1)
        for action in answers:
            layout.addWidget(_answer_button(action))
        layout.addSpacing(24)
        layout.addLayout(_stacked(self._pile, self._pile_bar, 4))
        return header


def _stacked(top: QWidget, bottom: QWidget, spacing: int) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setSpacing(spacing)
    layout.addStretch()
    layout.addWidget(top)
    layout.addWidget(bottom)
    layout.addStretch()
    return layout


def _answer_button(action: QAction) -> QPushButton:
    key = action.shortcut().toString()
    made = button(f"{action.iconText()} ({key})", action.trigger)
    made.setIcon(action.icon())
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or after a click, Space would answer again
    made.setMinimumSize(112, 36)
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made
