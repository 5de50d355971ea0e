"""Finds near-copies by their sketches, without comparing every pair."""

import numpy as np
from numpy.typing import NDArray

from nbcore.features.sketch import SKETCH_BYTES
from nbcore.store.database import Ids

Sketches = NDArray[np.uint8]

# The shares of their words that two texts have in common.
COPY, ALIKE = 0.65, 0.5


def agree(one: Sketches, other: Sketches, share: float) -> NDArray[np.bool_]:
    """Row by row. A text too short for a sketch is like no other."""
    same = (one == other) & (one != 0)
    counts = np.bitwise_count(same.view(np.uint64)).T
    return np.asarray(sum(counts) >= share * SKETCH_BYTES)


def originals(sketches: Sketches) -> Ids:
    """For each row, the first of its family of near-copies."""
    places = np.arange(len(sketches))
    first = places.copy()
    # Near-copies are all but sure to have the same four bytes somewhere.
    for band in sketches.view(np.uint32).T:
        ordered = np.sort(band.astype(np.uint64) << 32 | places.astype(np.uint64))
        rows = (ordered & 0xFFFFFFFF).astype(np.int64)
        begins_run = np.append(True, np.diff(ordered >> 32) != 0)
        leaders = rows[np.maximum.accumulate(places * begins_run)]
        is_news = leaders < first[rows]
        rows, leaders = rows[is_news], leaders[is_news]
        is_copy = agree(sketches[rows], sketches[leaders], COPY)
        first[rows[is_copy]] = leaders[is_copy]
    while (first[first] != first).any():
        first = first[first]
    return first
