"""CSS colours and lengths. None stands for a value that cannot be worked out.

Frozen, since format1 reads with it.
"""

import colorsys
import re
from functools import lru_cache
from typing import NamedTuple

import webcolors

DEFAULT_FONT_SIZE = 16.0
NUMBER = r"[-+]?(?:\d{1,12}(?:\.\d*+)?|\.\d++)"
_HEX = re.compile(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{8})|#?[0-9a-f]{6}")
_FUNCTION = re.compile(r"(rgb|hsl)a?\(([^()]*+)\)")
_ARGUMENT = re.compile(rf"({NUMBER})(%?)")
_LENGTH = re.compile(rf"({NUMBER})([a-z%]*+)")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78}
_PIXELS |= {"rem": DEFAULT_FONT_SIZE, "vw": 8, "vh": 8}
_EMS = {"em": 1, "ex": 0.5, "ch": 0.5}


class Colour(NamedTuple):
    red: float
    green: float
    blue: float
    alpha: float = 1


@lru_cache(maxsize=1024)
def read_colour(value: str) -> Colour | None:
    if _HEX.fullmatch(value):
        digits = value.removeprefix("#")
        channels = bytes.fromhex(digits if len(digits) > 4 else "".join(d * 2 for d in digits))
        return Colour(channels[0], channels[1], channels[2], (channels + b"\xff")[3] / 255)
    if function := _FUNCTION.fullmatch(value):
        return _functional_colour(function[1], _ARGUMENT.findall(function[2]))
    if value == "transparent":
        return Colour(0, 0, 0, 0)
    try:
        return Colour(*webcolors.name_to_rgb(value))
    except ValueError:
        return None


def _functional_colour(space: str, arguments: list[tuple[str, str]]) -> Colour | None:
    if len(arguments) not in (3, 4):
        return None
    ranges = (255, 255, 255, 1) if space == "rgb" else (360, 100, 100, 1)
    shares = [
        min(max(float(number) / (100 if percent else top), 0), 1)
        for (number, percent), top in zip(arguments, ranges, strict=False)
    ]
    first, second, third, alpha = [*shares, 1][:4]
    if space == "hsl":
        first, second, third = colorsys.hls_to_rgb(first, third, second)
    return Colour(first * 255, second * 255, third * 255, alpha)


def read_length(value: str, font_size: float, whole: float) -> float | None:
    """In pixels, where `whole` is what 100% stands for."""
    length = _LENGTH.fullmatch(value)
    if not length:
        return None
    number, unit = float(length[1]), length[2]
    if unit == "%":
        return number * whole / 100
    if unit in _EMS:
        return number * _EMS[unit] * font_size
    return number * _PIXELS[unit] if unit in _PIXELS else None
