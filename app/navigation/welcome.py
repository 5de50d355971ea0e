"""What an empty library shows: how to start."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QVBoxLayout

from .. import resources
from ..theme.painting import font, icon
from ..widgets.basic import button, frame, label
from ..wording import tr

CENTRE = Qt.AlignmentFlag.AlignCenter


class Welcome(QFrame):
    def __init__(
        self,
        connect: Callable[[], object],
        add_to_thunderbird: Callable[[], object],
        import_mail: Callable[[], object],
        try_sample: Callable[[], object],
    ) -> None:
        super().__init__()
        self.setProperty("role", "paper")
        logo = QLabel(pixmap=QIcon(str(resources.path("icons/hamlight.svg"))).pixmap(72))
        title = label(tr("Welcome to Hamlight"), "title")
        title.setFont(font(1.9, bold=True))
        promise = tr("A spam filter that learns from you. Your mail stays on this computer.")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 16, 24, 16)
        layout.setSpacing(6)
        layout.addStretch(3)
        for part in (logo, title, label(promise, "muted")):
            layout.addWidget(part, alignment=CENTRE)
        layout.addSpacing(22)
        layout.addLayout(_steps())
        layout.addSpacing(22)
        buttons = QHBoxLayout()
        buttons.setAlignment(CENTRE)
        buttons.setSpacing(10)
        buttons.addWidget(button(tr("Connect an Account…"), connect, "primary"))
        buttons.addWidget(button(tr("Add to Thunderbird…"), add_to_thunderbird))
        buttons.addWidget(button(tr("Import Mail…"), import_mail))
        buttons.addWidget(button(tr("Try Sample Mail"), try_sample))
        layout.addLayout(buttons)
        layout.addSpacing(4)
        hint = tr("You can also drop mail files or folders on this window.")
        layout.addWidget(label(hint, "muted"), alignment=CENTRE)
        layout.addStretch(4)


def _steps() -> QHBoxLayout:
    steps = QHBoxLayout()
    steps.setSpacing(12)
    steps.addStretch()
    for icon_name, heading, text in (
        (
            "import",
            tr("1. Add mail"),
            tr("Connect your account, or import from Thunderbird, Apple Mail or Outlook."),
        ),
        (
            "teach",
            tr("2. Teach"),
            tr("Press S for spam, or H for ham: mail that you want. It learns from each answer."),
        ),
        (
            "statistics",
            tr("3. See why"),
            tr("Every verdict shows the words that counted, and how much each one weighed."),
        ),
    ):
        card = frame("card")
        card.setMaximumWidth(230)
        inside = QVBoxLayout(card)
        inside.setContentsMargins(16, 14, 16, 14)
        inside.addWidget(QLabel(pixmap=icon(icon_name).pixmap(24)))
        inside.addWidget(label(heading, "heading"))
        inside.addWidget(label(text, "muted", wrap=True))
        inside.addStretch()
        steps.addWidget(card, 10)
    steps.addStretch()
    return steps
