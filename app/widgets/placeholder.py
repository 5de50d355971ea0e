"""What a pane shows when it has nothing else: an icon, a heading and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QVBoxLayout

from ..theme.painting import font, icon
from .basic import label

ICON_SIZE = 44


class Placeholder(QFrame):
    """Add any buttons to the `buttons` layout."""

    def __init__(self, icon_name: str = "mail", heading: str = "", text: str = "") -> None:
        super().__init__()
        self.setProperty("role", "paper")
        self._icon = QLabel()
        self._heading = label(role="heading", wrap=True)
        self._heading.setFont(font(1.2, bold=True))
        self._text = label(role="muted", wrap=True)
        self._text.setMaximumWidth(self.fontMetrics().averageCharWidth() * 62)
        for part in (self._icon, self._heading, self._text):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons = QHBoxLayout()
        self.buttons.setAlignment(Qt.AlignmentFlag.AlignCenter)
        narrowed = QHBoxLayout()
        narrowed.addWidget(self._text)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 24, 24, 24)
        layout.setSpacing(8)
        layout.addStretch(4)
        layout.addWidget(self._icon)
        layout.addWidget(self._heading)
        layout.addLayout(narrowed)
        layout.addSpacing(8)
        layout.addLayout(self.buttons)
        layout.addStretch(5)
        self.say(icon_name, heading, text)

    def say(self, icon_name: str, heading: str, text: str) -> None:
        self._icon.setPixmap(icon(icon_name).pixmap(ICON_SIZE))
        self._heading.setText(heading)
        self.explain(text)

    def explain(self, text: str) -> None:
        self._text.setText(text)
