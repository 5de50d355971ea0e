"""Processes that parse batches of mail.

`multiprocessing` would run the caller's own script again in each worker, and leaves workers behind
when their parent is killed. These read batches from a pipe, and end when it closes.
"""

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from nbcore import steps
from nbcore.errors import HamlightError
from nbcore.parsing import WORKER_FLAG, collect_seldom, keep_heap_small
from nbcore.parsing.batch import ParsedBatch, Work, parse_batch

_LENGTH_BYTES = 8


class Worker:
    """A process, and the thread that talks to it."""

    def __init__(self, stack: ExitStack) -> None:
        if getattr(sys, "frozen", False):
            command = [sys.executable, WORKER_FLAG]
        else:
            start = "import gc, sys; gc.disable(); sys.path.insert(0, sys.argv[1])"
            start += f"; import {__name__} as workers; workers.serve()"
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

    def submit(self, batch: list[bytes], work: Work) -> Future[ParsedBatch]:
        return self._thread.submit(self._ask, batch, work)

    def _ask(self, batch: list[bytes], work: Work) -> ParsedBatch:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        try:
            _send(requests, (batch, work))
            answer: ParsedBatch | Exception = _receive(answers)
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


def _send(pipe: IO[bytes], value: object) -> None:
    """In one piece. Pickle's own small reads and writes would each wait for the GIL."""
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    pipe.write(len(data).to_bytes(_LENGTH_BYTES))
    pipe.write(data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    return pickle.loads(pipe.read(int.from_bytes(pipe.read(_LENGTH_BYTES))))


def serve() -> None:
    """A worker's whole life."""
    collect_seldom()
    keep_heap_small()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if hasattr(os, "nice"):
        os.nice(5)  # a click goes first
    with suppress(OSError, EOFError, pickle.UnpicklingError), os.fdopen(1, "wb") as answers:
        requests = os.fdopen(0, "rb")
        while True:
            request = _receive(requests)
            try:
                answer: ParsedBatch | Exception = steps.run(parse_batch(*request))
            except Exception as error:
                answer = error
            _send(answers, answer)
            del request, answer
