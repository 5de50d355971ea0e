"""Uses widgets as a person does: by the text that they show."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

PATIENCE_SECONDS = 60


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        assert time.monotonic() < deadline, "what the test waited for never happened"
        time.sleep(0.002)  # unlike QTest.qWait, this lets the library's thread run


def settle(session):
    """Wait until every job has run and its result has been shown."""
    wait_until(lambda: session.idle)


def shown_text(widget):
    """The text of every visible label and button, a line each."""
    parts = widget.findChildren(QLabel) + widget.findChildren(QAbstractButton)
    return "\n".join(part.text() for part in parts if part.isVisibleTo(widget) and part.text())


def find_button(widget, text):
    buttons = [part for part in widget.findChildren(QAbstractButton) if part.isVisibleTo(widget)]
    matches = [part for part in buttons if part.text().replace("&", "") == text]
    assert matches, f"no button {text!r} among {[part.text() for part in buttons]}"
    return matches[0]


def click(widget, text):
    button = find_button(widget, text)
    near_left = QPoint(10, button.height() // 2)  # a check box may be wider than its text
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=near_left)


def dialog(widget):
    """The dialog that is open over a widget, once it appears."""

    def visible():
        return [part for part in widget.findChildren(QDialog) if part.isVisible()]

    wait_until(visible)
    return visible()[-1]
