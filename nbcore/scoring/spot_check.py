"""Estimates how many verdicts are wrong, from the user's labels on a random sample of them.

The verdicts are noted when the sample is drawn, so what the answers teach cannot flatter them.
"""

import math
import time
from itertools import islice

import numpy as np

from nbcore.results import SpotCheck
from nbcore.scoring.scorer import Scorer
from nbcore.state.labels import LABELS
from nbcore.state.library_state import LibraryState
from nbcore.store import messages, settings
from nbcore.store.database import Ids
from nbcore.store.messages import MessageFlag

ROUND = 30  # questions
_MOST_ROUNDS = 10
_TAIL = 0.025  # on each side of a 95% interval
_SETTING = "spot check"


def start(state: LibraryState, scorer: Scorer, unlabelled: Ids) -> None:
    """Draw from the unlabelled mail that is called spam or ham. Runs inside a transaction."""
    outgoing = messages.ids_with(state.db, MessageFlag.OUTGOING)
    ids = np.random.default_rng().permutation(np.setdiff1d(unlabelled, outgoing)).tolist()
    rows = (
        row
        for first in range(0, len(ids), ROUND)
        for row in scorer.rows(ids[first : first + ROUND], read_text=str)
    )
    drawn = ([row.id, row.verdict] for row in rows if row.verdict != "unsure")
    sample = list(islice(drawn, ROUND * _MOST_ROUNDS))
    settings.put(state.db, _SETTING, {"sample": sample, "size": ROUND, "time": int(time.time())})


def extend(state: LibraryState) -> None:
    if stored := settings.get(state.db, _SETTING):
        settings.put(state.db, _SETTING, stored | {"size": stored["size"] + ROUND})


def result(state: LibraryState) -> SpotCheck | None:
    stored, labels = settings.get(state.db, _SETTING), state.labels
    if stored is None:
        return None
    sample = {id: verdict for id, verdict in stored["sample"][: stored["size"]] if labels.holds(id)}
    if not sample:
        return None
    unanswered = [id for id in sample if not labels.sign[id]]
    pairs = [(LABELS[labels[id].sign], verdict) for id, verdict in sample.items()]
    lost, missed = pairs.count(("ham", "spam")), pairs.count(("spam", "ham"))
    right = len(sample) - len(unanswered) - lost - missed
    return SpotCheck(
        stored["time"],
        len(sample),
        unanswered,
        lost,
        missed,
        lowest=_least_share(lost + missed, len(sample)),
        highest=1 - _least_share(right, len(sample)),
        can_extend=len(stored["sample"]) > stored["size"],
    )


def _least_share(hits: int, size: int) -> float:
    """Clopper and Pearson's lower limit: below it, so many hits would be too unlikely."""
    low, high = 0.0, 1.0
    for _ in range(30):
        share = (low + high) / 2
        fewer = sum(math.comb(size, n) * share**n * (1 - share) ** (size - n) for n in range(hits))
        low, high = (share, high) if 1 - fewer < _TAIL else (low, share)
    return low
