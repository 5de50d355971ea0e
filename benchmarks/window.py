"""Times the real window on one library, from each input event to the finished repaint.

usage: python -m benchmarks.window LIBRARY MBOX      (prints JSON: seconds, bytes or a share)
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app import preferences
from app.application import open_window
from app.services.rescoring import PAUSE_MILLISECONDS
from app.theme import style

CLICKS = 60
SEARCHES = ("order", "free money", "the", "sept", "zzzz", "from:amazon -free", '"your account"')


class Stopwatch:
    def __init__(self, library: Path) -> None:
        self.window = open_window(library)
        self.session = self.window.session
        self.pane = self.window.navigator.pages.mail.pane
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        self.until(lambda: self.window.isActiveWindow() and bool(self.pane.list.messages.line(0)))

    def until(self, condition: Callable[[], bool]) -> None:
        """Sleeps between events, as the real loop does. Polling would hold up the other thread."""
        tick = QTimer(timerType=Qt.TimerType.PreciseTimer, interval=2)
        tick.start()
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        for _ in range(2):  # the layout and the repaint that the last result asked for
            QApplication.processEvents()

    def rest(self, seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def time(self, act: Callable[[], object], done: Callable[[], bool] | None = None) -> float:
        start = time.perf_counter()
        act()
        self.until(done or (lambda: self.session.idle))
        return time.perf_counter() - start

    def press(self, key: str) -> None:
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))

    def key(self, key: str) -> float:
        return self.time(partial(self.press, key))

    def true_key(self) -> str:
        """The label that the filter expects, but every tenth time the other."""
        row = self.pane.list.currentIndex().row()
        line = self.pane.list.messages.line(row)
        is_spam = (line.p_spam > 0.5) != (row % 10 == 0)
        return "U" if line.label else "S" if is_spam else "H"

    def clicks(self) -> tuple[list[float], list[float], list[float]]:
        """Times to label the open message, to open the next, and to open those that are ham."""
        labelling, opening, of_ham = [], [], []
        for _ in range(CLICKS):
            opening.append(self.key("J"))
            if self.pane.list.messages.line(self.pane.list.currentIndex().row()).p_spam < 0.5:
                of_ham.append(opening[-1])
            self.rest(0.1)
            labelling.append(self.key(self.true_key()))
            self.rest(0.35)  # the bars glide
        return labelling, opening, of_ham

    def clicks_during_import(self, mbox: Path) -> list[float]:
        task = self.session.run_steps(
            "Importing", lambda library: library.import_steps([mbox], "none")
        )
        shown: list[str] = []
        self.window.navigator.pages.mail.reader.loaded.connect(lambda: shown.append("message"))
        self.session.noticed.connect(lambda _: shown.append("notice"))
        self.pane.list.messages.rescored.connect(lambda _: shown.append("rows"))

        def is_shown() -> bool:
            return "notice" in shown and {"message", "rows"} <= set(shown[shown.index("notice") :])

        times = []
        while task in self.session.tasks and len(times) < CLICKS:
            self.press("J")
            self.rest(0.15)
            self.until(
                lambda: bool(self.pane.list.messages.line(self.pane.list.currentIndex().row()))
            )
            shown.clear()
            times.append(self.time(partial(self.press, self.true_key()), is_shown))
            self.rest(0.15)
        task.cancel()
        self.until(lambda: self.session.idle)
        return times

    def counts_current(self) -> float:
        return self.time(lambda: None, lambda: not self.session.state.stats.updating)

    def frames(self) -> list[float]:
        """Scrolling through rows that have not been read yet."""
        bar, frames = self.pane.list.verticalScrollBar(), []
        for _ in range(150):
            scroll = partial(bar.setValue, bar.value() + bar.pageStep() // 3)
            frames.append(self.time(scroll, lambda: True))
            self.rest(0.008)
        return frames

    def sorts(self) -> list[float]:
        orders = [action for action in self.pane.header.sort_menu.actions() if action.isCheckable()]
        return [self.time(action.trigger) for action in (*orders[1:5], orders[0])]


def measure(watch: Stopwatch, mbox: Path) -> dict[str, float]:
    go, search = watch.window.navigator.go_to, watch.window.navigator.search.search_for
    watch.rest(1.5)
    watch.until(lambda: watch.session.idle)
    labelling, opening, of_ham = watch.clicks()
    found = {"click": np.median(labelling), "click 95": np.percentile(labelling, 95)}
    found["open"], found["open ham"] = np.median(opening), np.median(of_ham)
    watch.key(watch.true_key())
    found["counts"] = watch.counts_current()
    watch.rest(3 * PAUSE_MILLISECONDS / 1000)
    before = time.process_time()
    watch.rest(3)
    found["idle"] = (time.process_time() - before) / 3
    found["frame"] = max(watch.frames())
    found["search"] = max(watch.time(partial(search, words)) for words in (*SEARCHES, ""))
    found["sort"] = max(watch.sorts())
    found["senders"] = watch.time(partial(go, "senders"))
    views = ("unsure", "spam", "ham", "unlabelled", "all")
    found["view"] = max(watch.time(partial(go, view)) for view in views)
    watch.window.navigator.focus_page()
    found["select all"] = watch.key("Ctrl+A")
    watch.time(partial(go, "teach"))
    watch.window.navigator.focus_page()
    found["teach"] = np.median([(watch.rest(0.3), watch.key(key))[1] for key in "SH" * 8])
    watch.time(partial(go, "all"))
    watch.window.navigator.focus_page()
    watch.key("Home")
    watch.counts_current()
    found["click importing"] = np.percentile(watch.clicks_during_import(mbox), 95)
    found["memory"] = psutil.Process().memory_info().rss
    return {name: float(value) for name, value in found.items()}


def main() -> None:
    library, mbox = map(Path, sys.argv[1:])
    application = QApplication([])
    style.install(application)
    with tempfile.TemporaryDirectory() as home:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        preferences.ADVANCE.set(False)
        watch = Stopwatch(library)
        try:
            print(json.dumps(measure(watch, mbox)))
        finally:
            watch.window.shut_down()


if __name__ == "__main__":
    main()
