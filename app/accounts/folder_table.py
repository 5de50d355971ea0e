"""An account's folders, with a tick for those that are read and one for those that are ham."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem

from nbcore.account_values import FolderChoice
from nbcore.imap.folders import RemoteFolder
from ..widgets.table import ValueTable
from ..wording import tr

READ, HAM = 1, 2  # columns
_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class FolderTable(ValueTable):
    def __init__(self) -> None:
        super().__init__(tr("Folders"), [tr("Folder"), tr("Read"), tr("All ham")], (0,), "")
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)  # so arrows reach each tick
        self.setAllColumnsShowFocus(False)
        self.itemChanged.connect(self._keep_ham_read)

    def offer(self, folders: Sequence[RemoteFolder], chosen: Mapping[str, FolderChoice]) -> None:
        self.fill((folder.name, [folder.name]) for folder in folders)
        for folder, item in zip(folders, self._items, strict=True):
            choice = chosen.get(folder.name, "read")
            if folder.role in ("inbox", "junk"):
                item.setText(READ, tr("Always"))
            else:
                item.setCheckState(READ, _CLEAR if choice == "skip" else _TICKED)
            if folder.role == "other":
                item.setCheckState(HAM, _TICKED if choice == "ham" else _CLEAR)

    def choices(self) -> dict[str, FolderChoice]:
        return {name: _choice(item) for name, item in zip(self._values, self._items, strict=True)}

    def _keep_ham_read(self, item: QTreeWidgetItem, column: int) -> None:
        if item.checkState(HAM) == _TICKED and item.checkState(READ) == _CLEAR:
            item.setCheckState(*((READ, _TICKED) if column == HAM else (HAM, _CLEAR)))


def _choice(item: QTreeWidgetItem) -> FolderChoice:
    if item.checkState(HAM) == _TICKED:
        return "ham"
    return "read" if item.text(READ) or item.checkState(READ) == _TICKED else "skip"
