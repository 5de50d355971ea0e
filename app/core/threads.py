"""A wait for the network or the keyring, kept off both the GUI's thread and the library's."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from nbcore.errors import HamlightError

T = TypeVar("T")


class _Relay(QObject):
    """Never deleted: a signal emitted just as another thread deletes its sender is a crash."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, callback: Callable[[], object]) -> None:
        callback()


@cache
def _relay() -> _Relay:
    return _Relay()


class Postbox:
    """Made on the GUI's thread. Runs callbacks from any thread there, while its owner lives."""

    def __init__(self, owner: QObject) -> None:
        self._owner = owner
        self._relay = _relay()

    def post(self, callback: Callable[[], object]) -> None:
        self._relay.posted.emit(lambda: isValid(self._owner) and callback())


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
