"""Reads a CSS selector, as far as it can be matched on the way down a tree."""

import re
from functools import lru_cache
from typing import Final

_ATTRIBUTE_AS_NAME: Final = re.compile(r"""\[(class|id)[~*]?=["']?([\w-]++)["']?\]""")
_NOT_AT_REST: Final = re.compile(
    r"::(?!before|after|first-l)|:(?:hover|active|focus|visited|target)"
)
_NEGATION: Final = re.compile(r":not\([^)]*+")
_BEHIND_TEXT: Final = re.compile("::?(?:before|after)")
_UNREADABLE: Final = re.compile(r"[\\()&|]")
_CONDITION: Final = re.compile(r"\[[^\[\]]*+\]|::?[\w-]++(?:\([^()]*+\))?")
_ATTRIBUTE: Final = re.compile(r"\[([a-z][a-z0-9-]*+)\]")
_COMPOUND: Final = re.compile(r"(>?)\s*+([^\s>]++)")
_NAME: Final = re.compile(r"[.#]?[^.#*]++")
_SPECIFICITY: Final = {"#": 10_000, ".": 100, ":": 100, "[": 100}
_COUNTED: Final = re.compile(r"[.#:]?[\w-]++|\[[^\]]*+")
_HIGHEST: Final = 1_000_000
_LONGEST_CACHED: Final = 200  # characters


class Compound:
    """A part of a selector that one element must meet, such as `td.note`."""

    def __init__(self, text: str, is_child: bool) -> None:
        names: list[str] = _NAME.findall(text)
        self.names = frozenset(names or "*")
        # An id sorts before a class and a class before a tag.
        self.rarest_name = min(self.names)
        self.is_child = is_child


class Selector:
    def __init__(self, text: str) -> None:
        # Such a box may be stretched under its element.
        self.is_behind_text = bool(_BEHIND_TEXT.search(text))
        text = " ".join(_BEHIND_TEXT.sub("", text).split())
        text = text.replace(":link", "").replace(":root", "html")
        text = _ATTRIBUTE_AS_NAME.sub(_as_name, text)
        simple = _CONDITION.sub("*", text).replace("~", "+").rpartition("+")[2]
        is_unreadable = bool(_UNREADABLE.search(simple))
        self.is_in_doubt = is_unreadable or simple != text  # it may match less than its compounds
        # It matches nothing in a page without these. Brackets and quotes could change that.
        is_plain = not any(mark in text for mark in "()'\"")
        self.attributes: list[str] = _ATTRIBUTE.findall(text) if is_plain else []
        parts = _COMPOUND.findall("*" if is_unreadable else simple)
        self.compounds = [Compound(compound, bool(mark)) for mark, compound in parts]
        weights = [_SPECIFICITY.get(name[0], 1) for name in _COUNTED.findall(text)]
        self.specificity = _HIGHEST if is_unreadable else sum(weights)


def read_selector(text: str) -> Selector | None:
    """None if it applies only while the reader does something."""
    return _cached(text.strip()) if len(text) < _LONGEST_CACHED else _read(text)


def _read(text: str) -> Selector | None:
    return None if _NOT_AT_REST.search(_NEGATION.sub("", text)) else Selector(text)


_cached: Final = lru_cache(maxsize=4096)(_read)


def _as_name(attribute: re.Match[str]) -> str:
    return f"{'#' if attribute[1] == 'id' else '.'}{attribute[2]}"
