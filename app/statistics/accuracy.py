"""The filter's record: a card for each chart and table."""

from typing import get_args

from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QVBoxLayout, QWidget

from nbcore.results import ModelName, Thresholds
from ..widgets.basic import frame, label
from ..wording import messages, model_name, number, tr
from .calibration import Calibration
from .confusion import ConfusionTable
from .errors import ErrorsOverTime
from .figures import Figures
from .histogram import Histogram


class AccuracyPanel(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self.setAccessibleName(tr("The filter’s record"))
        self.setWidgetResizable(True)
        self._basis = label(role="muted", wrap=True)
        self._outcome = label(wrap=True)
        self._verdicts = ConfusionTable(scale=1.4)
        self._histogram = Histogram()
        self._errors = ErrorsOverTime()
        self._calibration = Calibration()
        self._models = {model: ConfusionTable() for model in get_args(ModelName)}

        content = QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(20, 0, 20, 16)
        layout.setSpacing(10)
        layout.addWidget(self._basis)
        layout.addLayout(_two_abreast(self._main_cards()), 1)
        layout.addSpacing(6)
        layout.addWidget(label(tr("The four models, at even odds"), "heading"))
        forced = tr(
            "Here any chance above 50% counts as spam, and any below as ham. Only a tie is unsure."
        )
        layout.addWidget(label(forced, "muted", wrap=True))
        cards = [_card(model_name(model), "", table) for model, table in self._models.items()]
        layout.addLayout(_two_abreast(cards))
        self.setWidget(content)

    def show_figures(self, figures: Figures, thresholds: Thresholds) -> None:
        self._basis.setText(
            tr(
                "Based on {messages} that the filter scored before it knew your label. Teach "
                "asks about the hardest mail, so this is no measure of how it does on the rest."
            ).format(messages=messages(figures.count))
        )
        self._outcome.setText(
            tr("Wanted mail called spam: {lost}. Spam let through: {missed}.").format(
                lost=number(figures.verdicts["ham", "spam"]),
                missed=number(figures.verdicts["spam", "ham"]),
            )
        )
        self._verdicts.show_confusion(figures.verdicts)
        self._histogram.show_figures(figures, thresholds)
        self._errors.show_figures(figures)
        self._calibration.show_figures(figures)
        for model, table in self._models.items():
            table.show_confusion(figures.at_even_odds[model])

    def _main_cards(self) -> list[QFrame]:
        return [
            _card(
                tr("Verdicts"),
                tr("What the filter had said, against what you then said."),
                self._verdicts,
                self._outcome,
            ),
            _card(
                tr("Scores"),
                tr("The dashed lines are today’s thresholds for ham and spam."),
                self._histogram,
            ),
            _card(
                tr("Errors over time"),
                tr("Wrong verdicts in orange, with unsure ones in grey above them."),
                self._errors,
            ),
            _card(
                tr("Are the percentages honest?"),
                tr("Height is the share that was spam. Honest dots lie near the line."),
                self._calibration,
            ),
        ]


def _card(
    title: str, explanation: str, content: QWidget, footnote: QWidget | None = None
) -> QFrame:
    content.setAccessibleName(title)
    card = frame("card")
    layout = QVBoxLayout(card)
    layout.setContentsMargins(16, 12, 16, 12)
    layout.setSpacing(4)
    layout.addWidget(label(title, "heading"))
    if explanation:
        layout.addWidget(label(explanation, "muted", wrap=True))
    layout.addWidget(content, 1)
    if footnote:
        layout.addWidget(footnote)
    return card


def _two_abreast(cards: list[QFrame]) -> QGridLayout:
    grid = QGridLayout()
    for index, card in enumerate(cards):
        grid.addWidget(card, *divmod(index, 2))
        grid.setColumnStretch(index % 2, 1)
    return grid
