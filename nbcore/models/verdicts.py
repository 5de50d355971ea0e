"""From log-odds to probabilities and verdicts."""

import math

from nbcore.features.provenance import KINDS
from nbcore.models.table import FeatureTable, Totals
from nbcore.results import Thresholds

# Below this many labels of either class, every verdict is unsure.
LABELS_NEEDED = 5

DEFAULT_CAUTION = 0.5

# Fitted so that at most 0.3% of ham is lost, however few or narrow the ham labels are.
_MARGIN = 1.4
_SPAM_FOR_EACH_HAM, _SPAM_ASSUMED = 1.5, 25


def posterior(log_odds: float) -> float:
    """P(spam), without overflow at any log-odds."""
    odds = math.exp(-abs(log_odds))
    return 1 / (1 + odds) if log_odds >= 0 else odds / (1 + odds)


def thresholds_at(caution: float) -> Thresholds:
    """Caution runs from 0, bold, to 1. Losing ham is worse, so spam always takes more proof."""
    return Thresholds(ham=-(0.8 + 2.0 * caution), spam=2.2 + 4.0 * caution)


def is_ready(totals: Totals) -> bool:
    return min(totals.spam, totals.ham) >= LABELS_NEEDED


def spam_margins(table: FeatureTable) -> list[float]:
    """For each kind of mail: how far past the threshold a score must be to give `spam`.

    A feature counts as spam's when no ham has had it. That means little while ham has had few
    chances to: when there is much less of it than of spam, or it comes from few senders.
    """
    spam, ham = table.totals.distinct_spam + 1, table.totals.distinct_ham + 1
    scarcity = max((spam + _SPAM_ASSUMED) / (_SPAM_FOR_EACH_HAM * ham), 1)
    senders = table.ham_senders()
    # Ham of another kind counts for a little, unless it came by another route altogether.
    unchecked, checked = senders[: KINDS // 2], senders[KINDS // 2 :]
    varieties = [
        max(own + (sum(route) - own) ** 0.25, 0.5)
        for route in (unchecked, checked)
        for own in route
    ]
    return [
        _MARGIN * math.log(scarcity * max(max(spam, ham) / variety**3, 1)) for variety in varieties
    ]
