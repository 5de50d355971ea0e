"""The one bridge from other threads to the window."""

import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from nbcore.errors import HamlightError

T = TypeVar("T")


class _Bridge(QObject):
    """Never deleted: a signal emitted just as another thread deletes its sender is a crash."""

    posted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.waiting: SimpleQueue[tuple[Callable[[], object], QObject | None]] = SimpleQueue()
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self) -> None:
        callback, owner = self.waiting.get()
        if owner is None or isValid(owner):
            callback()


_bridge = _Bridge()


def post(callback: Callable[[], object], owner: QObject | None = None) -> None:
    """From any thread: run a callback on the GUI thread, unless `owner` is deleted by then."""
    _bridge.waiting.put((callback, owner))
    _bridge.posted.emit()


def all_delivered() -> bool:
    return _bridge.waiting.empty()


def run_on_thread(
    owner: QObject,
    job: Callable[[], T],
    done: Callable[[T], object] = lambda _: None,
    failed: Callable[[Exception], object] | None = None,
) -> None:
    """Wait for the network, the keyring or a disk, on neither the GUI thread nor the library's.

    `failed` is given any HamlightError. Other errors go to the thread's hook, which shows them.
    """

    def work() -> None:
        try:
            post(partial(done, job()), owner)
        except HamlightError as error:
            if failed is None:
                raise
            post(partial(failed, error), owner)

    threading.Thread(target=work, name="waiting", daemon=True).start()
