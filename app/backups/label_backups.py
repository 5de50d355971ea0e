"""Asks which automatic copy of the labels to put back."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QWidget

from nbcore.recovery import LabelBackup
from ..widgets.dialogs import MessageDialog
from ..wording import counted, long_date, tr


class LabelBackupsDialog(MessageDialog):
    def __init__(
        self, parent: QWidget, copies: list[LabelBackup], chosen: Callable[[Path], object]
    ) -> None:
        text = tr(
            "Hamlight keeps copies of your labels and settings by itself. Putting one back "
            "labels the same messages again, even if they were imported afresh. You can undo it."
        )
        super().__init__(parent, tr("Put labels back?"), text)
        choice = QComboBox()
        choice.setAccessibleName(tr("Copy to put back"))
        for copy in copies:
            labels = counted(copy.labels, tr("{n} label"), tr("{n} labels"))
            choice.addItem(f"{long_date(int(copy.made.timestamp()))}: {labels}")
        self.details.addWidget(choice)
        self.buttons.addButton(tr("Put Back"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self.accepted.connect(lambda: chosen(copies[choice.currentIndex()].path))
