"""The preview's table: each folder, how much it holds, and what its mail will be labelled."""

from dataclasses import dataclass
from typing import Any, Literal

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from nbcore.results import ImportLabel, Label
from nbcore.sources import Role
from ..theme.painting import Index
from ..widgets.basic import plain_tip
from ..wording import counted, number, tr
from .scan import FolderPreview

Choice = ImportLabel | Literal["skip"]
Data = Qt.ItemDataRole

FOLDER, COUNT, OUTCOME, ALL_SPAM, ALL_HAM = range(5)
_LABEL_COLUMNS: dict[int, Label] = {ALL_SPAM: "spam", ALL_HAM: "ham"}
_TOP = QModelIndex()


@dataclass(slots=True)
class _FolderRow:
    preview: FolderPreview
    role: Role
    label: Label | None  # for the whole folder
    included: bool = True

    @property
    def trains(self) -> bool:
        return self.role not in ("sent", "drafts")


class FolderModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._lines: list[_FolderRow] = []
        self._use_marks = True

    def add(self, previews: list[FolderPreview]) -> None:
        shown = {folder.key for line in self._lines for folder in line.preview.folders}
        self.beginResetModel()
        for preview in previews:
            if any(folder.key not in shown for folder in preview.folders):
                role = preview.folders[0].role
                self._lines.append(_FolderRow(preview, role, "spam" if role == "junk" else None))
        self.endResetModel()

    def use_marks(self, use: bool) -> None:
        self._use_marks = use
        self.refresh(OUTCOME, OUTCOME)

    def include_all(self, included: bool) -> None:
        for line in self._lines:
            line.included = included
        self.refresh(FOLDER, ALL_HAM)

    def refresh(self, first_column: int, last_column: int) -> None:
        if self._lines:
            last = self.index(len(self._lines) - 1, last_column)
            self.dataChanged.emit(self.index(0, first_column), last)

    def included(self) -> list[FolderPreview]:
        return [line.preview for line in self._lines if line.included]

    def choices(self) -> dict[str, Choice]:
        """What `Library.import_mail` is to do with each folder."""
        return {
            folder.key: self._choice(line)
            for line in self._lines
            for folder in line.preview.folders
        }

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self._lines)

    def columnCount(self, parent: Index = _TOP) -> int:
        return ALL_HAM + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Data.DisplayRole:
            titles = (tr("Folder"), tr("Messages"), tr("Label"), tr("All spam"), tr("All ham"))
            return titles[section]
        return _alignment(section) if role == Data.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        line, flags = self._lines[index.row()], Qt.ItemFlag.ItemIsSelectable
        if line.included or index.column() == FOLDER:
            flags |= Qt.ItemFlag.ItemIsEnabled
        if _ticked(line, index.column()) is not None:
            flags |= Qt.ItemFlag.ItemIsUserCheckable
        return flags

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        line, column = self._lines[index.row()], index.column()
        if role == Data.CheckStateRole and (ticked := _ticked(line, column)) is not None:
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == Data.TextAlignmentRole:
            return _alignment(column)
        if role == Data.ToolTipRole and column == FOLDER:
            return plain_tip(line.preview.folders[0].key)
        if role == Data.AccessibleTextRole and column in _LABEL_COLUMNS:
            return f"{self.headerData(column, Qt.Orientation.Horizontal)}: {_name(line.preview)}"
        if role == Data.DisplayRole and column not in _LABEL_COLUMNS:
            count = number(line.preview.count) + ("" if line.preview.counted else "…")
            return (_name(line.preview), count, self._outcome(line))[column]
        return None

    def setData(self, index: Index, value: Any, role: int = Data.EditRole) -> bool:
        line, ticked = self._lines[index.row()], Qt.CheckState(value) == Qt.CheckState.Checked
        if index.column() == FOLDER:
            line.included = ticked
        else:
            line.label = _LABEL_COLUMNS[index.column()] if ticked else None
        self.refresh(FOLDER, ALL_HAM)
        return True

    def _choice(self, line: _FolderRow) -> Choice:
        if not line.included:
            return "skip"
        if line.role == "junk":  # "auto" spares what the user starred or answered there
            return "auto" if line.label == "spam" and self._use_marks else line.label or "none"
        return line.label or ("auto" if self._use_marks else "none")

    def _outcome(self, line: _FolderRow) -> str:
        choice = self._choice(line)
        if choice == "skip":
            return tr("Not imported")
        if not line.trains:
            return tr("None: you wrote these")
        if line.label:
            return tr("Spam") if line.label == "spam" else tr("Ham")
        if choice == "none":
            return tr("None")
        mixed = line.preview.folders[0].is_mixed
        return tr("From folders and marks") if mixed else tr("From your marks")


def _name(preview: FolderPreview) -> str:
    if len(preview.folders) == 1:
        return preview.folders[0].name
    return counted(len(preview.folders), tr("{n} message file"), tr("{n} message files"))


def _ticked(line: _FolderRow, column: int) -> bool | None:
    """None where there is no box to tick."""
    if column == FOLDER:
        return line.included
    if column in _LABEL_COLUMNS and line.trains:
        return line.label == _LABEL_COLUMNS[column]
    return None


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column == COUNT else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
