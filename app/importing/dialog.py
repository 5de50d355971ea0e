"""Asks what to import, and shows what that would bring in."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from ..widgets.basic import button, label
from ..wording import counted, messages, tr
from .drops import accept_files
from .folders import COUNT, FOLDER, OUTCOME, FolderModel
from .scan import FolderPreview, FolderScan
from .source_buttons import SourceButtons

MOST_PROBLEMS = 3


class ImportDialog(QDialog):
    """Once it is accepted, `paths`, `folders` and `paths_to_watch` say what the user chose."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import Mail"))
        self.setAcceptDrops(True)
        self.paths: list[Path] = []
        self.folders = FolderModel(self)
        self._watch = QCheckBox(tr("Keep &watching these folders for new mail"))
        self._scan = FolderScan(self)
        self._sources = SourceButtons()
        self._problems = label(role="error", wrap=True)
        self._total = label(role="muted")
        self._empty = label(role="muted", wrap=True)
        self._preview = self._make_preview()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._import = buttons.addButton(tr("Import"), QDialogButtonBox.ButtonRole.AcceptRole)
        self._import.setDefault(True)
        self._lay_out(buttons)

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._scan.stop)
        self.folders.dataChanged.connect(self._show_state)
        self._sources.chosen.connect(self.add)
        self._scan.programs_found.connect(self._sources.offer)
        self._scan.found.connect(self._show_found)
        self._scan.refused.connect(self._show_problems)
        self._scan.progressed.connect(lambda: self.folders.refresh(COUNT, COUNT))
        self._scan.look_for_programs()
        self._show_problems([])
        self._show_state()

    def add(self, paths: list[Path]) -> None:
        if paths:
            self._scan.add(paths)
            self._show_state()

    def paths_to_watch(self) -> list[Path]:
        """The chosen paths that hold a ticked folder, if the user wants them watched."""
        folders = self._watchable() if self._watch.isChecked() else []
        return [
            path
            for path in self.paths
            if any(each.is_relative_to(path) or path.is_relative_to(each) for each in folders)
        ]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.add(accept_files(event))

    def _make_preview(self) -> QWidget:
        table = QTableView()
        table.setModel(self.folders)
        table.setAccessibleName(tr("Folders to import"))
        table.setShowGrid(False)
        table.setStyleSheet("::item { padding: 0 6px; } QHeaderView::section { padding: 5px 9px; }")
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setTextElideMode(Qt.TextElideMode.ElideLeft)  # a folder's own name comes last
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.verticalHeader().hide()
        header, character = table.horizontalHeader(), self.fontMetrics().averageCharWidth()
        header.setDefaultSectionSize(14 * character)
        header.resizeSection(OUTCOME, 29 * character)
        header.setSectionResizeMode(FOLDER, QHeaderView.ResizeMode.Stretch)
        marks = QCheckBox(
            tr("Use my &marks: mail that I answered, starred or marked not junk is ham")
        )
        marks.setChecked(True)
        marks.toggled.connect(self.folders.use_marks)

        below = QHBoxLayout()
        below.addWidget(self._total, 1)
        below.addWidget(button(tr("Tick all"), lambda: self.folders.include_all(True), "link"))
        below.addWidget(button(tr("Tick none"), lambda: self.folders.include_all(False), "link"))
        preview = QWidget()
        layout = QVBoxLayout(preview)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(table, 1)
        layout.addLayout(below)
        hint = tr("Tick All ham for a folder with no spam in it: that teaches Hamlight fastest.")
        for part in (label(hint, "muted", wrap=True), marks, self._watch):
            layout.addWidget(part)
        return preview

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 18)
        layout.setSpacing(10)
        layout.addWidget(label(tr("Import mail"), "heading"))
        layout.addWidget(
            label(
                tr("Hamlight copies your mail, and never changes the files that it reads."), "muted"
            )
        )
        layout.addWidget(self._sources)
        layout.addWidget(self._problems)
        layout.addWidget(self._empty, 1)
        layout.addWidget(self._preview, 1)
        layout.addWidget(buttons)
        self.resize(self.fontMetrics().averageCharWidth() * 120, self.fontMetrics().height() * 35)

    def _watchable(self) -> list[Path]:
        folders = (preview.folders[0] for preview in self.folders.included())
        return [folder.path for folder in folders if not folder.is_lone_message]

    def _show_found(self, paths: list[Path], previews: list[FolderPreview]) -> None:
        self.paths += [path for path in paths if path not in self.paths]
        self.folders.add(previews)
        self._show_state()

    def _show_problems(self, problems: list[str]) -> None:
        lines = problems[:MOST_PROBLEMS]
        if more := len(problems) - len(lines):
            lines.append(counted(more, tr("…and {n} other"), tr("…and {n} others")))
        self._problems.setText("\n".join(lines))
        self._problems.setVisible(bool(lines))

    def _show_state(self) -> None:
        searching, included = self._scan.searches > 0, self.folders.included()
        invitation = tr(
            "Choose your mail above, or drop it here.\n\n"
            "Hamlight reads Thunderbird, Apple Mail, Outlook (.pst, .ost, .msg),\n"
            "Gmail Takeout (.zip, .tgz), mbox, Maildir and .eml files."
        )
        total = messages(sum(preview.count for preview in included))
        if not all(preview.counted for preview in included):
            total = tr("{messages} so far…").format(messages=total)
        self._empty.setText(tr("Looking for mail…") if searching else invitation)
        self._total.setText(tr("Looking for mail…") if searching else total)
        self._empty.setVisible(not self.paths)
        self._preview.setVisible(bool(self.paths))
        self._import.setEnabled(bool(included) and not searching)
        self._watch.setEnabled(bool(self._watchable()))
