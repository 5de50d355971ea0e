"""Starts the window."""

import gc
import os
import signal
import sys
import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QSocketNotifier, QTranslator
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nbcore.parsing import collect_seldom
from . import resources
from .core.threads import post
from .main_window import MainWindow
from .single_instance import SingleInstance
from .theme import style

# Each time that the GUI thread calls Python while the library's thread is busy, it waits this long.
SWITCH_SECONDS = 0.0005


def run(library_path: Path, in_tray: bool) -> int:
    """Show the window on a library until the user quits, and return the exit status."""
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Hamlight")
    application.setDesktopFileName("hamlight")
    instance = SingleInstance(library_path)
    if not instance.claim():
        return 0
    application.setWindowIcon(QIcon(str(resources.path("icons/hamlight.svg"))))
    _translate(application)
    style.install(application)
    _quit_on_signals(application)
    window = open_window(library_path)

    def show_failure(error: BaseException | None) -> None:
        if error:
            post(partial(window.failures.show, error))

    sys.excepthook = lambda _kind, error, _trace: show_failure(error)
    threading.excepthook = lambda raised: show_failure(raised.exc_value)
    # When the user logs out, the system may end the process before `exec` returns.
    application.aboutToQuit.connect(window.shut_down)
    instance.summoned.connect(window.come_forward)
    if in_tray:
        window.start_in_tray()
    else:
        window.show()
    status = application.exec()
    instance.release()
    return status


def open_window(library_path: Path) -> MainWindow:
    """Make the window, with Python set to pause it as little as it can."""
    sys.setswitchinterval(SWITCH_SECONDS)
    # Looking for garbage among all the modules and senders would take several frames each time.
    gc.disable()
    window = MainWindow(library_path)
    for outcome in (window.session.opened, window.session.open_failed, window.session.upgrading):
        outcome.connect(lambda: collect_seldom(10_000))  # a short search, so no frame is missed
    return window


def _quit_on_signals(application: QApplication) -> None:
    """Let Ctrl+C or a request to end store the last clicks. Another of the same ends it at once."""
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never let Python see it
        return
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    notifier = QSocketNotifier(woken, QSocketNotifier.Type.Read, application)
    notifier.activated.connect(lambda: application.exit())
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: signal.signal(received, signal.SIG_DFL))


def _translate(application: QApplication) -> None:
    """Use resources/translations/hamlight_LANGUAGE.qm, and Qt's own words with it, if it exists."""
    ours, qts = QTranslator(application), QTranslator(application)
    if ours.load(QLocale(), "hamlight", "_", str(resources.path("translations"))):
        application.installTranslator(ours)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if qts.load(QLocale(), "qtbase", "_", folder):
            application.installTranslator(qts)
