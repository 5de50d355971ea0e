"""Exact numbers that remember how they were made, and how to write them down."""

import math
from collections import Counter
from collections.abc import Iterable
from decimal import MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

# A product of many likelihoods is far below the smallest float.
_THREE_FIGURES = Context(prec=3, Emin=MIN_EMIN)
_LONGEST_READABLE = 10**15


class Ratio(NamedTuple):
    """An estimate, left unreduced so that its counts can still be seen."""

    part: int
    total: int
    added_to_part: int = 0
    added_to_total: int = 0

    @property
    def numerator(self) -> int:
        return self.part + self.added_to_part

    @property
    def denominator(self) -> int:
        return self.total + self.added_to_total

    @property
    def value(self) -> Fraction:
        """A class with nothing in it has no share of anything, so 0/0 is 0."""
        return Fraction(self.numerator, self.denominator or 1)

    def __str__(self) -> str:
        plain = f"{self.numerator}/{self.denominator}"
        if not self.added_to_part:
            return plain
        above = f"{self.part} + {self.added_to_part}"
        below = f"{self.total} + {self.added_to_total}"
        return f"({above})/({below}) = {plain}"


def product(factors: Iterable[tuple[Ratio, int]]) -> Fraction:
    """Multiplies each ratio in as often as it says, taking equal ones together as one power."""
    powers: Counter[Ratio] = Counter()
    for ratio, times in factors:
        powers[ratio] += times
    return math.prod((ratio.value**times for ratio, times in powers.items()), start=Fraction(1))


def log(value: Fraction) -> float:
    return math.log(value.numerator) - math.log(value.denominator) if value else -math.inf


def in_full(value: Fraction) -> str:
    """Such as "4/847". Decimal writes integers of any length, where str stops at 4,300 digits."""
    if value.denominator == 1:
        return str(value)
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"


def in_brief(value: Fraction) -> str:
    """Such as "4/847 ≈ 0.00472", without the fraction when that is too long to read."""
    if value.denominator == 1:
        return str(value)
    rounded = _THREE_FIGURES.divide(Decimal(value.numerator), Decimal(value.denominator))
    if value.denominator >= _LONGEST_READABLE:
        return f"≈ {rounded:g}"
    return f"{value} {'=' if rounded == value else '≈'} {rounded:g}"


def log_text(value: Fraction) -> str:
    return f"{log(value):.3f}".replace("inf", "∞").replace("-", "−")
