"""Works out whether an element can be seen, from its own style and what it inherits."""

from typing import Final

from nbcore.mail.html.elements import DISPLAY_GAPS, GAPS, LINE, NO_GAP, PREFORMATTED, SPACE
from nbcore.mail.html.own_style import FAINTEST, OwnStyle
from nbcore.mail.html.values import DEFAULT_FONT_SIZE, Colour

_SMALLEST_FONT: Final = 3.5  # pixels; the smallest print in real mail is about twice this
_LEAST_CONTRAST: Final = 16  # of 255, in the channel that differs most
_DRAWINGS: Final = ("svg", "v:")  # their shapes may lie behind their text


class Style:
    def __init__(
        self,
        font_size: float,
        colour: Colour | None,
        background: Colour | None,
        visible: bool = True,
        indented_away: bool = False,
        preformatted: bool = False,
        right_to_left: bool = False,
        backwards: bool = False,  # an override lays its letters out from right to left
    ) -> None:
        self.font_size = font_size
        self.colour = colour
        self.background = background
        self.visible = visible
        self.indented_away = indented_away
        self.preformatted = preformatted
        self.right_to_left = right_to_left
        self.backwards = backwards
        self.takes_room = font_size >= _SMALLEST_FONT and not indented_away
        self.shows_text = visible and self.takes_room and _stands_out(colour, background)
        self.is_usual = self.shows_text and not (preformatted or backwards)


def _stands_out(ink: Colour | None, paper: Colour | None) -> bool:
    if ink is None:
        return True
    if paper is None:
        return ink.alpha >= FAINTEST
    contrast = max(abs(ink.red - paper.red), abs(ink.green - paper.green))
    return max(contrast, abs(ink.blue - paper.blue)) * ink.alpha >= _LEAST_CONTRAST


PAGE: Final = Style(DEFAULT_FONT_SIZE, Colour(0, 0, 0), Colour(255, 255, 255))


def style_of(parent: Style, tag: str, own: OwnStyle) -> Style:
    is_drawing, is_preformatted = tag.startswith(_DRAWINGS), tag in PREFORMATTED
    if own.inherits_all and not (parent.backwards or is_preformatted or is_drawing):
        return parent
    font_size = own.font_pixels + own.font_share * parent.font_size
    if font_size < _SMALLEST_FONT:
        font_size = own.possible_pixels + own.possible_share * parent.font_size
    right_to_left = parent.right_to_left if own.right_to_left is None else own.right_to_left
    if "override" in own.bidi:
        backwards = right_to_left
    else:
        backwards = parent.backwards and _is_in_line(parent, tag, own)
    return Style(
        font_size if font_size >= 0 else DEFAULT_FONT_SIZE,
        own.colour if own.has_colour else parent.colour,
        None if is_drawing else own.background if own.has_background else parent.background,
        parent.visible if own.visible is None else own.visible,
        own.indents_away(tag, parent.indented_away),
        parent.preformatted or is_preformatted if own.preformatted is None else own.preformatted,
        right_to_left,
        backwards,
    )


def gap_of(parent: Style, tag: str, display: str) -> int:
    """What an element puts between itself and its neighbours."""
    usual = GAPS.get(tag, NO_GAP)
    if not display:
        return usual
    if display == "inline-block" and not parent.takes_room:
        return usual or SPACE  # menus shrink the spaces between their items, and pad them instead
    asked = DISPLAY_GAPS.get(display, usual)
    return max(usual, asked) if asked >= LINE else asked


def _is_in_line(parent: Style, tag: str, own: OwnStyle) -> bool:
    """An override reaches neither into a box nor into text with a direction of its own."""
    is_box = gap_of(parent, tag, own.display) or own.display not in ("", "inline")
    return not is_box and tag != "bdi" and own.bidi == "normal"
