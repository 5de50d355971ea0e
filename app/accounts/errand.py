"""A wait for the network or the keyring, kept off both the GUI's thread and the library's."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from nbcore.errors import HamlightError

T = TypeVar("T")


class Postbox(QObject):
    """Runs callbacks from any thread on the GUI's, for as long as its parent lives."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._deliver)

    def post(self, callback: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # its parent has been deleted
            self._posted.emit(callback)

    def _deliver(self, callback: Callable[[], object]) -> None:
        callback()


def run_errand(
    owner: QObject,
    job: Callable[[], T],
    done: Callable[[T], object] = lambda _: None,
    failed: Callable[[Exception], object] = lambda _: None,
) -> None:
    postbox = Postbox(owner)

    def work() -> None:
        try:
            result = job()
        except HamlightError as error:
            failure = error
            postbox.post(lambda: failed(failure))
        else:
            postbox.post(lambda: done(result))

    threading.Thread(target=work, name="errand", daemon=True).start()
