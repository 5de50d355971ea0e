"""Boils the filter's predictions down to what the charts show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, get_args

from nbcore.models import posterior
from nbcore.results import Label, ModelName, Prediction, Verdict

# The histogram has a bin for each half unit of log-odds. The outermost take everything beyond.
REACH = 12
BINS = 4 * REACH
CALIBRATION_BANDS = 10
MOST_PERIODS = 20
SHORTEST_PERIOD = 10

Confusion = Counter[tuple[Label, Verdict]]


class Period(NamedTuple):
    """A run of labels, numbered from 1, and what the filter had said of those messages."""

    first: int
    last: int
    wrong: int
    unsure: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1


class Band(NamedTuple):
    """Messages that were given about the same chance of being spam."""

    messages: int
    expected: float  # their mean chance
    spam: int


@dataclass(frozen=True, slots=True)
class Figures:
    count: int
    histogram: dict[Label, Counter[int]]
    periods: list[Period]
    bands: list[Band]
    verdicts: Confusion
    at_even_odds: dict[ModelName, Confusion]


def summarise(predictions: Sequence[Prediction]) -> Figures:
    histogram: dict[Label, Counter[int]] = {"spam": Counter(), "ham": Counter()}
    for each in predictions:
        histogram[each.label][_bin(each.log_odds["combined"])] += 1
    return Figures(
        len(predictions),
        histogram,
        _periods(predictions),
        _bands(predictions),
        Counter((each.label, each.verdict) for each in predictions),
        {
            model: Counter((each.label, _leaning(each.log_odds[model])) for each in predictions)
            for model in get_args(ModelName)
        },
    )


def bin_edge(index: int) -> float:
    return index * 2 * REACH / BINS - REACH


def _bin(log_odds: float) -> int:
    return max(0, min(int((log_odds + REACH) / (2 * REACH) * BINS), BINS - 1))


def _leaning(log_odds: float) -> Verdict:
    return "unsure" if log_odds == 0 else "spam" if log_odds > 0 else "ham"


def _periods(predictions: Sequence[Prediction]) -> list[Period]:
    if not predictions:
        return []
    number = max(1, min(len(predictions) // SHORTEST_PERIOD, MOST_PERIODS))
    periods = []
    for start, end in pairwise(len(predictions) * index // number for index in range(number + 1)):
        run = predictions[start:end]
        wrong = sum(each.verdict not in (each.label, "unsure") for each in run)
        periods.append(Period(start + 1, end, wrong, sum(each.verdict == "unsure" for each in run)))
    return periods


def _bands(predictions: Sequence[Prediction]) -> list[Band]:
    members: list[list[tuple[float, bool]]] = [[] for _ in range(CALIBRATION_BANDS)]
    for each in predictions:
        chance = posterior(each.log_odds["combined"])
        band = min(int(chance * CALIBRATION_BANDS), CALIBRATION_BANDS - 1)
        members[band].append((chance, each.label == "spam"))
    return [
        Band(len(band), sum(chance for chance, _ in band) / len(band), sum(s for _, s in band))
        for band in members
        if band
    ]
