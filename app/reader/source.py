"""A message's headers and its source, as they were stored."""

from __future__ import annotations

import re

from PySide6.QtGui import QFontDatabase, QTextOption
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTabWidget, QVBoxLayout, QWidget

import nbcore
from ..widgets.dialogs import close_button
from ..wording import number, tr
from .display_text import UNSAFE

SOURCE_BYTES = 300_000
_ENDLESS_LINE = re.compile(r".{2000}(?=.)")  # Qt lays a line out whole


def read_source(library: nbcore.Library, message_id: int) -> tuple[str, str]:
    return _as_text(library.read(message_id).head), _as_text(library.raw(message_id))


def _as_text(raw: bytes) -> str:
    text = raw[:SOURCE_BYTES].decode(errors="replace").replace("\r\n", "\n")
    if (rest := len(raw) - SOURCE_BYTES) > 0:
        text += "\n\n" + tr("Its last {n} bytes are not shown.").format(n=number(rest))
    return _ENDLESS_LINE.sub("\\g<0>\n", UNSAFE.sub("\ufffd", text))


class SourceDialog(QDialog):
    def __init__(self, parent: QWidget, headers: str, source: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Headers and Source"))
        tabs = QTabWidget()
        tabs.setAccessibleName(self.windowTitle())
        for name, text in ((tr("Headers"), headers), (tr("Source"), source)):
            view = QPlainTextEdit(readOnly=True)
            view.setAccessibleName(name)
            view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            view.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
            view.setPlainText(text)
            tabs.addTab(view, name)
        layout = QVBoxLayout(self)
        layout.addWidget(tabs)
        layout.addWidget(close_button(self))
        self.resize(860, 600)
