"""`sync --follow`: keeps every account and watch in step, with no window, until it is stopped."""

import signal
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from nbcore import Library
from nbcore.account_values import Account, Server, SyncSummary
from nbcore.errors import HamlightError
from nbcore.imap.listener import Listener
from nbcore.results import Change, no_progress
from nbcore.sources.folder import printable

T = TypeVar("T")
Report = Callable[[str, SyncSummary | HamlightError], None]

_LOOK_SECONDS = 1.0  # for what other processes have changed
_WATCH_SECONDS = 15.0


class Follower:
    """The library stays on the thread that calls `run`, and each listener sends it jobs."""

    def __init__(self, library: Library, report: Report) -> None:
        self._library = library
        self._report = report
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._listeners: dict[int, Listener] = {}

    def run(self, password_for: Callable[[Server], str]) -> None:
        """Returns on Ctrl+C, or when the system asks it to stop."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for account in self._library.accounts.connected():
            self._listen(account, password_for(account.server))
        next_watch = 0.0
        with suppress(KeyboardInterrupt):
            while True:
                if time.monotonic() >= next_watch:
                    for watch in self._library.watches.all():
                        self._report(printable(watch.path), self._library.watches.read(watch))
                    next_watch = time.monotonic() + _WATCH_SECONDS
                try:
                    self._jobs.get(timeout=_LOOK_SECONDS)()
                except Empty:
                    self._follow(self._library.changes())
        for listener in self._listeners.values():
            listener.stop()

    def _follow(self, change: Change) -> None:
        if not change:
            return
        library = self._library
        accounts = {each.id: each for each in library.accounts.connected()}
        if library.stats().updating:
            library.rescore()
        for id in self._listeners.keys() - accounts.keys():
            self._listeners.pop(id).stop()
        for id, account in accounts.items():
            if id not in self._listeners:
                self._listen(account, None)
            elif account.state == "sign-in" and not self._listeners[id].thread.is_alive():
                continue  # until `account password` or `sync` has signed in
            elif not self._listeners[id].thread.is_alive():
                self._listen(account, None)
            elif account.state != "offline" and library.accounts.has_moves_waiting(id):
                self._listeners[id].wake()

    def _listen(self, account: Account, password: str | None) -> None:
        def report(outcome: SyncSummary | Exception) -> None:
            self._jobs.put(partial(self._passed, account, outcome))

        self._listeners[account.id] = Listener(account, password, self._call, report, no_progress)
        self._listeners[account.id].thread.start()

    def _passed(self, account: Account, outcome: SyncSummary | Exception) -> None:
        if not isinstance(outcome, SyncSummary | HamlightError):
            raise outcome
        self._report(account.server.name, outcome)

    def _call(self, job: Callable[[Library], T], /) -> T:
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(job(self._library))
            except Exception as error:
                future.set_exception(error)

        self._jobs.put(run)
        return future.result()
