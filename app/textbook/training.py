"""The training lines, one editor for each class."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPlainTextEdit, QVBoxLayout, QWidget

from nbcore.results import Label
from nbcore.textbook.calculation import count
from nbcore.textbook.examples import Example
from ..widgets.basic import label
from ..wording import counted, messages, tr


class TrainingEditor(QWidget):
    changed = Signal()  # `counts` is already current

    def __init__(self) -> None:
        super().__init__()
        self.counts = count([])
        self._editors: dict[Label, QPlainTextEdit] = {}
        self._totals: dict[Label, QLabel] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._add_editor("spam", tr("Spam lines"))
        self._add_editor("ham", tr("Ham lines"))

    def show_examples(self, examples: Iterable[Example]) -> None:
        lines: dict[Label, list[str]] = {kind: [] for kind in self._editors}
        for text, kind in examples:
            lines[kind].append(" ".join(text.split()))
        for kind, editor in self._editors.items():
            with QSignalBlocker(editor):
                editor.setPlainText("\n".join(lines[kind]))
        self._recount()

    def _add_editor(self, kind: Label, title: str) -> None:
        editor = self._editors[kind] = QPlainTextEdit()
        editor.setAccessibleName(title)
        editor.setPlaceholderText(tr("One message on each line"))
        editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        editor.setTabChangesFocus(True)
        editor.textChanged.connect(self._recount)
        self._totals[kind] = label(role="muted")
        above = QHBoxLayout()
        above.addWidget(label(title, "heading"), 1)
        above.addWidget(self._totals[kind])
        self._layout.addLayout(above)
        self._layout.addWidget(editor)
        self._layout.addSpacing(6)

    def _recount(self) -> None:
        self.counts = count(
            Example(line, kind)
            for kind, editor in self._editors.items()
            for line in editor.toPlainText().splitlines()
            if line.strip()
        )
        for kind, counts in self.counts.items():
            words = counted(counts.words, tr("{n} word"), tr("{n} words"))
            self._totals[kind].setText(f"{messages(counts.messages)}, {words}")
        self.changed.emit()
