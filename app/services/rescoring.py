"""Brings cached scores, and so the views' counts, up to date when the user pauses."""

from PySide6.QtCore import QObject, QTimer

from nbcore.results import Change
from ..core.session import LibrarySession
from ..core.values import Task

PAUSE_MILLISECONDS = 700  # this long without a click ends a run of them


class Rescorer(QObject):
    def __init__(self, session: LibrarySession) -> None:
        super().__init__(session)
        self._session = session
        self._task: Task | None = None
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._start)
        session.changed.connect(self._changed)

    def _changed(self, change: Change) -> None:
        if self._task is None:
            self._pause.start()
        elif change & (Change.LABELS | Change.MESSAGES):
            self._task.cancel()

    def _start(self) -> None:
        state = self._session.state
        if any(task.title for task in self._session.tasks):  # the user is waiting for those
            self._pause.start()
        elif state and state.stats.updating:
            self._task = self._session.run_steps(
                "",
                lambda library: library.rescore_steps(),
                self._ended,
                failed=self._ended,  # stale counts are no reason to interrupt; a click will say why
            )

    def _ended(self, _: object) -> None:
        if self._task and self._task.cancelled:
            self._pause.start()
        self._task = None
