"""Reads CSS declarations, keeping the properties that can hide text, turn it or break a line."""

import re
from functools import lru_cache
from typing import Final

from nbcore.mail.html.elements import names
from nbcore.mail.html.values import NUMBER, read_colour

UNKNOWN: Final = "unknown"
# Before the name of a property, in a rule that may not apply. No page's text can hold it.
IN_DOUBT: Final = "\0"
_SHORTHANDS: Final = names("background font margin padding")
_PREFIXED: Final = names(
    "background-clip box-shadow clip-path filter opacity text-fill-color text-stroke "
    "text-stroke-color transform"
)
_PLAIN: Final = names(
    "background-color background-image clip color direction display float font-size height left "
    "margin-left margin-top max-height max-width min-height min-width mix-blend-mode overflow "
    "overflow-x overflow-y padding-bottom padding-top position right text-indent text-shadow top "
    "unicode-bidi visibility white-space width"
)
_PROPERTIES: Final = {name: name for name in _SHORTHANDS | _PREFIXED | _PLAIN} | {
    f"-webkit-{name}": name for name in _PREFIXED
}
# A browser skips a value with none of these in it, so an earlier `none` stands.
_MAY_BE_A_DISPLAY: Final = re.compile(
    r"none|block|inline|table|flex|grid|flow|list-item|contents|ruby|run-in|math|^-|\("
    r"|inherit|initial|unset|revert"
)
_COMMENT: Final = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING: Final = re.compile(r"""'[^'\n]*+'|"[^"\n]*+\"""")
_ESCAPE: Final = re.compile(r"\\([0-9a-f]{1,6})\s?|\\(?=[g-z])")
_WORD: Final = re.compile(r"[^\s(]++(?:\([^()]*+\)?)?")
_FONT_SIZE: Final = re.compile(
    rf"(?<!\S)(?:{NUMBER}(?!deg)[a-z%]++|0|(?:x++-)?(?:small|large)|medium)"
)
_LONGEST_VALUE: Final = 300


def without_comments(css: str) -> str:
    return _COMMENT.sub(" ", css) if "/*" in css else css


def read_declarations(css: str) -> dict[str, str]:
    """The winning value of each property, in lower case, with shorthands spelt out."""
    usual, important = by_priority(css)
    if important:
        usual.update(important)
    return usual


def by_priority(css: str) -> tuple[dict[str, str], dict[str, str]]:
    """The usual declarations, and the important ones."""
    css = without_comments(css.lower())
    if '"' in css or "'" in css:
        css = _STRING.sub("''", css)
    if "\\" in css:
        css = _ESCAPE.sub(_unescaped, css)
    usual: dict[str, str] = {}
    important: dict[str, str] = {}
    for declaration in css.split(";"):
        name, _, value = declaration.partition(":")
        if not (name := _PROPERTIES.get(name.strip(), "")):
            continue
        found = usual
        if "!" in value:
            value, _, priority = value.partition("!")
            found = important if priority.lstrip().startswith("important") else usual
        if not (value := value.strip()[:_LONGEST_VALUE]):
            continue
        if name in _SHORTHANDS:
            found.update(_spelt_out(name, value))
        elif name != "display" or _MAY_BE_A_DISPLAY.search(value):
            found[name] = value
    return usual, important


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16) % 128) if escape[1] else ""


@lru_cache(maxsize=1024)
def _spelt_out(name: str, value: str) -> dict[str, str]:
    if name == "background":
        words: list[str] = _WORD.findall(value)
        colour = next((word for word in words if read_colour(word)), "none")
        # A picture, or anything else whose colour cannot be worked out.
        has_picture = any("(" in word and not read_colour(word) for word in words)
        return {"background-color": colour, "background-image": UNKNOWN if has_picture else "none"}
    if name == "font":
        size = _FONT_SIZE.search(value)
        return {"font-size": size[0]} if size else {}
    sides = value.split()
    if name == "padding":
        return {"padding-bottom": sides[2] if len(sides) > 2 else sides[0]}
    return {"margin-top": sides[0], "margin-left": sides[3] if len(sides) > 3 else sides[:2][-1]}
