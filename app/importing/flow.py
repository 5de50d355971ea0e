"""An import from start to finish: the dialog, the background work, and the summary."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nbcore import Library
from nbcore.results import ImportSummary
from nbcore.steps import Steps
from ..core.session import LibrarySession
from ..widgets.dialogs import present
from ..wording import tr
from .dialog import ImportDialog
from .summary import SummaryDialog, one_line


def import_mail(session: LibrarySession, parent: QWidget, paths: Sequence[Path] = ()) -> None:
    """Open the import dialog, already previewing `paths` if there are any."""
    dialog = ImportDialog(parent)
    dialog.accepted.connect(partial(_start, session, parent, dialog))
    dialog.add(list(paths))
    present(dialog)


def _start(session: LibrarySession, parent: QWidget, dialog: ImportDialog) -> None:
    paths, choices, watched = dialog.paths, dialog.folders.choices(), dialog.paths_to_watch()

    def job(library: Library) -> Steps[ImportSummary]:
        summary = yield from library.import_steps(paths, folder_labels=choices)
        if not summary.cancelled:  # or else the watch would bring in the rest
            for path in watched:
                library.watches.add(path, folder_labels=choices)
        return summary

    def report(summary: ImportSummary) -> None:
        # A line, not a dialog: the user may be labelling by now, and keys would land in it.
        details = tr("Details") if summary.skipped else ""
        session.notify(one_line(summary), details, lambda: present(SummaryDialog(parent, summary)))

    session.run_steps(tr("Importing…"), job, report, owner=parent)
