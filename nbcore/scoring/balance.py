"""Adds evidence up by group, and says in a sentence or two how the groups balance."""

from collections.abc import Iterable
from typing import get_args

from nbcore.results import Evidence, Group, Score

_SLIGHT = 0.05  # log-odds
_WORTH_NAMING = 0.25  # of the heaviest group's weight


def group_weights(evidence: Iterable[Evidence]) -> dict[Group, float]:
    weights = dict.fromkeys(get_args(Group), 0.0)
    for item in evidence:
        weights[item.group] += item.weight
    return weights


def balance(score: Score, evidence: Iterable[Evidence]) -> str:
    """For a verdict that the score decided."""
    weights = group_weights(evidence)
    least = max(_SLIGHT, _WORTH_NAMING * max(map(abs, weights.values())))
    heaviest = sorted(weights, key=lambda group: -abs(weights[group]))
    sides = {
        "spam": [group for group in heaviest if weights[group] >= least][:3],
        "ham": [group for group in heaviest if weights[group] <= -least][:3],
    }
    side, other = ("spam", "ham") if sum(weights.values()) > 0 else ("ham", "spam")
    if score.verdict == "unsure":
        if not sides[side]:
            return "Little in it points either way."
        if sides[other]:
            both = f"{_point(sides[side])} to {side}, but its {_listed(sides[other])} to {other}"
            return f"{both}. That is too close to call."
        return f"{_point(sides[side])} to {side}, but too weakly for a verdict."
    if not sides[side]:
        return f"Little in it points either way, and every message starts out as {score.verdict}."
    if side != score.verdict:
        outweighed = f"but too weakly to outweigh the starting point, which favours {other}"
        return f"{_point(sides[side])} to {side}, {outweighed}."
    against = f" {_point(sides[other])} to {other}, but less strongly." if sides[other] else ""
    return f"{_point(sides[side])} to {side}.{against}"


def _point(groups: list[Group]) -> str:
    is_plural = len(groups) > 1 or groups == ["links"]
    return f"Its {_listed(groups)} {'point' if is_plural else 'points'}"


def _listed(groups: list[Group]) -> str:
    return " and ".join(filter(None, [", ".join(groups[:-1]), groups[-1]]))
