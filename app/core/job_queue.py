"""A thread, and the order of its work: clicks, reads, reads that can wait, one background step."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

# One result leads to the next job, as a label does to new bars. Waiting this long for that job
# saves it from queueing behind slower work.
LINGER_SECONDS = 0.04

Job = Callable[[], object]


class JobQueue:
    """Jobs and steps report their own failures, so none may raise."""

    def __init__(self, last: Job) -> None:
        self._last = last
        self._clicks: deque[Job] = deque()
        self._reads: dict[object, Job] = {}
        self._later: dict[object, Job] = {}
        self._background: deque[Iterator[None]] = deque()
        self._running = self._stopping = False
        self._wake = threading.Condition()
        self.thread = threading.Thread(target=self._work, name="library", daemon=True)
        self.thread.start()

    @property
    def idle(self) -> bool:
        with self._wake:
            return not (self._clicks or self._reads or self._has_slow_work() or self._running)

    def add_click(self, job: Job) -> None:
        with self._wake:
            self._clicks.append(job)
            self._wake.notify()

    def add_read(self, job: Job, key: str | None, can_wait: bool) -> None:
        """It replaces a waiting job with the same key."""
        with self._wake:
            reads = self._later if can_wait else self._reads
            reads.pop(key, None)
            reads[key or job] = job
            self._wake.notify()

    def add_steps(self, steps: Iterator[None]) -> bool:
        """Background work takes turns, a step each. False means that the queue has stopped."""
        with self._wake:
            if not self._stopping:
                self._background.append(steps)
                self._wake.notify()
            return not self._stopping

    def stop(self) -> None:
        """Drop the reads. The thread finishes every click and step, runs `last`, and ends."""
        with self._wake:
            self._stopping = True
            self._reads.clear()
            self._later.clear()
            self._wake.notify()

    def _work(self) -> None:
        linger_until = 0.0
        while True:
            with self._wake:
                self._running = False
                self._wake.wait_for(lambda: self._is_wanted() or self._has_slow_work())
                self._wake.wait_for(self._is_wanted, linger_until - time.monotonic())
                self._running = True
                urgent = self._clicks.popleft() if self._clicks else _take_first(self._reads)
                job = urgent or _take_first(self._later)
                if not (job or self._background):
                    break
            (job or self._step)()
            linger_until = time.monotonic() + LINGER_SECONDS if urgent else 0
        self._last()

    def _is_wanted(self) -> bool:
        return bool(self._clicks or self._reads or self._stopping)

    def _has_slow_work(self) -> bool:
        return bool(self._later or self._background)

    def _step(self) -> None:
        steps = self._background.popleft()
        with suppress(StopIteration):
            next(steps)
            self._background.append(steps)


def _take_first(jobs: dict[object, Job]) -> Job | None:
    return jobs.pop(next(iter(jobs))) if jobs else None
