"""From log-odds to probabilities and verdicts."""

import math

from nbcore.results import Thresholds

# Below this many labels of either class, every verdict is unsure.
LABELS_NEEDED = 5

DEFAULT_CAUTION = 0.5


def posterior(log_odds: float) -> float:
    """P(spam), without overflow at any log-odds."""
    odds = math.exp(-abs(log_odds))
    return 1 / (1 + odds) if log_odds >= 0 else odds / (1 + odds)


def thresholds_at(caution: float) -> Thresholds:
    """Caution runs from 0, bold, to 1. Losing ham is worse, so spam always takes more proof."""
    return Thresholds(ham=-(0.8 + 2.0 * caution), spam=2.2 + 4.0 * caution)
