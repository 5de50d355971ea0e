"""The line above a message in Check These Labels: why its label is doubted, and the answer."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout

from nbcore.results import Row
from ..core.session import LibrarySession
from ..widgets.basic import button, label
from ..wording import percent, tr


class DoubtBanner(QFrame):
    confirmed = Signal()

    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._session = session
        self._id: int | None = None
        self._text = label(wrap=True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(20, 8, 16, 8)
        layout.addWidget(self._text, 1)
        self._confirm = button(tr("Label Is Right (C)"), self.confirmed.emit)
        layout.addWidget(self._confirm)
        session.changed.connect(lambda: self.ask_about(self._id))
        self.hide()

    def ask_about(self, id_: int | None) -> None:
        self._id = id_
        if id_ is None:
            self.hide()
            return
        self._session.read(
            lambda library: (library.rows_without_labels([id_]), id_ in library.ids("doubtful")),
            partial(self._show, id_),
            owner=self,
            key="doubt",
        )

    def _show(self, id_: int, found: tuple[list[Row], bool]) -> None:
        rows, is_doubted = found
        if id_ != self._id or not rows:
            return
        text = tr("This label is no longer in doubt.")
        if is_doubted and rows[0].label == "spam":
            text = tr(
                "You may want this. Without its spam label, its chance of being spam is {chance}."
            )
        elif is_doubted:
            text = tr(
                "This may be spam. Without its ham label, its chance of being spam is {chance}."
            )
        if is_doubted:
            text += " " + tr("The figures below include the label.")
        self._text.setText(text.format(chance=percent(rows[0].p_spam)))
        self._confirm.setEnabled(is_doubted)
        self.show()
