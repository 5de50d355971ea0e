"""The strip along the bottom of the window: the latest notice, and the progress of long work."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar

from ..core.session import LibrarySession
from ..core.values import Notice, Task
from ..widgets.basic import ElidedLabel, button
from ..wording import number, tr

REPAINT_MILLISECONDS = 100
QUICK_SECONDS = 0.3  # a click or an opening that ends sooner shows no progress
STEPS = 1000  # a progress bar counts in 32 bits, and imports count bytes


class ActivityStrip(QFrame):
    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self.setProperty("role", "footer")
        self._session = session
        self._notice = Notice("")
        self._text = ElidedLabel()
        self._button = button("", self._press, "link")
        self._title = ElidedLabel("muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self._cancel = button(tr("Cancel"), self._cancel_task, "link")
        for link in (self._button, self._cancel):  # or hiding one would send keys to the search
            link.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 0, 16, 0)
        layout.addWidget(self._text)
        layout.addWidget(self._button)
        layout.addStretch()
        for part in (self._title, self._bar, self._cancel):
            layout.addWidget(part)
        self.setFixedHeight(self.fontMetrics().height() + 16)
        self._repaint = QTimer(self, singleShot=True, interval=REPAINT_MILLISECONDS)
        self._repaint.timeout.connect(self._show_task)
        session.noticed.connect(self._show_notice)
        session.leaving.connect(self._clear)
        session.changed.connect(self._show_task)
        session.tasks_changed.connect(self._show_task)
        self._clear()

    def _clear(self) -> None:
        self._show_notice(Notice(""))
        self._show_task()

    def _show_notice(self, notice: Notice) -> None:
        self._notice = notice
        self._text.setText(notice.text)
        self._button.setText(notice.button)
        self._button.setVisible(bool(notice.button))
        if notice.text:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))

    def _press(self) -> None:
        if self._notice.pressed:
            self._notice.pressed()

    def _task(self) -> Task | None:
        """The oldest task that is worth showing, unless the user is waiting for a click."""
        slow = time.monotonic() - QUICK_SECONDS
        titled = [task for task in self._session.tasks if task.title]
        blocking = [task for task in titled if not task.cancellable and task.started < slow]
        return next(iter(blocking or [task for task in titled if task.cancellable]), None)

    def _show_task(self) -> None:
        if self._session.tasks:
            self._repaint.start()
        task = self._task()
        self._bar.setVisible(task is not None)
        self._cancel.setVisible(task is not None and task.cancellable and not task.cancelled)
        if task:
            self._title.setText(tr("Stopping…") if task.cancelled else task.title)
            self._bar.setAccessibleName(task.title)
            self._bar.setMaximum(STEPS if task.total else 0)
            self._bar.setValue(min(STEPS, STEPS * task.done // max(task.total, 1)))
        else:
            self._title.setText(self._training())

    def _training(self) -> str:
        state = self._session.state
        if state is None or not state.stats.messages:
            return ""
        text = tr("Your labels: {spam} spam, {ham} ham")
        return text.format(spam=number(state.stats.spam), ham=number(state.stats.ham))

    def _cancel_task(self) -> None:
        if task := self._task():
            task.cancel()
            self._show_task()
