"""Parses batches in order and in bounded memory: in worker processes, once there are enough."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import cycle
from typing import Generic, TypeVar

from nbcore import steps
from nbcore.parsing.batch import ParsedBatch, Work, batches, parse_batch
from nbcore.parsing.workers import Worker
from nbcore.steps import Steps

Tag = TypeVar("Tag")

# More would only wait for the one process that writes, or for the one that scores.
MOST_FOR_STORING, MOST_FOR_SCORING = 3, 6
_BYTES_IN_FLIGHT = 24 << 20
# Less mail is parsed sooner than a worker could start.
_WORTH_MESSAGES, _WORTH_BYTES = 600, 8 << 20
_BATCHES_AHEAD = 12


@dataclass(slots=True)
class _Request(Generic[Tag]):
    tag: Tag
    raws: list[bytes]
    work: Work
    size: int
    answer: Future[ParsedBatch] | None = None


class ParseQueue(Generic[Tag]):
    """Each batch comes back with the tag that it was put in with."""

    def __init__(self, most_workers: int = MOST_FOR_STORING) -> None:
        self._requests: deque[_Request[Tag]] = deque()
        self._count = min(os.cpu_count() or 1, most_workers)
        self._messages = self._bytes = 0  # all that was ever put in
        self._workers: Iterator[Worker] | None = None
        self._stack = ExitStack()

    def __len__(self) -> int:
        return len(self._requests)

    @property
    def is_full(self) -> bool:
        size = sum(request.size for request in self._requests)
        # Until there are workers, it looks far enough ahead to see whether they would pay.
        most = self._count + 2 if self._workers or not self._count else _BATCHES_AHEAD
        return len(self) > most or size > _BYTES_IN_FLIGHT

    def put(self, tag: Tag, raws: list[bytes], work: Work) -> None:
        self._requests.append(_Request(tag, raws, work, sum(map(len, raws))))
        self._messages += len(raws)
        self._bytes += self._requests[-1].size
        # One huge message gains nothing from another process.
        is_much = self._messages >= _WORTH_MESSAGES or (
            self._bytes >= _WORTH_BYTES and self._messages > len(raws)
        )
        if is_much and self._count and not self._workers:
            self._workers = cycle([Worker(self._stack) for _ in range(self._count)])
        if self._workers:
            for request in self._requests:
                if request.raws and not request.answer:
                    request.answer = next(self._workers).submit(request.raws, request.work)

    def take(self) -> Steps[tuple[Tag, ParsedBatch]]:
        request = self._requests.popleft()
        if request.answer:
            return request.tag, (yield from steps.waiting_for(request.answer))
        return request.tag, (yield from parse_batch(request.raws, request.work))

    def close(self) -> None:
        self._stack.close()


def parse_all(
    items: Iterable[tuple[Tag, bytes]], work: Work, most_workers: int = MOST_FOR_STORING
) -> Generator[tuple[list[Tag], ParsedBatch], None, None]:
    """For callers with nothing else to do while they wait."""
    with closing(ParseQueue[list[Tag]](most_workers)) as queue:
        for batch in batches(items, lambda item: len(item[1])):
            queue.put([tag for tag, _ in batch], [raw for _, raw in batch], work)
            while queue.is_full:
                yield steps.run(queue.take())
        while queue:
            yield steps.run(queue.take())
