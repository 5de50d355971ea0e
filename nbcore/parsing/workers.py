"""Digests a stream of messages in worker processes, in order and in bounded memory.

`multiprocessing` would run the caller's own script again in each worker, and leaves workers behind
when their parent is killed. These read batches from a pipe, and end when it closes.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from itertools import chain, cycle, islice
from pathlib import Path

from nbcore.errors import HamlightError
from nbcore.parsing import WORKER_FLAG
from nbcore.parsing.digest import Digest, Tag, Work, batches, digest

# More would only wait for the one process that writes.
_MOST_WORKERS = 3
_BYTES_IN_FLIGHT = 32 << 20
_PATIENCE_SECONDS = 0.005


def do_nothing() -> None:
    """For callers with nothing else to do while they wait."""


def digest_all(
    items: Iterable[tuple[Tag, bytes]], work: Work, while_waiting: Callable[[], None] = do_nothing
) -> Generator[tuple[list[Tag], Digest], None, None]:
    """Yield each batch's tags with its digest. `while_waiting` is called every few milliseconds."""
    stream = batches(items)
    first = list(islice(stream, 3))
    if len(first) < 3:  # done sooner than a worker could start
        yield from ((tags, digest(batch, work)) for tags, batch in first)
        return
    stream = chain(iter(first), stream)
    del first
    with ExitStack() as stack:
        workers = [_Worker(stack) for _ in range(min(os.cpu_count() or 1, _MOST_WORKERS))]
        waiting: deque[tuple[list[Tag], int, Future[Digest]]] = deque()
        for worker, (tags, batch) in zip(cycle(workers), stream):
            waiting.append((tags, sum(map(len, batch)), worker.submit(batch, work)))
            while (
                len(waiting) > 2 * len(workers)
                or sum(size for _, size, _ in waiting) > _BYTES_IN_FLIGHT
            ):
                tags, _, answer = waiting.popleft()
                yield tags, _result(answer, while_waiting)
        yield from ((tags, _result(answer, while_waiting)) for tags, _, answer in waiting)


def _result(answer: Future[Digest], while_waiting: Callable[[], None]) -> Digest:
    while not wait([answer], _PATIENCE_SECONDS).done:
        while_waiting()
    return answer.result()


class _Worker:
    """A process, and the thread that talks to it."""

    def __init__(self, stack: ExitStack) -> None:
        if getattr(sys, "frozen", False):
            command = [sys.executable, WORKER_FLAG]
        else:
            start = (
                f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as w; w.serve()"
            )
            command = [sys.executable, "-P", "-c", start, str(Path(__file__).parents[2])]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=1 << 20,  # fewer turns for each batch; only Linux heeds it
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._thread = ThreadPoolExecutor(1)
        stack.callback(self._stop)

    def submit(self, batch: list[bytes], work: Work) -> Future[Digest]:
        return self._thread.submit(self._ask, batch, work)

    def _ask(self, batch: list[bytes], work: Work) -> Digest:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        try:
            pickle.dump((batch, work), requests, pickle.HIGHEST_PROTOCOL)
            requests.flush()
            answer: Digest | Exception = pickle.load(answers)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise HamlightError(
                "A worker process stopped unexpectedly. Nothing was lost: please try again."
            ) from error
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _stop(self) -> None:
        self._process.kill()
        self._thread.shutdown(cancel_futures=True)
        with suppress(OSError), self._process:  # closes the pipes, which may be broken
            pass


def serve() -> None:
    """A worker's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if hasattr(os, "nice"):
        os.nice(5)  # a click goes first
    with suppress(OSError, EOFError, pickle.UnpicklingError), os.fdopen(1, "wb") as answers:
        requests = os.fdopen(0, "rb")
        while True:
            request = pickle.load(requests)
            try:
                answer: Digest | Exception = digest(*request)
            except Exception as error:
                answer = error
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
            del request, answer
