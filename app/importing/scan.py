"""Finds and counts mail folders on a thread of its own, so that the dialog stays responsive."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QObject, QTimer, Signal

from nbcore.errors import CancelledError, SourceError
from nbcore.sources import Folder, find_folders, mail_programs
from ..core.threads import post, run_on_thread

REPAINT_MILLISECONDS = 40


@dataclass(eq=False, slots=True)
class FolderPreview:
    """One line of the preview: a folder, or all the message files that were chosen together."""

    folders: list[Folder]
    count: int = 0
    counted: bool = False  # until then, `count` is still rising


class FolderScan(QObject):
    programs_found = Signal(object)  # list[MailProgram]
    found = Signal(object, object)  # the paths that hold mail, and list[Preview]
    refused = Signal(object)  # list[str]: why the other paths gave none
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.searches = 0  # that have not yet given their folders
        self._previews: list[FolderPreview] = []
        self._stopped = Event()
        self._counting = QTimer(self, interval=REPAINT_MILLISECONDS)
        self._counting.timeout.connect(self._show_counts)

    def look_for_programs(self) -> None:
        run_on_thread(self, mail_programs, lambda programs: self.programs_found.emit(programs))

    def add(self, paths: list[Path]) -> None:
        self.searches += 1
        run_on_thread(self, partial(self._search, paths), failed=self._fail)

    def stop(self) -> None:
        self._stopped.set()

    def _fail(self, error: Exception) -> None:
        self.refused.emit([str(error)])

    def _show_counts(self) -> None:
        if all(preview.counted for preview in self._previews):
            self._counting.stop()
        self.progressed.emit()

    def _show(self, paths: list[Path], previews: list[FolderPreview], problems: list[str]) -> None:
        self.searches -= 1
        self._previews += previews
        self._counting.start()
        self.refused.emit(problems)
        self.found.emit(paths, previews)

    # On the scan's threads.

    def _search(self, paths: list[Path]) -> None:
        folders: list[Folder] = []
        with_mail, problems = [], []
        for path in paths:  # one at a time, so that a stray file does not spoil a whole drop
            try:
                folders += find_folders([path], self._check_stopped)[0]
                with_mail.append(path)
            except SourceError as error:
                problems.append(str(error))
        previews = [FolderPreview([folder]) for folder in folders if not folder.is_lone_message]
        if lone := [folder for folder in folders if folder.is_lone_message]:
            previews.append(FolderPreview(lone))
        post(partial(self._show, with_mail, previews, problems), self)
        for preview in sorted(previews, key=lambda each: each.folders[0].size):
            tally = partial(self._tally, preview)
            preview.count = sum(folder.count(tally) for folder in preview.folders)
            preview.counted = True

    def _tally(self, preview: FolderPreview, done: int, total: int) -> None:
        preview.count = done
        self._check_stopped(done, total)

    def _check_stopped(self, done: int, total: int) -> None:
        if self._stopped.is_set():
            raise CancelledError
