"""The strip that says, for as long as it is true, that the mail on show is only a sample."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout

from app.control.controller import Controller
from app.widgets.basic import ElidedLabel, button
from app.wording import tr


class SampleBanner(QFrame):
    def __init__(self, controller: Controller, leave: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        text = ElidedLabel()
        text.setText(
            tr("This is sample mail. Nothing that you do here is kept, or trains your own filter.")
        )
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 3, 10, 3)
        layout.addWidget(text, 1)
        layout.addWidget(button(tr("Leave Sample Mail"), leave, "link"))
        self.hide()
        controller.leaving.connect(self.hide)
        controller.opened.connect(lambda: self.setVisible(controller.is_sample))
