"""Mail is stored a little at a time, so that a click never waits long behind it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from nbcore.parsing.batching import bounded_batches

T = TypeVar("T")

_MOST_MESSAGES = 50
_MOST_BYTES = 1 << 20


def batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    return bounded_batches(items, size_of, _MOST_MESSAGES, _MOST_BYTES)
