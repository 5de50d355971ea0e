"""Works out whether an element can be seen, from its own CSS and what it inherits."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from nbcore.mail.html.declarations import read_declarations
from nbcore.mail.html.elements import (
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
_SMALLEST_PICTURE = 10  # pixels
_FAINTEST = 0.06  # opacity
_LEAST_CONTRAST = 16  # of 255, in the channel that differs most
_OFF_SCREEN = 900  # pixels
_PAGE_WIDTH = 1000
_CAN_REMOVE = names(
    "clip clip-path display margin-left margin-top opacity overflow overflow-x overflow-y position "
    "transform"
)
_REPAINTS_TEXT = names("text-shadow text-fill-color text-stroke text-stroke-color")
_REPAINTS_BOX = names("background-image filter mix-blend-mode")
_DRAWINGS = ("svg", "v:")  # their shapes may lie behind their text
_SIZES = ("height", "max-height", "width", "max-width")
_UNSEEN = ("hidden", "collapse")
_INHERITED = ("inherit", "unset", "currentcolor")
_CLIPPED = re.compile(
    r"rect\((?:[\s,]*+[01](?:px)?){4}\s*+\)|inset\((?:[5-9]\d|100)%|circle\(0\b(?!\.)"
)
_TRANSFORMED_AWAY = re.compile(r"scale[xy]?\(\s*+0(?:\.0++)?\s*+[,)]|translate[xy]?\(\s*+-\d{4}")
_OPACITY = re.compile(rf"({NUMBER})(%?)")


@dataclass(slots=True, eq=False)
class Style:
    gap: int = NO_GAP  # what the element puts between itself and its neighbours
    font_size: float = DEFAULT_FONT_SIZE
    colour: Colour | None = Colour(0, 0, 0)  # noqa: RUF009 (a tuple)
    background: Colour | None = Colour(255, 255, 255)  # noqa: RUF009
    visible: bool = True
    indented_away: bool = False
    preformatted: bool = False
    right_to_left: bool = False
    backwards: bool = False  # an override lays its letters out from right to left
    takes_room: bool = field(init=False)
    shows_text: bool = field(init=False)
    is_usual: bool = field(init=False)

    def __post_init__(self) -> None:
        self.takes_room = self.font_size >= _SMALLEST_FONT and not self.indented_away
        self.shows_text = self.visible and self.takes_room and self._stands_out()
        self.is_usual = self.shows_text and not (self.preformatted or self.backwards)

    def _stands_out(self) -> bool:
        ink, paper = self.colour, self.background
        if ink and paper:
            contrast = max(abs(ink[channel] - paper[channel]) for channel in range(3))
            return contrast * ink.alpha >= _LEAST_CONTRAST
        return not ink or ink.alpha >= _FAINTEST


# Equal styles are one object, so that the cache below can know them by identity.
_shared_style = lru_cache(maxsize=4096)(Style)
PAGE = Style()


def style_of(parent: Style, tag: str, css: str) -> Style | None:
    """An element's style, or None if neither it nor anything inside it can be seen."""
    own = read_declarations(css)
    if not _CAN_REMOVE.isdisjoint(own) and _is_removed(tag, own):
        return None
    visibility = own.get("visibility")
    indent, spacing = own.get("text-indent"), own.get("white-space")
    gap = _gap(tag, own.get("display", ""), parent)
    direction = own.get("direction")
    right_to_left = direction == "rtl" or (parent.right_to_left and direction != "ltr")
    return _shared_style(
        gap,
        _font_size(own.get("font-size"), parent.font_size),
        _colour(own, parent.colour),
        None if tag.startswith(_DRAWINGS) else _background(own, parent.background),
        visibility in ("visible", "initial") or (parent.visible and visibility not in _UNSEEN),
        _pixels(indent) <= -_OFF_SCREEN if indent else parent.indented_away,
        spacing.startswith("pre") if spacing else parent.preformatted or tag in PREFORMATTED,
        right_to_left,
        right_to_left
        if "override" in own.get("unicode-bidi", "")
        else parent.backwards and _is_in_line(tag, own, gap),
    )


cached_style = lru_cache(maxsize=8192)(style_of)


def is_speck(attributes: dict[str, str | None], css: str) -> bool:
    """Whether a picture is too small to show any of its alt text."""
    own = read_declarations(css)
    sizes = (own.get(name) or attributes.get(name) for name in _SIZES)
    return any(_pixels(size, otherwise=_PAGE_WIDTH) < _SMALLEST_PICTURE for size in sizes)


def _gap(tag: str, display: str, parent: Style) -> int:
    usual = GAPS.get(tag, NO_GAP)
    if display == "inline-block" and not parent.takes_room:
        return usual or SPACE  # menus shrink the spaces between their items, and pad them instead
    asked = DISPLAY_GAPS.get(display, usual)
    return max(usual, asked) if asked >= LINE else asked


def _is_in_line(tag: str, own: Mapping[str, str], gap: int) -> bool:
    """An override reaches neither into a box nor into text with a direction of its own."""
    is_box = gap or own.get("display", "inline") != "inline"
    return not is_box and tag != "bdi" and own.get("unicode-bidi", "normal") == "normal"


def _font_size(value: str | None, inherited: float) -> float:
    if not value or value in (*_INHERITED, "smaller", "larger"):
        return inherited
    size = read_length(value, inherited, inherited)
    return DEFAULT_FONT_SIZE if size is None or size < 0 else size


def _colour(own: Mapping[str, str], inherited: Colour | None) -> Colour | None:
    if own.get("background-clip") == "text" or _has_any(own, _REPAINTS_TEXT):
        return None
    value = own.get("color", "inherit")
    return inherited if value in _INHERITED else read_colour(value)


def _background(own: Mapping[str, str], behind: Colour | None) -> Colour | None:
    if _has_any(own, _REPAINTS_BOX) or "inset" in own.get("box-shadow", ""):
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


def _has_any(own: Mapping[str, str], properties: frozenset[str]) -> bool:
    if properties.isdisjoint(own):
        return False
    return any(own.get(name, "none") not in ("none", "normal") for name in properties)


def _is_removed(tag: str, own: Mapping[str, str]) -> bool:
    opacity = "opacity" in own and _OPACITY.fullmatch(own["opacity"])
    return bool(
        own.get("display") == "none"
        or (opacity and float(opacity[1]) / (100 if opacity[2] else 1) < _FAINTEST)
        or (tag not in TABLE_PARTS and _is_collapsed(own))  # tables grow to fit what they hold
        or _is_off_screen(own)
        or _CLIPPED.match(own.get("clip-path") or own.get("clip", ""))
        or _TRANSFORMED_AWAY.search(own.get("transform", ""))
    )


def _is_collapsed(own: Mapping[str, str]) -> bool:
    overflow = (own.get(name) for name in ("overflow", "overflow-x", "overflow-y"))
    if not any(value in ("hidden", "clip", "auto", "scroll") for value in overflow):
        return False
    if max(_pixels(own.get("padding-top")), _pixels(own.get("padding-bottom"))) > 10:
        return False  # a box whose padding gives it its height
    sizes = (own.get(name) for name in _SIZES)
    return any(0 <= _pixels(size, otherwise=_PAGE_WIDTH) <= 2 for size in sizes)


def _is_off_screen(own: Mapping[str, str]) -> bool:
    left, top = _pixels(own.get("margin-left")), _pixels(own.get("margin-top"))
    if own.get("position") in ("absolute", "fixed", "relative"):
        left += _pixels(own.get("left")) or -_pixels(own.get("right"))
        top += _pixels(own.get("top"))
    return min(left, top) <= -_OFF_SCREEN or left >= 4 * _OFF_SCREEN


def _pixels(value: str | None, otherwise: float = 0) -> float:
    length = read_length(value, DEFAULT_FONT_SIZE, _PAGE_WIDTH / 2) if value else None
    return otherwise if length is None else length
