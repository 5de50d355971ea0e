"""Questions and messages. None blocks, so background results keep arriving while one is open."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from ..wording import tr
from .basic import label


class MessageDialog(QDialog):
    """A heading, an explanation and a row of buttons."""

    def __init__(self, parent: QWidget, heading: str, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Hamlight")
        self.setAccessibleName(heading)
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        explanation = label(text, wrap=True)
        explanation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        explanation.setMinimumWidth(self.fontMetrics().averageCharWidth() * 58)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 18)
        layout.setSpacing(10)
        layout.addWidget(label(heading, "heading", wrap=True))
        layout.addWidget(explanation, 1)
        self.details = QVBoxLayout()
        layout.addLayout(self.details)
        layout.addSpacing(8)
        layout.addWidget(self.buttons)


def close_button(dialog: QDialog) -> QDialogButtonBox:
    """The only button of a dialog whose changes need no confirming."""
    buttons = QDialogButtonBox()
    buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
    buttons.rejected.connect(dialog.reject)
    return buttons


def frontmost(window: QWidget) -> QWidget:
    """The parent for a dialog that the user did not ask for, so that no other can cover it."""
    return QApplication.activeModalWidget() or window


def present(dialog: QDialog) -> None:
    """Show a dialog over its window, and delete it once it closes."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def tell(parent: QWidget, heading: str, text: str) -> None:
    dialog = MessageDialog(parent, heading, text)
    dialog.buttons.addButton(tr("OK"), QDialogButtonBox.ButtonRole.AcceptRole)
    present(dialog)


def ask(
    parent: QWidget, question: str, text: str, verb: str, confirmed: Callable[[], object]
) -> None:
    """Ask before doing something. Return and Escape both choose the safe answer, Cancel."""
    dialog = MessageDialog(parent, question, text)
    dialog.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
    cancel = dialog.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
    cancel.setDefault(True)
    cancel.setFocus()
    dialog.accepted.connect(confirmed)
    present(dialog)
