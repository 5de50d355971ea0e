"""Hamlight's version, and the licences of the software inside it."""

import platform
from importlib import metadata

from PySide6.QtCore import qVersion
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from .. import resources
from ..widgets.basic import label
from ..widgets.dialogs import close_button
from ..wording import tr
from .licences import licence_text

ICON_SIZE = 80


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("About Hamlight"))
        picture = QLabel()
        picture.setPixmap(QIcon(str(resources.path("icons/hamlight.svg"))).pixmap(ICON_SIZE))
        versions = tr("Version {hamlight}, with Qt {qt} and Python {python}").format(
            hamlight=metadata.version("hamlight"), qt=qVersion(), python=platform.python_version()
        )
        summary = tr(
            "A spam filter that learns from your clicks and shows which words counted. "
            "What it learns stays on this computer."
        )
        words = QVBoxLayout()
        words.setSpacing(4)
        words.addWidget(label("Hamlight", "title"))
        words.addWidget(label(versions, "muted"))
        words.addWidget(label(summary, wrap=True))
        top = QHBoxLayout()
        top.setSpacing(16)
        top.addWidget(picture)
        top.addLayout(words, 1)

        licences = QPlainTextEdit(licence_text(), readOnly=True)
        licences.setAccessibleName(tr("Third-party licences"))
        licences.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 18)
        layout.setSpacing(10)
        layout.addLayout(top)
        layout.addWidget(label(licences.accessibleName(), "heading"))
        layout.addWidget(licences, 1)
        layout.addWidget(close_button(self))
        self.resize(licences.fontMetrics().horizontalAdvance("m" * 102) + 80, 520)
