"""The search field in the toolbar."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from ..theme.painting import icon
from ..wording import tr

TYPING_MILLISECONDS = 150


class SearchField(QLineEdit):
    searched = Signal(str)
    finished = Signal()  # the keyboard should go back to the mail

    def __init__(self) -> None:
        super().__init__(placeholderText=tr("Search mail"), clearButtonEnabled=True)
        self.setAccessibleName(tr("Search mail"))
        self.setToolTip(
            tr(
                'parcel -hold, parcel OR hold, "on hold"\n'
                "from: to: subject: list: in:junk\n"
                "is:spam is:unlabelled has:attachment has:warning\n"
                "after:2026-03-01 before:2026-03-03"
            )
        )
        self.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.setFixedWidth(280)
        self._pause = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._search)
        self.textEdited.connect(lambda: self._pause.start())
        QShortcut(QKeySequence("Esc"), self).activated.connect(self._leave)

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def search_for(self, text: str) -> None:
        self.setText(text)
        self._search()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self._search()
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def _leave(self) -> None:
        if self.text() or self.hasFocus():
            self.search_for("")
            self.finished.emit()

    def _search(self) -> None:
        self._pause.stop()
        self.searched.emit(self.text())
