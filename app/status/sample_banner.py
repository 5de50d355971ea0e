"""The strip that says, for as long as it is true, that the mail on show is only a sample."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout

from ..core.session import LibrarySession
from ..widgets.basic import ElidedLabel, button
from ..wording import tr


class SampleBanner(QFrame):
    def __init__(self, session: LibrarySession, leave: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        text = ElidedLabel()
        text.setText(
            tr(
                "This is sample mail, and nothing here is kept. "
                "Press S on spam and H on mail that you would want, and watch it learn."
            )
        )
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 3, 10, 3)
        layout.addWidget(text, 1)
        layout.addWidget(button(tr("Leave Sample Mail"), leave, "link"))
        self.hide()
        session.leaving.connect(self.hide)
        session.opened.connect(lambda: self.setVisible(session.is_sample))
