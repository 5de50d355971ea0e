"""The default model: the logistic and naive Bayes parts, added and calibrated."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbcore.features.vectors import Vector
from nbcore.models import bayes, logistic
from nbcore.models.table import Table

BAYES_SHARE = 2.2


class Calibration(NamedTuple):
    """Turns the raw score into log-odds."""

    scale: float = 0.4
    offset: float = 0.0


class Combined:
    def __init__(self) -> None:
        self.table = Table()
        self.calibration = Calibration()

    def log_odds(self, vector: Vector, logistic_alone: bool = False) -> float:
        prior, weights = self.weigh(vector, logistic_alone)
        return prior + float(weights.sum())

    def weigh(
        self, vector: Vector, logistic_alone: bool = False
    ) -> tuple[float, NDArray[np.float64]]:
        """The prior and each feature's weight."""
        reading = self.table.read(vector)
        weights = logistic.feature_weights(reading)
        if logistic_alone:
            return 0.0, weights * all(self.table.messages)
        of_text = bayes.feature_weights(vector, reading, self.table.messages)
        weights[: len(of_text)] += BAYES_SHARE * of_text
        weights *= self.calibration.scale
        return self.calibration.offset, weights
