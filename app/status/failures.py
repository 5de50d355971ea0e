"""Tells the user about failures, and logs unexpected ones without any of their mail."""

import os
import platform
import traceback
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths
from PySide6.QtWidgets import QWidget

from nbcore.errors import CancelledError, DamagedLibraryError, HamlightError
from ..widgets.dialogs import MessageDialog, ask, frontmost, tell
from ..wording import tr

LOG_BYTES = 1_000_000


def log_path() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(folder) / "errors.log"


def write_log(error: BaseException) -> None:
    """Log where it happened. An exception's message may quote mail, so only its type is kept."""
    lines = [f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {platform.platform()}"]
    cause: BaseException | None = error
    while cause:
        lines.append(type(cause).__qualname__)
        lines += [
            f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}"
            for frame in traceback.extract_tb(cause.__traceback__)
        ]
        cause = cause.__context__
    path = log_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    mode = "a" if path.exists() and path.stat().st_size < LOG_BYTES else "w"
    with open(path, mode, encoding="utf-8", opener=_open_private) as log:
        log.write("\n".join(lines) + "\n\n")


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


class FailureReporter(QObject):
    """Shows one failure at a time, since a fault in painting would otherwise open hundreds."""

    def __init__(self, window: QWidget, recover: Callable[[], object]) -> None:
        super().__init__(window)
        self._window = window
        self._recover = recover

    def show(self, error: BaseException) -> None:
        if isinstance(error, CancelledError):
            return
        damaged = isinstance(error, DamagedLibraryError)
        if damaged:
            heading, text = tr("Your library is damaged"), f"{error}\n\n{recovery_offer()}"
        elif isinstance(error, HamlightError):
            heading, text = tr("That could not be done"), str(error)
        else:
            heading, text = tr("Something went wrong"), unexpected(error)
        dialogs = self._window.findChildren(MessageDialog)
        if any(dialog.isVisible() and dialog.accessibleName() == heading for dialog in dialogs):
            return
        parent = frontmost(self._window)
        if damaged:
            ask(parent, heading, text, tr("Recover"), self._recover)
        else:
            tell(parent, heading, text)


def recovery_offer() -> str:
    return tr(
        "Hamlight can set the file aside, untouched, and copy every message and label that can "
        "still be read into a new library."
    )


def unexpected(error: BaseException) -> str:
    """Log an error that is Hamlight's own fault, and return what to tell the user."""
    text = tr(
        "Hamlight met an error that it did not expect. The labels that it confirmed are safe."
    )
    try:
        write_log(error)
    except OSError:
        return text
    where = tr("Details for a bug report, with none of your mail in them, are in:")
    return f"{text}\n\n{where}\n{log_path()}"
