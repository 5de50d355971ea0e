"""The little of an element's styling that the reader shows."""

import re

from nbcore.mail.html.elements import names
from nbcore.mail.html.own_style import OwnStyle
from nbcore.mail.html.style import Style
from nbcore.mail.html.values import DEFAULT_FONT_SIZE, read_length
from nbcore.mail.shape import Look

_BY_TAG = {
    **dict.fromkeys(names("b strong th h4 h5 h6"), Look.BOLD),
    **dict.fromkeys(names("i em cite"), Look.ITALIC),
    **dict.fromkeys(names("s strike del"), Look.STRUCK),
    **dict.fromkeys(names("pre code tt kbd"), Look.FIXED_WIDTH),
    **dict.fromkeys(names("h2 h3"), Look.HEADING),
    "h1": Look.TITLE,
    "small": Look.SMALL,
}
_DECLARED = re.compile(r"(?<![\w-])(font-weight|font-style|text-decoration)\s*+:\s*+([\w-]++)")
_SWITCHES = {
    "font-weight": (Look.BOLD, names("bold bolder 600 700 800 900")),
    "font-style": (Look.ITALIC, names("italic oblique")),
    "text-decoration": (Look.STRUCK, names("line-through")),
}
_SIZES = Look.SMALL | Look.HEADING | Look.TITLE
_SMALL, _HEADING, _TITLE, _ICON = 12, 20, 26, 64  # pixels
_BORDER = re.compile(r"(?<![\w-])border(?:-radius)?\s*+:\s*+[1-9]")


def look_of(inherited: Look, tag: str, css: str, own: OwnStyle, style: Style) -> Look:
    look = inherited | _BY_TAG.get(tag, Look.PLAIN)
    if not css:
        return look
    for name, value in _DECLARED.findall(css.lower()):
        switch, on = _SWITCHES[name]
        if value != "inherit":
            look = look | switch if value in on else look & ~switch
    if "font-size" in own.declared:
        look &= ~_SIZES
        if style.font_size >= _HEADING or tag in ("h1", "h2", "h3"):
            look |= Look.TITLE if style.font_size >= _TITLE else Look.HEADING
        elif style.font_size <= _SMALL:
            look |= Look.SMALL
    return look


def is_boxed(css: str, style: Style, parent: Style) -> bool:
    """Whether it has a colour or a border of its own, as a button does."""
    return style.background not in (parent.background, None) or bool(_BORDER.search(css))


def is_icon(attributes: dict[str, str | None], own: OwnStyle) -> bool:
    sizes = (own.declared.get(name) or attributes.get(name) or "" for name in ("width", "height"))
    known = [pixels for size in sizes if (pixels := read_length(size, DEFAULT_FONT_SIZE, 600))]
    return bool(known) and max(known) <= _ICON
