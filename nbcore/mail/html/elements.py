"""What HTML's elements do by default."""

from typing import Final

from nbcore.mail.html.values import Colour

# What parts two pieces of text. Of several gaps in a row, the widest wins.
NO_GAP: Final = 0
SPACE: Final = 1
LINE: Final = 2
PARAGRAPH: Final = 3


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


TABLE_PARTS: Final = names("table caption thead tbody tfoot tr td th")
PREFORMATTED: Final = names("pre xmp listing plaintext textarea")
NEVER_SHOWN: Final = names(
    "-comment -doctype head title style script template iframe noembed noframes datalist desc "
    "metadata defs rp meta link base"
)
_PARAGRAPHS: Final = names("p h1 h2 h3 h4 h5 h6 blockquote pre xmp listing plaintext hr dl figure")
_LINES: Final = names(
    "address article aside caption center dd details dir div dt fieldset figcaption footer form "
    "header legend li main marquee menu nav ol section summary table tr ul"
)
GAPS: Final = {
    **dict.fromkeys(names("td th button option select textarea text"), SPACE),
    **dict.fromkeys(_LINES, LINE),
    **dict.fromkeys(_PARAGRAPHS, PARAGRAPH),
}
DISPLAY_GAPS: Final = {
    "inline": NO_GAP,
    "table-cell": SPACE,
    **dict.fromkeys(names("block flex grid list-item table table-row"), LINE),
}
BOXES: Final = frozenset(GAPS) | TABLE_PARTS | names("html body dialog img input svg video")

# What elements do not inherit, of all that can hide text.
RESETS: Final = {
    **dict.fromkeys(
        names("button input select textarea"), "font-size:medium;color:unknown;text-indent:0;"
    ),
    "table": "text-indent:0;",
}
_SHOWS_NO_WORDS: Final = names(
    "checkbox color date datetime-local file hidden image month number password radio range time "
    "week"
)
_LONGEST_INPUT: Final = 200  # characters: a field has one line

STYLING: Final = names("background bgcolor color dir hidden href size style text")  # attributes
_HAS_BACKGROUND: Final = TABLE_PARTS | {"body", "marquee"}


def resets_in_quirks_mode(ink: Colour | None) -> dict[str, str]:
    """There a table starts again from the usual size, and from the body's colour."""
    colour = f"rgba({ink.red},{ink.green},{ink.blue},{ink.alpha})" if ink else "unknown"
    return RESETS | {"table": f"{RESETS['table']}font-size:medium;color:{colour};"}


def input_text(attributes: dict[str, str | None]) -> str:
    """The words on a button or in a field."""
    if (attributes.get("type") or "").lower() in _SHOWS_NO_WORDS:
        return ""
    return (attributes.get("value") or attributes.get("placeholder") or "").strip()[:_LONGEST_INPUT]


def attribute_css(tag: str, attributes: dict[str, str | None], sheet_css: str) -> str:
    """All of an element's declarations, weakest first: old attributes, sheets, its own style."""
    is_closed = tag == "dialog" and "open" not in attributes
    css = "display:none;" if is_closed or "hidden" in attributes else ""
    if "dir" in attributes:
        bidi = "isolate-override" if tag == "bdo" else "isolate"
        css += f"direction:{attributes['dir']};unicode-bidi:{bidi};"
    if tag == "font":
        if attributes.get("size"):
            css += "font-size:medium;"  # even the smallest of these can be read
        if "color" in attributes:
            css += f"color:{attributes['color'] or ''};"
    elif tag in _HAS_BACKGROUND:
        if "bgcolor" in attributes:
            css += f"background-color:{attributes['bgcolor'] or ''};"
        if attributes.get("background"):
            css += "background-image:unknown;"
        if tag == "body":
            css += f"color:{attributes.get('text') or ''};"
    elif tag == "a" and "href" in attributes:
        css += "color:unknown;"  # each mail program has its own
    return css + sheet_css + (attributes.get("style") or "")
