"""Prints what each part of the combined model earns: how 1-ROCA rises when it is taken away."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import geometric_mean
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import STREAMS, arguments, labelled_files, print_table, unpack
from nbcore import Library
from nbcore.features import vectors
from nbcore.features.provenance import Provenance
from nbcore.features.vectors import Vector
from nbcore.mail import parse
from nbcore.models import combined, logistic, table
from nbcore.state.labels import LabelState, Rank
from nbcore.training import solver

Without = AbstractContextManager[Any]


def without_groups(*groups: int) -> Without:
    lengths = table._LENGTHS.copy()
    lengths[list(groups)] = 0
    return patch.object(table, "_LENGTHS", lengths)


PARTS: dict[str, Without] = {
    "Replays": patch.multiple(solver, _REPLAYS=0, _EARLY_REPLAYS=0, _PROBES=0),
    "Trust": patch.object(logistic, "trust", lambda rows: np.ones_like(rows.spam)),
    "The naive Bayes part": patch.object(combined, "BAYES_SHARE", 0.0),
    "The tilt": patch.object(combined, "_TILT", 0.0),
    "Text 4-grams": without_groups(vectors.TEXT_GRAMS),
    "Shapes": without_groups(vectors.SHAPES),
    "The head": without_groups(vectors.HEAD, vectors.HEAD_GRAMS),
}


def scores(stream: Sequence[tuple[Vector, bool]]) -> Iterator[float]:
    """The real model and solver, as clicks drive them, without the storing that takes the time."""
    with Library(None) as library:
        state, fitter = library._core.state, library._core.trainer.solver

        def held(ids: Sequence[int]) -> list[dict[int, Vector]]:
            return [{id: stream[id - 1][0] for id in ids}]

        with state.snapshot(), patch.object(state, "vectors", held):
            state.labels.grow(len(stream))
            for id, (vector, is_spam) in enumerate(stream, 1):
                (log_odds,) = combined.log_odds(state.table, [vector])
                yield log_odds
                sign, has_both = 1 if is_spam else -1, all(state.table.totals[:2])
                hard = has_both and sign * log_odds < combined.HARD_BELOW
                state.set_label(id, vector, LabelState(sign, Rank.CLICK, hard=hard))
                fitter.fit({id: vector})
            state.forget()


def errors(stream: list[tuple[Vector, bool]]) -> float:
    """1-ROCA, over the order of arrival and a shuffled one."""
    orders = stream, random.Random(0).sample(stream, len(stream))
    return geometric_mean(
        1 - roc_auc_score([is_spam for _, is_spam in order], list(scores(order)))
        for order in orders
    )


def read(index: Path) -> list[tuple[Vector, bool]]:
    truth = labelled_files(index)
    messages = [Provenance(parse(path.read_bytes())) for path in truth]
    return list(zip(vectors.vectors_of(messages), truth.values(), strict=True))


def main() -> None:
    shared = arguments(__doc__).parse_args().shared
    with tempfile.TemporaryDirectory() as home:
        streams = [read(unpack(shared, name, Path(home))) for name in STREAMS]
    whole = list(map(errors, streams))

    def rises(without: Without) -> list[str]:
        with without:
            pairs = zip(streams, whole, strict=True)
            return [f"{errors(stream) / before - 1:+.0%}" for stream, before in pairs]

    rows = ([name, *rises(without)] for name, without in PARTS.items())
    print_table("Rise in 1-ROCA", ["Without", *STREAMS], rows)


if __name__ == "__main__":
    main()
