"""Reads CSS declarations, keeping the properties that can hide text, turn it or break a line."""

import re
from functools import lru_cache
from typing import Final

from nbcore.mail.html.values import NUMBER, read_colour

UNKNOWN: Final = "unknown"
_PROPERTIES: Final = (
    "background(?:-color|-image|-clip)?|clip(?:-path)?|color|display|font(?:-size)?|left|right|top"
    "|margin(?:-left|-top)?|(?:max-)?(?:height|width)|opacity|overflow(?:-[xy])?|position"
    "|padding-(?:top|bottom)|text-(?:indent|shadow)|transform|visibility|white-space"
    "|box-shadow|direction|filter|mix-blend-mode|text-(?:fill-color|stroke(?:-color)?)|unicode-bidi"
)
_DECLARATION: Final = re.compile(
    rf"\s*+(?:-webkit-)?({_PROPERTIES})\s*+:([^;!]*+)(!\s*+important)?"
)
_COMMENT: Final = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING: Final = re.compile(r"""'[^'\n]*+'|"[^"\n]*+\"""")
_ESCAPE: Final = re.compile(r"\\([0-9a-f]{1,6})\s?|\\(?=[g-z])")
_WORD: Final = re.compile(r"[^\s(]++(?:\([^()]*+\)?)?")
_FONT_SIZE: Final = re.compile(
    rf"(?<!\S)(?:{NUMBER}(?!deg)[a-z%]++|0|(?:x++-)?(?:small|large)|medium)"
)
_LONGEST_VALUE: Final = 300
LONGEST_CACHED: Final = 2000  # characters of CSS, which bounds the caches' memory


def without_comments(css: str) -> str:
    return _COMMENT.sub(" ", css) if "/*" in css else css


def read_declarations(css: str) -> dict[str, str]:
    """The winning value of each property, in lower case, with shorthands spelt out."""
    css = without_comments(css.lower())
    if '"' in css or "'" in css:
        css = _STRING.sub("''", css)
    if "\\" in css:
        css = _ESCAPE.sub(_unescaped, css)
    usual: dict[str, str] = {}
    important: dict[str, str] = {}
    # Senders combine the same few declarations in many ways, so each is read once.
    read = _cached if len(css) < LONGEST_CACHED else _read
    for text in css.split(";"):
        if declaration := read(text):
            (important if declaration[1] else usual).update(declaration[0])
    if important:
        usual.update(important)
    return usual


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16) % 128) if escape[1] else ""


def _read(text: str) -> tuple[dict[str, str], bool] | None:
    """The properties that one declaration sets, and whether it is important."""
    found = _DECLARATION.match(text)
    value = found[2].strip()[:_LONGEST_VALUE] if found else ""
    return (_spelt_out(found[1], value), bool(found[3])) if found and value else None


_cached: Final = lru_cache(maxsize=4096)(_read)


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
    if name == "margin":
        sides = value.split()
        left = sides[3] if len(sides) > 3 else sides[:2][-1]
        return {"margin-top": sides[0], "margin-left": left}
    return {name: value}
