"""Parses mail and finds its features, in worker processes when there is much of it."""

# The executable starts its workers by running itself with this.
WORKER_FLAG = "--parse-worker"
