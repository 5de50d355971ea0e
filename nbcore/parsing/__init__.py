"""Parses mail and finds its features, in worker processes when there is much of it."""

import gc
import sys
from contextlib import suppress

# The executable starts its workers by running itself with this.
WORKER_FLAG = "--parse-worker"

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_HEAP = {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 2 << 20, _M_TRIM_THRESHOLD: 8 << 20}


def collect_seldom(new_objects: int = 50_000) -> None:
    """For a process that has loaded its modules. A batch makes many objects, and few cycles."""
    gc.freeze()
    gc.set_threshold(new_objects)
    gc.enable()


def keep_heap_small() -> None:
    """glibc would keep a heap for each thread, and room in each for the largest message so far."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # musl does neither
            for setting in _HEAP.items():
                ctypes.CDLL(None).mallopt(*setting)
