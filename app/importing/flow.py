"""An import from start to finish: the dialog, the background work, and the summary."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.control.controller import Controller
from app.control.values import Change
from app.importing.dialog import ImportDialog
from app.importing.summary import SummaryDialog, one_line
from app.widgets.dialogs import present
from app.wording import tr
from nbcore.results import ImportSummary, Progress

if TYPE_CHECKING:
    from nbcore import Library


def import_mail(controller: Controller, parent: QWidget, paths: Sequence[Path] = ()) -> None:
    """Open the import dialog, already previewing `paths` if there are any."""
    dialog = ImportDialog(parent)
    dialog.accepted.connect(partial(_start, controller, parent, dialog))
    dialog.add(list(paths))
    present(dialog)


def _start(controller: Controller, parent: QWidget, dialog: ImportDialog) -> None:
    paths, choices, watched = dialog.paths, dialog.folders.choices(), dialog.paths_to_watch()

    def job(library: Library, progress: Progress) -> ImportSummary:
        summary = library.import_mail(paths, folder_labels=choices, progress=progress)
        if not summary.cancelled:  # or else the watch would bring in the rest
            for path in watched:
                library.watches.add(path, folder_labels=choices)
        return summary

    def report(summary: ImportSummary) -> None:
        # A line, not a dialog: the user may be labelling by now, and keys would land in it.
        details = tr("Details") if summary.skipped else ""
        controller.notify(
            one_line(summary), details, lambda: present(SummaryDialog(parent, summary))
        )

    controller.run_long(tr("Importing…"), job, report, changes=Change.EVERYTHING, owner=parent)
