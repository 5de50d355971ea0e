"""The buttons that choose mail: the programs found on this computer, files, or a folder."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMenu, QWidget

from nbcore.sources import MailProgram
from ..widgets.basic import button, label, plain_tip
from ..widgets.dialogs import present
from ..wording import tr

MOST_BUTTONS = 3  # further programs go in a menu


class SourceButtons(QWidget):
    chosen = Signal(object)  # list[Path]

    def __init__(self) -> None:
        super().__init__()
        self._programs = QHBoxLayout()
        files, folder = QFileDialog.FileMode.ExistingFiles, QFileDialog.FileMode.Directory
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(button(tr("Choose &Files…"), partial(self._browse, files)))
        layout.addWidget(button(tr("Choose F&older…"), partial(self._browse, folder)))
        layout.addStretch()
        layout.addLayout(self._programs)

    def offer(self, programs: list[MailProgram]) -> None:
        """Add a button for each program."""
        uses = Counter(program.name for program in programs)
        if programs:
            self._programs.addWidget(label(tr("On this computer:"), "muted"))
        if len(programs) <= MOST_BUTTONS and len(uses) == len(programs):
            for name, path in programs:
                offer = button(name, partial(self.chosen.emit, [path]))
                offer.setToolTip(plain_tip(str(path)))
                self._programs.addWidget(offer)
            return
        offer = button(", ".join(list(uses)[:MOST_BUTTONS]), lambda: None)
        offer.setMenu(menu := QMenu(offer))
        for name, path in programs:
            text = f"{name}: {path.name}".replace("&", "&&")
            menu.addAction(text, partial(self.chosen.emit, [path]))
        self._programs.addWidget(offer)

    def _browse(self, mode: QFileDialog.FileMode) -> None:
        chooser = QFileDialog(self, tr("Choose Mail to Import"), str(Path.home()))
        chooser.setFileMode(mode)
        chooser.setOption(QFileDialog.Option.ReadOnly)
        chooser.filesSelected.connect(lambda names: self.chosen.emit(list(map(Path, names))))
        present(chooser)
