"""Finds the labels that look like slips, by scoring each message without its own label."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from nbcore.features.vectors import Vector
from nbcore.models import combined
from nbcore.models.table import Contribution
from nbcore.results import Change
from nbcore.state.library_state import LibraryState
from nbcore.store import messages
from nbcore.store.database import Ids
from nbcore.store.messages import MessageFlag

_SUSPECTS = 300
_CONTRADICTED_BY = 2.0  # log-odds


def doubtful(state: LibraryState) -> Ids:
    """The most doubtful first."""
    return state.cached("doubtful", Change.LABELS, lambda: _find(state))


@contextmanager
def unlearned(state: LibraryState, id: int, vector: Vector) -> Iterator[None]:
    """For a moment, the model in memory is as if this message had no label."""
    contribution = state.labels[id].contribution
    state.table.change(vector, contribution, Contribution())
    try:
        yield
    finally:
        state.table.change(vector, Contribution(), contribution)


def _find(state: LibraryState) -> Ids:
    labels, table = state.labels, state.table
    is_open = labels.coefficient > 0
    for sign, flag in messages.CONFIRMED.items():
        confirmed = messages.ids_with(state.db, MessageFlag(flag))
        is_open[confirmed] &= labels.sign[confirmed] != sign
    # The model has had to bend furthest for these.
    ids = np.flatnonzero(is_open)
    suspects = ids[np.argsort(-labels.coefficient[ids])[:_SUSPECTS]]
    against = {}
    for vectors in state.vectors(suspects.tolist()):
        for id, vector in vectors.items():
            with unlearned(state, id, vector):
                if table.totals.spam and table.totals.ham:
                    against[id] = -labels[id].sign * combined.log_odds(table, [vector])[0]
    contradicted = [id for id in against if against[id] > _CONTRADICTED_BY]
    return np.array(sorted(contradicted, key=against.__getitem__, reverse=True), np.int64)
