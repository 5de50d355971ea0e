"""Why a message got its verdict, in plain sentences."""

import math

from nbcore.results import Evidence, Score, Thresholds
from nbcore.scoring.balance import balance


def reason(score: Score, evidence: list[Evidence], limits: Thresholds) -> str:
    if score.rule:
        return f"Your rule for {score.rule} makes it {score.verdict}."
    if math.isinf(limits.ham):
        return "Verdicts begin once you have labelled 5 spam and 5 ham."
    if math.isinf(limits.spam) and score.log_odds > 0:
        return "It leans towards spam, but nothing is called spam until you have labelled more ham."
    return balance(score, evidence)
