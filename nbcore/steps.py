"""Long work, as a generator that pauses between short steps.

No transaction is open at a pause, so the caller may do anything with the library before it asks
for the next step. To cancel, throw `CancelledError` in and go on stepping: the work tidies up, and
then either returns what it got done or raises the error.
"""

from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event
from typing import TypeVar

from nbcore.errors import CancelledError
from nbcore.results import Progress, no_progress

T = TypeVar("T")

# Each pause yields (done, total), with a total of 0 where it is not known.
Steps = Generator[tuple[int, int], None, T]

# A step that only waits for a thread or a process gives way after this long.
_PATIENCE_SECONDS = 0.005


def run(steps: Steps[T], progress: Progress = no_progress) -> T:
    """Take every step."""
    with closing(steps):
        try:
            position = next(steps)
            while True:
                try:
                    progress(*position)
                except CancelledError as cancel:
                    progress, position = no_progress, steps.throw(cancel)
                else:
                    position = next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


def reporting(steps: Steps[T], position: Callable[[], tuple[int, int]]) -> Steps[T]:
    """The same steps, as part of larger work that knows better how far it has got."""
    with closing(steps):
        while True:
            try:
                next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
            yield position()


def waiting_for(future: Future[T]) -> Steps[T]:
    while not wait([future], _PATIENCE_SECONDS).done:
        yield 0, 0
    return future.result()


def on_thread(work: Callable[[Progress], T]) -> Steps[T]:
    """Steps for work that reports progress, and that does not use the library."""
    abandoned = Event()

    def check(done: int, total: int) -> None:
        if abandoned.is_set():
            raise CancelledError

    with ThreadPoolExecutor(1) as thread:
        try:
            return (yield from waiting_for(thread.submit(work, check)))
        finally:
            abandoned.set()
