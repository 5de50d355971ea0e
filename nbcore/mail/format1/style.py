"""Whether format 1 took an element to be visible."""

import re
from typing import NamedTuple

from nbcore.mail.format1.declarations import read_declarations
from nbcore.mail.format1.elements import (
    DISPLAY_GAPS,
    GAPS,
    LINE,
    NO_GAP,
    PREFORMATTED,
    SPACE,
    TABLE_PARTS,
    names,
)
from nbcore.mail.html.values import DEFAULT_FONT_SIZE, NUMBER, Colour, read_colour, read_length

_SMALLEST_FONT = 3.5  # pixels; the smallest print in real mail is about twice this
_FAINTEST = 0.06  # opacity
_LEAST_CONTRAST = 16  # of 255, in the channel that differs most
_OFF_SCREEN = 900  # pixels
_PAGE_WIDTH = 1000
_CAN_REMOVE = names(
    "clip clip-path display margin-left margin-top opacity overflow overflow-x overflow-y position "
    "transform"
)
_UNSEEN = ("hidden", "collapse")
_INHERITED = ("inherit", "unset", "currentcolor")
_CLIPPED = re.compile(
    r"rect\((?:[\s,]*+[01](?:px)?){4}\s*+\)|inset\((?:[5-9]\d|100)%|circle\(0\b(?!\.)"
)
_TRANSFORMED_AWAY = re.compile(r"scale[xy]?\(\s*+0(?:\.0++)?\s*+[,)]|translate[xy]?\(\s*+-\d{4}")
_OPACITY = re.compile(rf"({NUMBER})(%?)")


class Style(NamedTuple):
    gap: int = NO_GAP  # what the element puts between itself and its neighbours
    font_size: float = DEFAULT_FONT_SIZE
    colour: Colour | None = Colour(0, 0, 0)
    background: Colour | None = Colour(255, 255, 255)
    visible: bool = True
    indented_away: bool = False
    preformatted: bool = False

    def takes_room(self) -> bool:
        return self.font_size >= _SMALLEST_FONT and not self.indented_away

    def shows_text(self) -> bool:
        if not (self.visible and self.takes_room()):
            return False
        ink, paper = self.colour, self.background
        if ink and paper:
            contrast = max(abs(ink[channel] - paper[channel]) for channel in range(3))
            return contrast * ink.alpha >= _LEAST_CONTRAST
        return not ink or ink.alpha >= _FAINTEST


def style_of(parent: Style, tag: str, css: str) -> Style | None:
    """An element's style, or None if neither it nor anything inside it can be seen."""
    own = read_declarations(css) if css else {}
    if not _CAN_REMOVE.isdisjoint(own) and _is_removed(tag, own):
        return None
    visibility = own.get("visibility")
    indent, spacing = own.get("text-indent"), own.get("white-space")
    return Style(
        _gap(tag, own.get("display", ""), parent),
        _font_size(own.get("font-size"), parent.font_size),
        _colour(own, parent.colour),
        _background(own, parent.background),
        visibility in ("visible", "initial") or (parent.visible and visibility not in _UNSEEN),
        _pixels(indent) <= -_OFF_SCREEN if indent else parent.indented_away,
        spacing.startswith("pre") if spacing else parent.preformatted or tag in PREFORMATTED,
    )


def _gap(tag: str, display: str, parent: Style) -> int:
    usual = GAPS.get(tag, NO_GAP)
    if display == "inline-block" and not parent.takes_room():
        return usual or SPACE  # menus shrink the spaces between their items, and pad them instead
    asked = DISPLAY_GAPS.get(display, usual)
    return max(usual, asked) if asked >= LINE else asked


def _font_size(value: str | None, inherited: float) -> float:
    if not value or value in (*_INHERITED, "smaller", "larger"):
        return inherited
    size = read_length(value, inherited, inherited)
    return DEFAULT_FONT_SIZE if size is None or size < 0 else size


def _colour(own: dict[str, str], inherited: Colour | None) -> Colour | None:
    if own.get("background-clip") == "text" or own.get("text-shadow", "none") != "none":
        return None
    value = own.get("color", "inherit")
    return inherited if value in _INHERITED else read_colour(value)


def _background(own: dict[str, str], behind: Colour | None) -> Colour | None:
    if own.get("background-image", "none") != "none":
        return None
    value = own.get("background-color", "none")
    if value in ("none", "transparent", "initial", *_INHERITED):
        # Something that is moved may lie over anything.
        moved = own.get("position") in ("absolute", "fixed") or _pixels(own.get("margin-top")) < -20
        return None if moved else behind
    colour = read_colour(value)
    if colour and colour.alpha < 1:
        return behind if colour.alpha < _FAINTEST else None
    return colour


def _is_removed(tag: str, own: dict[str, str]) -> bool:
    opacity = "opacity" in own and _OPACITY.fullmatch(own["opacity"])
    return bool(
        own.get("display") == "none"
        or (opacity and float(opacity[1]) / (100 if opacity[2] else 1) < _FAINTEST)
        or (tag not in TABLE_PARTS and _is_collapsed(own))  # tables grow to fit what they hold
        or _is_off_screen(own)
        or _CLIPPED.match(own.get("clip-path") or own.get("clip", ""))
        or _TRANSFORMED_AWAY.search(own.get("transform", ""))
    )


def _is_collapsed(own: dict[str, str]) -> bool:
    overflow = (own.get(name) for name in ("overflow", "overflow-x", "overflow-y"))
    if not any(value in ("hidden", "clip", "auto", "scroll") for value in overflow):
        return False
    if max(_pixels(own.get("padding-top")), _pixels(own.get("padding-bottom"))) > 10:
        return False  # a box whose padding gives it its height
    sizes = (own.get(name) for name in ("height", "max-height", "width", "max-width"))
    return any(0 <= _pixels(size, otherwise=_PAGE_WIDTH) <= 2 for size in sizes)


def _is_off_screen(own: dict[str, str]) -> bool:
    left, top = _pixels(own.get("margin-left")), _pixels(own.get("margin-top"))
    if own.get("position") in ("absolute", "fixed", "relative"):
        left += _pixels(own.get("left")) or -_pixels(own.get("right"))
        top += _pixels(own.get("top"))
    return min(left, top) <= -_OFF_SCREEN or left >= 4 * _OFF_SCREEN


def _pixels(value: str | None, otherwise: float = 0) -> float:
    length = read_length(value, DEFAULT_FONT_SIZE, _PAGE_WIDTH / 2) if value else None
    return otherwise if length is None else length
