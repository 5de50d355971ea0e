"""Reads CSS declarations, keeping the properties that can hide text, turn it or break a line."""

import re
from collections.abc import Mapping
from functools import lru_cache

from nbcore.mail.html.values import NUMBER, read_colour

UNKNOWN = "unknown"
_PROPERTIES = (
    "background(?:-color|-image|-clip)?|clip(?:-path)?|color|display|font(?:-size)?|left|right|top"
    "|margin(?:-left|-top)?|(?:max-)?(?:height|width)|opacity|overflow(?:-[xy])?|position"
    "|padding-(?:top|bottom)|text-(?:indent|shadow)|transform|visibility|white-space"
    "|box-shadow|direction|filter|mix-blend-mode|text-(?:fill-color|stroke(?:-color)?)|unicode-bidi"
)
_DECLARATION = re.compile(rf";\s*+(?:-webkit-)?({_PROPERTIES})\s*+:([^;!]*+)(!\s*+important)?")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING = re.compile(r"""'[^'\n]*+'|"[^"\n]*+\"""")
_ESCAPE = re.compile(r"\\([0-9a-f]{1,6})\s?|\\(?=[g-z])")
_WORD = re.compile(r"[^\s(]++(?:\([^()]*+\)?)?")
_FONT_SIZE = re.compile(rf"(?<!\S)(?:{NUMBER}(?!deg)[a-z%]++|0|(?:x++-)?(?:small|large)|medium)")
_LONGEST_VALUE = 300
LONGEST_CACHED = 2000  # characters of CSS, which bounds the caches' memory


def without_comments(css: str) -> str:
    return _COMMENT.sub(" ", css) if "/*" in css else css


def read_declarations(css: str) -> Mapping[str, str]:
    """The winning value of each property, in lower case, with shorthands spelt out."""
    return (_cached if len(css) < LONGEST_CACHED else _declarations)(css)


def _declarations(css: str) -> Mapping[str, str]:
    css = without_comments(css.lower())
    if '"' in css or "'" in css:
        css = _STRING.sub("''", css)
    if "\\" in css:
        css = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16) % 128) if escape[1] else "", css)
    declarations = _DECLARATION.findall(";" + css)
    if "!" in css:
        declarations.sort(key=lambda declaration: bool(declaration[2]))
    found: dict[str, str] = {}
    for name, value, _important in declarations:
        value = value.strip()[:_LONGEST_VALUE]
        if not value:
            continue
        if name == "background":
            found["background-color"] = next(filter(read_colour, _WORD.findall(value)), "none")
            found["background-image"] = UNKNOWN if _has_picture(value) else "none"
        elif name == "font":
            if size := _FONT_SIZE.search(value):
                found["font-size"] = size[0]
        elif name == "margin":
            sides = value.split()
            found["margin-top"] = sides[0]
            found["margin-left"] = sides[3] if len(sides) > 3 else sides[:2][-1]
        else:
            found[name] = value
    return found


_cached = lru_cache(maxsize=4096)(_declarations)


def _has_picture(background: str) -> bool:
    """Or anything else whose colour cannot be worked out."""
    return any("(" in word and not read_colour(word) for word in _WORD.findall(background))
