"""Lays out the Textbook page, and works the calculation again after every edit."""

from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from nbcore.errors import HamlightError
from nbcore.textbook.calculation import calculate
from nbcore.textbook.examples import WORKED_EXAMPLES, WORKED_QUERY
from nbcore.textbook.spreadsheet import read_examples
from ..widgets.basic import ElidedLabel, button, label
from ..widgets.dialogs import present, tell
from ..wording import model_name, tr
from .answer import Answer
from .tables import CountTable, StepTable
from .training import TrainingEditor


class TextbookPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._training = TrainingEditor()
        self._query = QLineEdit()
        self._query.setAccessibleName(tr("Message to classify"))
        self._model = QComboBox()
        self._model.setAccessibleName(tr("Model"))
        self._model.addItem(tr("Worked example"), "worked")
        for model in ("multinomial", "bernoulli"):
            self._model.addItem(model_name(model), model)
        self._smoothing = QCheckBox(tr("Smoothing"))
        self._definition = label(role="muted", wrap=True)
        self._answer = Answer()
        self._steps = StepTable()
        self._counts = CountTable()
        self._ignored = ElidedLabel("muted")

        layout = QHBoxLayout(self)
        layout.setContentsMargins(20, 16, 20, 16)
        layout.setSpacing(24)
        layout.addLayout(self._lay_out_training(), 3)
        layout.addLayout(self._lay_out_working(), 7)
        self._training.changed.connect(self._calculate)
        self._query.textChanged.connect(self._calculate)
        self._model.currentIndexChanged.connect(self._calculate)
        self._smoothing.toggled.connect(self._calculate)
        self._reset()

    def _lay_out_training(self) -> QVBoxLayout:
        introduction = tr(
            "Naive Bayes, small enough to check by hand. Edit anything and watch the arithmetic "
            "follow. Your own filter is not affected."
        )
        buttons = QHBoxLayout()
        buttons.setSpacing(8)
        buttons.addWidget(button(tr("Open CSV…"), self._choose_file))
        buttons.addWidget(button(tr("Reset"), self._reset))
        buttons.addStretch()
        column = QVBoxLayout()
        column.setSpacing(8)
        column.addWidget(label(tr("Textbook"), "title"))
        column.addWidget(label(introduction, "muted", wrap=True))
        column.addSpacing(4)
        column.addWidget(self._training, 1)
        column.addLayout(buttons)
        return column

    def _lay_out_working(self) -> QVBoxLayout:
        choices = QHBoxLayout()
        choices.setSpacing(12)
        choices.addWidget(self._query, 1)
        choices.addWidget(self._model)
        choices.addWidget(self._smoothing)
        tabs = QTabWidget()
        tabs.setAccessibleName(tr("Tables"))
        for table in (self._steps, self._counts):
            tabs.addTab(table, table.accessibleName())
        column = QVBoxLayout()
        column.setSpacing(8)
        column.addSpacing(6)
        column.addWidget(label(self._query.accessibleName(), "heading"))
        column.addLayout(choices)
        column.addWidget(self._definition)
        column.addWidget(self._answer)
        column.addWidget(tabs, 1)
        column.addWidget(self._ignored)
        return column

    def _reset(self) -> None:
        self._training.show_examples(WORKED_EXAMPLES)
        self._query.setText(WORKED_QUERY)
        self._model.setCurrentIndex(0)
        self._smoothing.setChecked(True)

    def _choose_file(self) -> None:
        kinds = tr("Rows of text and label (*.csv *.tsv *.txt);;All files (*)")
        chooser = QFileDialog(self, tr("Open Training Lines"), filter=kinds)
        chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
        chooser.fileSelected.connect(self._open_file)
        present(chooser)

    def _open_file(self, name: str) -> None:
        try:
            self._training.show_examples(read_examples(Path(name)))
        except HamlightError as error:
            tell(self, tr("That file could not be used"), str(error))

    def _calculate(self) -> None:
        calculation = calculate(
            self._training.counts,
            self._query.text(),
            self._model.currentData(),
            self._smoothing.isChecked(),
        )
        for view in (self._answer, self._steps, self._counts):
            view.show_calculation(calculation)
        self._definition.setText(self._define())
        ignored = tr("Left out, because no training line holds them: {words}")
        self._ignored.setText(ignored.format(words=", ".join(calculation.ignored)))
        self._ignored.setVisible(bool(calculation.ignored))

    def _define(self) -> str:
        definition, smoothed = {
            "worked": (
                tr(
                    "The prior is the class’s share of all words. Each word of the message "
                    "multiplies it by that word’s share of the class’s words."
                ),
                tr("Smoothing adds 1 above the line, and the number of all words below."),
            ),
            "multinomial": (
                tr(
                    "The prior is the class’s share of the lines. Each known word multiplies it "
                    "by that word’s share of the class’s words."
                ),
                tr("Smoothing adds 1 above the line, and the number of distinct words below."),
            ),
            "bernoulli": (
                tr(
                    "The prior is the class’s share of the lines. Every known word multiplies it "
                    "by the share of the class’s lines that, like the message, have it or lack it."
                ),
                tr("Smoothing adds 1 above the line and 2 below."),
            ),
        }[self._model.currentData()]
        unsmoothed = tr("These are maximum-likelihood estimates: what was never seen gets 0.")
        return f"{definition} {smoothed if self._smoothing.isChecked() else unsmoothed}"
