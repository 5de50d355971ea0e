"""Back Up, Restore and Recover, as the File menu offers them."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from nbcore import Library, recovery
from nbcore.results import Progress
from ..core.session import LibrarySession
from ..widgets.dialogs import ask, present, tell
from ..wording import number, tr
from .label_backups import LabelBackupsDialog


class BackupFlow:
    def __init__(self, session: LibrarySession, library_path: Path, window: QWidget) -> None:
        self._session = session
        self._path = library_path
        self._window = window

    def back_up(self) -> None:
        chooser = self._chooser(tr("Back Up Library"), self._back_up_to)
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix("db")
        chooser.selectFile(f"hamlight-{date.today()}.db")
        present(chooser)

    def restore(self) -> None:
        chooser = self._chooser(tr("Restore from Backup"), self._confirm_restore)
        chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
        present(chooser)

    def restore_labels(self) -> None:
        self._session.read(lambda _: recovery.label_backups(self._path), self._confirm_labels)

    def recover(self) -> None:
        def report(saved: recovery.Recovery) -> None:
            text = tr(
                "Messages recovered: {messages}\nLabels recovered: {labels}\n"
                "Messages that could not be read: {lost}\n\nThe damaged file is kept as {path}"
            ).format(
                messages=number(saved.messages),
                labels=number(saved.labels),
                lost=number(saved.lost),
                path=saved.set_aside,
            )
            if saved.accounts:
                text += "\n\n" + tr("Moving spam is off in each account until you turn it on.")
            if saved.lost_sources:
                text += "\n\n" + tr(
                    "Some accounts or watched folders may have been lost. Check them in Settings."
                )
            tell(self._window, tr("Recovery has finished"), text)

        job = partial(recovery.recover, self._path)
        self._session.run_closed(self._path, tr("Recovering…"), job, report)

    def _chooser(self, title: str, chosen: Callable[[Path], None]) -> QFileDialog:
        kinds = tr("Hamlight libraries (*.db);;All files (*)")
        chooser = QFileDialog(self._window, title, str(Path.home()), kinds)
        chooser.accepted.connect(lambda: chosen(Path(chooser.selectedFiles()[0])))
        return chooser

    def _back_up_to(self, path: Path) -> None:
        self._session.read_beside(
            tr("Backing up…"),
            # The file dialog has already asked about overwriting.
            lambda library, progress: library.backup(path, overwrite=True, progress=progress),
            lambda _: self._session.notify(tr("Backed up to {path}.").format(path=path)),
        )

    def _confirm_restore(self, backup: Path) -> None:
        def job(progress: Progress) -> list[str]:
            notes = []
            if kept := recovery.restore(backup, self._path, progress):
                notes.append(tr("The library that it replaced is kept as {path}").format(path=kept))
            with Library(self._path, read_only=True) as library:
                if library.accounts.all():
                    notes.append(tr("Moving spam is off in each account until you turn it on."))
            return notes

        def report(notes: list[str]) -> None:
            tell(self._window, tr("The backup is restored"), "\n\n".join(notes))

        ask(
            self._window,
            tr("Restore {name}?").format(name=backup.name),
            tr("It will replace your mail, labels and settings. The present library is set aside."),
            tr("Restore"),
            lambda: self._session.run_closed(self._path, tr("Restoring…"), job, report),
        )

    def _confirm_labels(self, backups: list[recovery.LabelBackup]) -> None:
        if not backups:
            why = tr("Hamlight copies your labels by itself, once you have given some.")
            tell(self._window, tr("There is no copy of your labels yet"), why)
            return
        present(LabelBackupsDialog(self._window, backups, self._put_labels_back))

    def _put_labels_back(self, backup: Path) -> None:
        def job(library: Library, progress: Progress) -> str:
            restored = library.restore_labels(backup, progress)
            text = tr("Labels put back: {n}. Labels whose mail is not in the library: {missing}.")
            return text.format(n=number(restored.labelled), missing=number(restored.missing))

        self._session.run_task(tr("Putting labels back…"), job, self._session.notify)
