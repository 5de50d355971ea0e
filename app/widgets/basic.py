"""Labels, buttons and frames in the theme's styles. Labels never read their text as markup."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy

from ..theme.painting import font, write_elided

TextRole = Literal["body", "muted", "error", "heading", "title"]


def label(text: str = "", role: TextRole = "body", *, wrap: bool = False) -> QLabel:
    return _styled(QLabel(text, wordWrap=wrap), role)


def button(
    text: str, pressed: Callable[[], object], role: Literal["", "primary", "link"] = ""
) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: pressed())
    return made


def frame(
    role: Literal["card", "paper", "masthead", "header", "footer", "banner", "warning"],
) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    return made


def plain_tip(text: str) -> str:
    """Tooltips guess at markup, so text from mail has to be escaped for them."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


class ElidedLabel(QLabel):
    """One line that shortens itself to fit, with the whole text as its tooltip."""

    def __init__(self, role: TextRole = "body") -> None:
        super().__init__()
        _styled(self, role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            write_elided(painter, self.rect(), self.text())


def _styled(made: QLabel, role: TextRole) -> QLabel:
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    if role in ("heading", "title"):
        made.setFont(font(1.5 if role == "title" else 1.05, bold=True))
    return made
