"""The right-hand panel: the verdict in words, the bars, and why."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from nbcore.results import Explanation, ModelName, Needs, Row
from ..theme.painting import font, icon
from ..widgets.basic import ElidedLabel, label
from ..wording import model_name, tr
from . import words
from .bars import INSET, Fold, ModelBar, PosteriorBar
from .evidence_list import EvidenceList


class EvidencePanel(QWidget):
    models_changed = Signal()  # the one that is explained, or those that are in sight

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumWidth(264)
        self.model: ModelName = "combined"
        self._icon = QLabel()
        self._headline = ElidedLabel("heading")
        self._headline.setFont(font(1.35, bold=True))
        self._reason = label(role="muted", wrap=True)
        self._reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._reason.setContentsMargins(INSET, 0, INSET, 0)
        # Room for the usual three lines, so that the bars beneath keep still.
        self._reason.setMinimumHeight(3 * self.fontMetrics().lineSpacing() + 2)
        self.spam_bar, self.ham_bar = PosteriorBar("spam"), PosteriorBar("ham")
        self._model_bars = [
            ModelBar(
                "multinomial", tr("Naive Bayes that counts each word. Click for its evidence.")
            ),
            ModelBar("bernoulli", tr("Naive Bayes on which words appear. Click for its evidence.")),
            ModelBar("logistic", tr("Learns most from close calls. Click for its evidence.")),
        ]
        self._why = _caption(tr("Why"), bold=True)
        self.list = EvidenceList()
        self._fold = Fold(tr("Other models"))
        self._others = QWidget(visible=False)
        self._fold.toggled.connect(self._unfold)
        self._lay_out()
        for bar in self._model_bars:
            bar.clicked.connect(partial(self._choose, bar))

    @property
    def shows_every_model(self) -> bool:
        return self._fold.isChecked()

    def show_verdict(self, row: Row, needs: Needs, reason: str) -> None:
        self._icon.setPixmap(icon(row.verdict).pixmap(24))
        self._headline.setText(words.headline(row))
        self._reason.setText(words.reason(row, needs, reason))
        for bar in (self.spam_bar, self.ham_bar):
            bar.setVisible(row.held != "impersonation")  # with one class they stand at 50%

    def show_thresholds(self, ham: float, spam: float) -> None:
        """The chances of spam at which the verdicts begin."""
        self.spam_bar.show_threshold(spam)
        self.ham_bar.show_threshold(1 - ham)

    def show_chances(self, chances: dict[ModelName, float], *, gliding: bool) -> None:
        self.spam_bar.show_share(chances["combined"], gliding)
        self.ham_bar.show_share(1 - chances["combined"], gliding)
        for bar in self._model_bars:
            if bar.model in chances:
                bar.show_share(chances[bar.model], gliding and self._others.isVisible())
        self._others.setVisible(self.shows_every_model and len(chances) > 1)

    def show_explanation(self, explanation: Explanation) -> None:
        other = tr("Why, for {model}").format(model=model_name(explanation.model))
        self._why.setText(tr("Why") if explanation.model == "combined" else other)
        self.list.show_explanation(explanation)

    def _choose(self, chosen: ModelBar, checked: bool = False) -> None:
        """Choosing a model again goes back to the one that gives the verdict."""
        self.model = chosen.model if chosen.isChecked() else "combined"
        for bar in self._model_bars:
            bar.setChecked(bar.model == self.model)
        self.models_changed.emit()

    def _unfold(self, is_open: bool) -> None:
        if is_open:
            self.models_changed.emit()  # their bars appear with their chances
            return
        self._others.hide()
        for bar in self._model_bars:
            if bar.isChecked():
                bar.click()

    def _lay_out(self) -> None:
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 14, 8, 6)
        layout.setSpacing(0)
        layout.addLayout(_line(self._icon, self._headline, stretched=1))
        layout.addSpacing(4)
        layout.addWidget(self._reason)
        layout.addSpacing(6)
        layout.addWidget(self.spam_bar)
        layout.addWidget(self.ham_bar)
        layout.addSpacing(12)
        layout.addLayout(_line(self._why, _caption(tr("− ham  |  spam +")), stretched=0))
        layout.addWidget(self.list, 1)
        layout.addWidget(self._fold)
        layout.addWidget(self._others)
        about = _caption(
            tr(
                "These chances of spam can disagree with the verdict. The first two read only "
                "words, and count each as a separate proof. The third is only a part of the filter."
            )
        )
        about.setWordWrap(True)
        about.setContentsMargins(INSET, 0, INSET, 4)
        others = QVBoxLayout(self._others)
        others.setContentsMargins(0, 0, 0, 0)
        others.setSpacing(0)
        for part in (about, *self._model_bars):
            others.addWidget(part)


def _caption(text: str, *, bold: bool = False) -> QLabel:
    made = label(text, "muted")
    made.setFont(font(0.9, bold=bold))
    return made


def _line(first: QWidget, second: QWidget, stretched: int) -> QHBoxLayout:
    line = QHBoxLayout()
    line.setContentsMargins(INSET, 0, INSET, 2)
    line.setSpacing(8)
    line.addWidget(first)
    line.addWidget(second)
    line.setStretch(stretched, 1)
    return line
