"""What an element's own CSS says, worked out once for all the elements that have that CSS."""

import re
from functools import lru_cache
from typing import Final

from nbcore.mail.html.declarations import IN_DOUBT, UNKNOWN, read_declarations
from nbcore.mail.html.elements import BOXES, TABLE_PARTS, names
from nbcore.mail.html.values import DEFAULT_FONT_SIZE, NUMBER, Colour, read_colour, read_length

FAINTEST: Final = 0.06  # opacity
_SMALLEST_PICTURE: Final = 10  # pixels
_OFF_SCREEN: Final = 900  # pixels
_PAGE_WIDTH: Final = 1000
_MOST_CACHED: Final = 10_000
_LONGEST_CACHED: Final = 2000  # characters
_CAN_REMOVE: Final = names("clip clip-path margin-left margin-top opacity position transform")
_BLOCKS: Final = names("block flex flow-root grid inline-block inline-flex inline-grid list-item")
_PLACED: Final = ("absolute", "fixed")
_OVERFLOWS: Final = names("overflow overflow-x overflow-y")
_REPAINTS_TEXT: Final = names("text-shadow text-fill-color text-stroke text-stroke-color")
_REPAINTS_BOX: Final = names("background-image filter mix-blend-mode")
_SIZES: Final = ("height", "max-height", "width", "max-width")
_INHERITED: Final = names("inherit unset currentcolor")
_SAME_SIZE: Final = _INHERITED | names("smaller larger")
_NO_BACKGROUND: Final = _INHERITED | names("none transparent initial")
_VISIBILITY: Final = {"visible": True, "initial": True, "hidden": False, "collapse": False}
_RIGHT_TO_LEFT: Final = {"rtl": True, "ltr": False}
_CLIPPED: Final = re.compile(r"rect\((?:[\s,]*+[01](?:px)?){4}\s*+\)")
_CLIPPED_BY_PATH: Final = re.compile(
    rf"{_CLIPPED.pattern}|inset\((?:[5-9]\d|100)%|circle\(0\b(?!\.)"
)
_TRANSFORMED_AWAY: Final = re.compile(
    r"scale[xy]?\(\s*+0(?:\.0++)?\s*+[,)]|translate[xy]?\(\s*+-\d{4}"
)
_MAY_BE_ROOM: Final = re.compile(rf"[\d(]|content|inherit|stretch|{UNKNOWN}")
_OPACITY: Final = re.compile(rf"({NUMBER})(%?)")


class OwnStyle:
    """A switch that is None is inherited. A colour that is None cannot be worked out."""

    def __init__(self, declared: dict[str, str], possible: dict[str, str]) -> None:
        """`possible` is what is declared if the rules in doubt apply too. Either can show text."""
        self.declared = declared
        self._possible = possible
        self.display = declared.get("display", "")
        self.may_remove = _is_removed("div", declared)  # whatever removes any tag removes this one
        # The font's size is these pixels, and this share of the parent's.
        self.font_pixels, self.font_share = _font_size(declared.get("font-size", "inherit"))
        self.possible_pixels, self.possible_share = _font_size(possible.get("font-size", "inherit"))
        self.has_colour, self.colour = _colour(declared)
        self.has_background, self.background = _background(declared)
        self.visible = _VISIBILITY.get(possible.get("visibility", ""))
        indent, spacing = possible.get("text-indent"), declared.get("white-space")
        self._indented_away = _pixels(indent) <= -_OFF_SCREEN if indent else None
        self.preformatted = spacing.startswith("pre") if spacing else None
        self.right_to_left = _RIGHT_TO_LEFT.get(declared.get("direction", ""))
        self.bidi = declared.get("unicode-bidi", "normal")
        self.inherits_all = (
            not (self.has_colour or self.has_background or indent or spacing)
            and self.font_share == self.possible_share == 1
            and self.visible is None
            and self.right_to_left is None
            and self.bidi == "normal"
        )

    def removes(self, tag: str) -> bool:
        return _is_removed(tag, self.declared) and _is_removed(tag, self._possible)

    def indents_away(self, tag: str, inherited: bool) -> bool:
        if self._indented_away is None:
            return inherited
        return self._indented_away and (inherited or _is_box(tag, self.declared))

    def is_speck(self, attributes: dict[str, str | None]) -> bool:
        """Whether a picture or a field is too small to show any of its words."""
        return any(
            _pixels(self.declared.get(name) or attributes.get(name), _PAGE_WIDTH)
            < _SMALLEST_PICTURE
            for name in _SIZES
        )


_known: Final[dict[str, OwnStyle]] = {}


def own_style(css: str) -> OwnStyle:
    """Cached in a plain dict, since most elements come here and `lru_cache` costs twice as much."""
    style = _known.get(css)
    if style is None:
        declared = read_declarations(css)
        possible = read_declarations(css.replace(IN_DOUBT, "")) if IN_DOUBT in css else declared
        style = OwnStyle(declared, possible)
        if len(_known) >= _MOST_CACHED:
            _known.clear()
        if len(css) < _LONGEST_CACHED:
            _known[css] = style
    return style


@lru_cache(maxsize=256)
def _font_size(value: str) -> tuple[float, float]:
    if value in _SAME_SIZE:
        return 0.0, 1.0
    pixels = read_length(value, 0, 0)
    if pixels is None:
        return DEFAULT_FONT_SIZE, 0.0
    return pixels, 0.0 if pixels else read_length(value, 1, 1) or 0.0


def _colour(declared: dict[str, str]) -> tuple[bool, Colour | None]:
    if declared.get("background-clip") == "text" or _has_any(declared, _REPAINTS_TEXT):
        return True, None
    value = declared.get("color", "inherit")
    return (False, None) if value in _INHERITED else (True, read_colour(value))


def _background(declared: dict[str, str]) -> tuple[bool, Colour | None]:
    if _has_any(declared, _REPAINTS_BOX) or "inset" in declared.get("box-shadow", ""):
        return True, None
    value = declared.get("background-color", "none")
    if value in _NO_BACKGROUND:
        # Something that is moved may lie over anything.
        is_placed = declared.get("position", "") in _PLACED
        return is_placed or _pixels(declared.get("margin-top")) < -20, None
    colour = read_colour(value)
    if colour and colour.alpha < 1:
        return colour.alpha >= FAINTEST, None
    return True, colour


def _has_any(declared: dict[str, str], properties: frozenset[str]) -> bool:
    if properties.isdisjoint(declared):
        return False
    return any(declared.get(name, "none") not in ("none", "normal") for name in properties)


def _is_box(tag: str, declared: dict[str, str]) -> bool:
    """Text in a line has no size, indent or transform of its own."""
    if declared.get("position", "") in _PLACED or declared.get("float", "") in ("left", "right"):
        return True
    display = declared.get("display")
    return tag in BOXES if display is None else display in _BLOCKS or "table" in display


def _is_removed(tag: str, declared: dict[str, str]) -> bool:
    display = declared.get("display", "")
    if display in ("none", "contents"):  # the second leaves no box for anything to act on
        return display == "none"
    # Tables grow to fit what they hold.
    is_table = tag in TABLE_PARTS or "table" in display
    if not is_table and _is_collapsed(declared) and _is_box(tag, declared):
        return True
    if _CAN_REMOVE.isdisjoint(declared):
        return False
    opacity = _OPACITY.fullmatch(declared["opacity"]) if "opacity" in declared else None
    if opacity and float(opacity[1]) / (100 if opacity[2] else 1) < FAINTEST:
        return True
    if "clip-path" in declared and _CLIPPED_BY_PATH.match(declared["clip-path"]):
        return True
    if declared.get("position", "") in _PLACED and _CLIPPED.match(declared.get("clip", "")):
        return True
    is_box = _is_box(tag, declared)
    if is_box and "transform" in declared and _TRANSFORMED_AWAY.search(declared["transform"]):
        return True
    return _is_off_screen(declared, is_box)


def _is_collapsed(declared: dict[str, str]) -> bool:
    if _OVERFLOWS.isdisjoint(declared):
        return False
    if not any(declared.get(name) in ("hidden", "clip", "auto", "scroll") for name in _OVERFLOWS):
        return False
    if max(_room(declared, "padding-top"), _room(declared, "padding-bottom")) > 10:
        return False  # a box whose padding gives it its height
    return any(
        0 <= _pixels(declared.get(name), _PAGE_WIDTH) <= 2
        and _room(declared, "min-" + name.removeprefix("max-")) <= 2
        for name in _SIZES
    )


def _room(declared: dict[str, str], name: str) -> float:
    """The pixels that a property keeps open, which may be many if they cannot be worked out."""
    value = declared.get(name, "")
    return _pixels(value, _PAGE_WIDTH if _MAY_BE_ROOM.search(value) else 0)


def _is_off_screen(declared: dict[str, str], is_box: bool) -> bool:
    left = _pixels(declared.get("margin-left"))
    top = _pixels(declared.get("margin-top")) if is_box else 0.0
    if declared.get("position", "") in ("absolute", "fixed", "relative"):
        left += _pixels(declared.get("left")) or -_pixels(declared.get("right"))
        top += _pixels(declared.get("top"))
    return min(left, top) <= -_OFF_SCREEN or left >= 4 * _OFF_SCREEN


def _pixels(value: str | None, otherwise: float = 0) -> float:
    length = _length(value[:_LONGEST_CACHED]) if value else None
    return otherwise if length is None else length


@lru_cache(maxsize=1024)
def _length(value: str) -> float | None:
    return read_length(value, DEFAULT_FONT_SIZE, _PAGE_WIDTH / 2)
