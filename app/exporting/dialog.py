"""An export from start to finish: what kind, where, and the work in the background."""

from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QRadioButton, QWidget

from nbcore.results import ExportFormat
from ..core.session import LibrarySession
from ..widgets.dialogs import MessageDialog
from ..wording import messages, tr


class ExportDialog(MessageDialog):
    def __init__(self, session: LibrarySession, parent: QWidget, ids: list[int]) -> None:
        heading = tr("Export {count}").format(count=messages(len(ids)))
        super().__init__(parent, heading, tr("Messages are copied whole, with their attachments."))
        self._session = session
        self._ids = ids
        self._kinds: dict[ExportFormat, QRadioButton] = {
            "mbox": QRadioButton(tr("One &mbox file, for Thunderbird or Apple Mail")),
            "eml": QRadioButton(tr("A folder of .&eml files, for Outlook or any other program")),
            "maildir": QRadioButton(tr("A Mail&dir, for a mail server or Mutt")),
        }
        self._kinds["mbox"].setChecked(True)
        self.details.setSpacing(10)
        for choice in self._kinds.values():
            self.details.addWidget(choice)
        role = QDialogButtonBox.ButtonRole
        self.buttons.addButton(tr("Export…"), role.AcceptRole).setDefault(True)
        self.buttons.addButton(tr("Cancel"), role.RejectRole)

    def accept(self) -> None:
        kind = next(kind for kind, choice in self._kinds.items() if choice.isChecked())
        # The system asks before it offers a file that exists. A folder is never replaced.
        is_file = kind == "mbox"
        name, _ = QFileDialog.getSaveFileName(
            self,
            tr("Export As") if is_file else tr("Name the New Folder"),
            str(Path.home() / (tr("Exported mail") + (".mbox" if is_file else ""))),
            options=QFileDialog.Option(0) if is_file else QFileDialog.Option.DontConfirmOverwrite,
        )
        if not name:
            return
        session, ids, path = self._session, self._ids, Path(name)
        overwrite = is_file and path.exists()
        session.read_beside(
            tr("Exporting…"),
            lambda library, progress: library.export(ids, path, kind, overwrite, progress),
            lambda count: session.notify(_report(count, len(ids) - count, path)),
        )
        super().accept()


def _report(count: int, left_out: int, path: Path) -> str:
    exported = tr("Exported {count} to {path}.").format(count=messages(count), path=path)
    stubs = tr("Left out {count} that had been only partly downloaded.")
    return f"{stubs.format(count=messages(left_out))} {exported}" if left_out else exported
