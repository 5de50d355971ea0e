"""Groups a stream of mail by count and by bytes, so that neither time nor memory runs away."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def bounded_batches(
    items: Iterable[T], size_of: Callable[[T], int], most_items: int, most_bytes: int
) -> Iterator[list[T]]:
    """A batch ends with the item that reaches either bound."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == most_items or size >= most_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
