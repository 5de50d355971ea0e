"""What HTML's elements do by default."""

from typing import Final


class Gap:
    """What parts two pieces of text; of several, the widest wins. (An enum is slower.)"""

    NONE: Final = 0
    SPACE: Final = 1
    LINE: Final = 2
    PARAGRAPH: Final = 3


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


TABLE_PARTS = names("table caption thead tbody tfoot tr td th")
PREFORMATTED = names("pre xmp listing plaintext textarea")
NEVER_SHOWN = names(
    "-comment -doctype head title style script template iframe noembed noframes datalist desc "
    "metadata defs rp meta link base"
)
_PARAGRAPHS = names("p h1 h2 h3 h4 h5 h6 blockquote pre xmp listing plaintext hr dl figure")
_LINES = names(
    "address article aside caption center dd details dir div dt fieldset figcaption footer form "
    "header legend li main marquee menu nav ol section summary table tr ul"
)
GAPS: dict[str, int] = {
    **dict.fromkeys(names("td th button option select textarea text"), Gap.SPACE),
    **dict.fromkeys(_LINES, Gap.LINE),
    **dict.fromkeys(_PARAGRAPHS, Gap.PARAGRAPH),
}
DISPLAY_GAPS: dict[str, int] = {
    "inline": Gap.NONE,
    "table-cell": Gap.SPACE,
    **dict.fromkeys(names("block flex grid list-item table table-row"), Gap.LINE),
}


def attribute_css(tag: str, attributes: dict[str, str | None]) -> str:
    """The attributes from before CSS, as the declarations that they stand for."""
    css = "display:none;" if "hidden" in attributes else ""
    if tag == "font":
        if attributes.get("size"):
            css += "font-size:medium;"  # even the smallest of these can be read
        if colour := attributes.get("color"):
            css += f"color:{colour};"
    elif tag in TABLE_PARTS or tag in ("body", "marquee"):
        if colour := attributes.get("bgcolor"):
            css += f"background-color:{colour};"
        if attributes.get("background"):
            css += "background-image:unknown;"
        if tag == "body" and (colour := attributes.get("text")):
            css += f"color:{colour};"
    elif tag == "a" and "href" in attributes:
        css += "color:unknown;"  # each mail program has its own
    return css
