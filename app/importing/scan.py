"""Finds and counts mail folders on a thread of its own, so that the dialog stays responsive."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread

from PySide6.QtCore import QObject, QTimer, Signal

from nbcore.errors import CancelledError, SourceError
from nbcore.sources import Folder, find_folders, mail_programs

DELIVERY_MS = 40


@dataclass(eq=False, slots=True)
class FolderPreview:
    """One line of the preview: a folder, or all the message files that were chosen together."""

    folders: list[Folder]
    count: int = 0
    counted: bool = False  # until then, `count` is still rising


class FolderScan(QObject):
    """Its threads only fill a queue, which is emptied here, so they may outlive the dialog."""

    programs_found = Signal(object)  # list[MailProgram]
    found = Signal(object, object)  # the paths that hold mail, and list[Preview]
    refused = Signal(object)  # list[str]: why the other paths gave none
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.searches = 0  # that have not yet given their folders
        self._threads: list[Thread] = []
        self._results: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._stopped = Event()
        self._timer = QTimer(self, interval=DELIVERY_MS)
        self._timer.timeout.connect(self._deliver)

    def look_for_programs(self) -> None:
        self._start(self._find_programs)

    def add(self, paths: list[Path]) -> None:
        self.searches += 1
        self._start(partial(self._search, paths))

    def stop(self) -> None:
        self._stopped.set()
        self._timer.stop()

    def _start(self, work: Callable[[], None]) -> None:
        def attempt() -> None:
            try:
                work()
            except CancelledError:
                pass
            except Exception as error:
                self._results.put(partial(_raise, error))

        self._threads.append(Thread(target=attempt, daemon=True))
        self._threads[-1].start()
        self._timer.start()

    def _deliver(self) -> None:
        if not any(thread.is_alive() for thread in self._threads):
            self._timer.stop()
        while not self._results.empty():
            self._results.get()()
        self.progressed.emit()

    def _show(self, paths: list[Path], previews: list[FolderPreview], problems: list[str]) -> None:
        self.searches -= 1
        self.refused.emit(problems)
        self.found.emit(paths, previews)

    # On the survey's threads.

    def _find_programs(self) -> None:
        programs = mail_programs()
        self._results.put(lambda: self.programs_found.emit(programs))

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
        self._results.put(partial(self._show, with_mail, previews, problems))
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


def _raise(error: Exception) -> None:
    """Hands an unexpected error to the GUI thread, which shows and logs it."""
    raise error
