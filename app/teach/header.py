"""The strip above Teach's question: the answers, and the unsure pile shrinking."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QPushButton, QVBoxLayout, QWidget

from ..theme.painting import font
from ..widgets.basic import ElidedLabel, button, label
from ..wording import number, tr


class TeachHeader(QFrame):
    def __init__(self, answers: list[QAction]) -> None:
        super().__init__()
        self.setProperty("role", "header")
        self.most_unsure = 0
        question = label(tr("Is this spam?"), "heading")
        question.setFont(font(1.15, bold=True))
        self.progress = ElidedLabel("muted")
        self._pile = label(role="muted")
        self._pile_bar = QProgressBar(textVisible=False)
        self._pile_bar.setAccessibleName(tr("Unsure messages left"))
        self._pile_bar.setFixedWidth(180)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(20, 8, 16, 8)
        layout.setSpacing(8)
        layout.addLayout(_stacked(question, self.progress, 0), 1)
        for action in answers:
            layout.addWidget(_answer_button(action))
        layout.addSpacing(24)
        layout.addLayout(_stacked(self._pile, self._pile_bar, 4))

    def show_pile(self, unsure: int, updating: bool) -> None:
        self.most_unsure = max(self.most_unsure, unsure, 1)
        self._pile_bar.setMaximum(self.most_unsure)
        self._pile_bar.setValue(unsure)
        text = tr("{n} unsure, updating…") if updating else tr("{n} unsure")
        self._pile.setText(text.format(n=number(unsure)))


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
