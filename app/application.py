"""Starts the window."""

import signal
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from . import resources
from .main_window import MainWindow
from .single_instance import SingleInstance
from .theme import style

# Each time that the GUI thread calls Python while the library's thread is busy, it waits this long.
SWITCH_SECONDS = 0.0005


def run(library_path: Path) -> int:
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
    sys.setswitchinterval(SWITCH_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never let Python see Ctrl+C
    window = MainWindow(library_path)
    sys.excepthook = lambda _kind, error, _trace: window.failures.happened.emit(error)
    threading.excepthook = lambda raised: window.failures.happened.emit(raised.exc_value)
    instance.summoned.connect(window.come_forward)
    window.show()
    status = application.exec()
    window.shut_down()
    instance.release()
    return status


def _translate(application: QApplication) -> None:
    """Use resources/translations/hamlight_LANGUAGE.qm, and Qt's own words with it, if it exists."""
    ours, qts = QTranslator(application), QTranslator(application)
    if ours.load(QLocale(), "hamlight", "_", str(resources.path("translations"))):
        application.installTranslator(ours)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if qts.load(QLocale(), "qtbase", "_", folder):
            application.installTranslator(qts)
