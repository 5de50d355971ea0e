"""A spot check's result in words, for Teach and Statistics alike."""

import math

from nbcore.results import SpotCheck
from ..wording import counted, number, tr


def describe(check: SpotCheck) -> str:
    wrong, answered = check.lost + check.missed, check.size - len(check.unanswered)
    found = tr("Of {n} verdicts picked at random, you found {wrong} wrong.")
    parts = [found.format(n=number(answered), wrong=number(wrong) if wrong else tr("none"))]
    if wrong:
        kinds = tr("Wanted mail called spam: {lost}. Spam let through: {missed}.")
        parts.append(kinds.format(lost=number(check.lost), missed=number(check.missed)))
    estimate = tr(
        "So, with 95% confidence, between {lowest}% and {highest}% of the spam and ham verdicts "
        "on your unlabelled mail were wrong."
    )
    lowest, highest = math.floor(100 * check.lowest), math.ceil(100 * check.highest)
    parts.append(estimate.format(lowest=lowest, highest=highest))
    if check.unanswered:
        one = tr("That allows for {n} that you have not answered.")
        parts.append(counted(len(check.unanswered), one, one))
    elif check.can_extend:
        parts.append(tr("Checking more narrows the range."))
    return " ".join(parts)
