"""Turns a word's weight into the colour behind it and the line beneath it."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from nbcore.results import Evidence
from ..theme.colours import Colours, blend

LEVELS = 6
MOST_WORDS = 15
FAINTEST = 0.3  # of full strength; tinting every word would show nothing
LEAST_FULL_STRENGTH = 0.02  # no lighter weight gets the full tint, however little else there is


class Scale(NamedTuple):
    """The weights that get the full tint, and the faintest."""

    full: float
    least: float


def scale_of(evidence: Iterable[Evidence]) -> Scale:
    """The third strongest word gets the full tint, so that no outlier washes out the rest."""
    words = (item for item in evidence if item.spans and item.is_telling)
    weights = [abs(item.weight) for item in islice(words, MOST_WORDS)] or [0]
    full = max(LEAST_FULL_STRENGTH, weights[:3][-1])
    return Scale(full, weights[-1])


def tint_level(weight: float, scale: Scale) -> int:
    """From -LEVELS, strongly ham, to LEVELS, strongly spam. Level 0 has no tint."""
    share = (min(abs(weight) / scale.full, 1.0) - FAINTEST) / (1 - FAINTEST)
    level = max(math.ceil(share * LEVELS), 0) if abs(weight) >= scale.least else 0
    return level if weight > 0 else -level


@cache
def tint(theme: Colours, level: int) -> tuple[QColor, QPen]:
    """The line is the second cue, for eyes and screens without colour: solid spam, dotted ham."""
    colour = blend(
        theme.base, theme.spam_tint if level > 0 else theme.ham_tint, abs(level) / LEVELS
    )
    style = Qt.PenStyle.SolidLine if level > 0 else Qt.PenStyle.DotLine
    return colour, QPen(blend(colour, theme.of("spam" if level > 0 else "ham"), 0.7), 1, style)
