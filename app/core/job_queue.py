"""The one thread that touches the library, and the order in which it takes its work."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

# One result leads to the next job, as a label does to new bars. Waiting this long for it spares
# each step a whole batch of the long job.
LINGER_SECONDS = 0.04


@dataclass(frozen=True, slots=True)
class Job:
    """A piece of work. It reports its own failures, so `run` never raises."""

    run: Callable[[], None]
    key: str | None = None  # a newer job with the same key replaces one that is still waiting


class JobQueue:
    """Runs urgent jobs before long ones, and inside them whenever they pause."""

    def __init__(self) -> None:
        self._urgent: list[Job] = []
        self._long: list[Job] = []
        self._running = False
        self._stopping = False
        self._wake = threading.Condition()
        self._thread = threading.Thread(target=self._work, name="library", daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        with self._wake:
            return not (self._urgent or self._long or self._running)

    def add(self, job: Job, *, long: bool = False) -> bool:
        """Queue a job. False means that the worker has stopped, and will never run it."""
        with self._wake:
            if self._stopping:
                return False
            queue = self._long if long else self._urgent
            if job.key is not None:
                queue[:] = [waiting for waiting in queue if waiting.key != job.key]
            queue.append(job)
            self._wake.notify()
            return True

    def run_urgent(self, *, expected: bool) -> None:
        """From inside a long job: run the urgent ones that are waiting, or are `expected`."""
        while True:
            with self._wake:
                if not self._wake.wait_for(lambda: self._urgent, LINGER_SECONDS * expected):
                    return
                job = self._urgent.pop(0)
            job.run()
            expected = True

    def stop(self) -> None:
        """Finish everything that is waiting, so that no click is lost, then end the thread."""
        with self._wake:
            self._stopping = True
            self._wake.notify()
        self._thread.join()

    def _work(self) -> None:
        while True:
            with self._wake:
                self._running = False
                self._wake.wait_for(lambda: self._urgent or self._long or self._stopping)
                queue = self._urgent or self._long
                if not queue:
                    return
                job = queue.pop(0)
                self._running = True
            job.run()
