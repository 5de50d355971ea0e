"""Parses mail and finds its features, in worker processes when there is much of it."""

import gc

# The executable starts its workers by running itself with this.
WORKER_FLAG = "--parse-worker"


def collect_seldom(new_objects: int = 50_000) -> None:
    """For a process that has loaded its modules. A batch makes many objects, and few cycles."""
    gc.freeze()
    gc.set_threshold(new_objects)
    gc.enable()
