"""Refuses HTML whose tree would be too costly to build.

The standard's algorithm searches the open elements at almost every tag, and copies each unclosed
formatting element into every later block. Both are quadratic, as are the library's tables of
names. It has no limits of its own, so the cost is estimated from the tags beforehand.
"""

import re
from collections import defaultdict
from typing import Final

from nbcore.errors import LimitError
from nbcore.mail.html.elements import GAPS, TABLE_PARTS, names
from nbcore.mail.limits import MAX_HTML_DEPTH, MAX_HTML_NAMES, MAX_HTML_TAGS, past_limit

_ATTRIBUTES: Final = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|))*+"""
_TAG: Final = re.compile(
    r"<(?:!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|(script|style|title|textarea|xmp|iframe|noembed|noframes)(?=[\s/>]).*?(?:</\1|\Z)"
    rf"|(/?)([a-z][^\s/>]*+)({_ATTRIBUTES})"
    r"|[!?/][^>]*+)",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_ATTRIBUTE: Final = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_EMPTY: Final = names(
    "area base br col embed hr img input link meta param source wbr html head body"
)
_FORMATTING: Final = names("a b big code em font i nobr s small strike strong tt u")
_CLOSED_BY_THE_NEXT: Final = names("a p li dd dt option tr td th")
_WALLS: Final = names("table td th caption object marquee applet template select")
_FORMATTING_TAG: Final = re.compile(
    rf"<(?=[abcefinstu])(?:{'|'.join(sorted(_FORMATTING))})(?=[\s/>]){_ATTRIBUTES}", re.I | re.A
)
_SMALL_DOCUMENT: Final = 150_000  # characters
_REPEATS: Final = 3  # the standard reopens no more than three identical elements
_ELEMENT_BYTES: Final = 50
_COPY_ALLOWANCE: Final = 20_000_000  # bytes
_SEARCH_ALLOWANCE: Final = 250_000_000  # steps: about a second


def check_nesting(source: str) -> None:
    count = source.count("<")
    if _is_harmless(source, count):
        return
    if count > MAX_HTML_TAGS:
        raise past_limit(MAX_HTML_TAGS, "HTML tags")
    tree = _OpenElements()
    seen: set[str] = set()
    copied = searched = 0
    for _raw_text, closing, name, attributes in _TAG.findall(source):
        name = name.lower()
        if closing:
            tree.close(name)
        elif name and name not in _EMPTY:
            tree.open(name, attributes)
        attribute_names = _ATTRIBUTE.findall(attributes) if attributes else ()
        seen.update(attribute_names, (name,))
        searched += len(tree.stack) + len(attribute_names) ** 2
        if name in ("html", "body"):  # each repeat is merged into the first
            searched += len(attribute_names) * len(seen)
        if name in GAPS:
            copied += tree.cells[-1].size
        if len(seen) > MAX_HTML_NAMES:
            raise past_limit(MAX_HTML_NAMES, "different names of HTML tags and attributes")
        if len(tree.stack) > MAX_HTML_DEPTH:
            raise past_limit(MAX_HTML_DEPTH, "levels of HTML nesting")
    if copied > _COPY_ALLOWANCE + 10 * len(source) or searched > _SEARCH_ALLOWANCE:
        raise LimitError("the message's HTML is past the limit on unclosed tags and attributes")


def _is_harmless(source: str, tags: int) -> bool:
    """Whether even the worst arrangement of these tags is affordable, as it is for most mail."""
    if len(source) > _SMALL_DOCUMENT or tags > MAX_HTML_DEPTH:
        return False
    if tags * len(source) < _COPY_ALLOWANCE // 2:
        return True
    kinds = set(_FORMATTING_TAG.findall(source))
    anchors = {tag for tag in kinds if tag[1] in "aA"}  # only one can be open at a time
    size = sum(_ELEMENT_BYTES + len(tag) for tag in kinds - anchors)
    return (_REPEATS * size + max(map(len, anchors), default=0)) * tags < _COPY_ALLOWANCE


class _Unclosed:
    """The formatting elements of one table cell that still await their end tags."""

    def __init__(self) -> None:
        self.size = 0
        self._attributes: dict[str, list[str]] = defaultdict(list)
        self._repeats: dict[tuple[str, str], int] = defaultdict(int)

    def add(self, name: str, attributes: str) -> None:
        if self._repeats[name, attributes] < _REPEATS:
            self._repeats[name, attributes] += 1
            self._attributes[name].append(attributes)
            self.size += _ELEMENT_BYTES + len(attributes)

    def remove(self, name: str) -> None:
        if self._attributes[name]:
            attributes = self._attributes[name].pop()
            self._repeats[name, attributes] -= 1
            self.size -= _ELEMENT_BYTES + len(attributes)


class _OpenElements:
    """A rough copy of the parser's stack, which errs towards leaving elements open."""

    def __init__(self) -> None:
        # Each element's name, and the places of the nearest wall and block at or before it.
        self.stack = [("", 0, 0)]
        self.cells = [_Unclosed()]
        self._places: dict[str, list[int]] = defaultdict(list)

    def open(self, name: str, attributes: str) -> None:
        if name in _CLOSED_BY_THE_NEXT:
            self.close(name)
        place = len(self.stack)
        _, wall, block = self.stack[-1]
        if name in _WALLS:
            wall = block = place
            self.cells.append(_Unclosed())
        elif name in GAPS:
            block = place
        elif name in _FORMATTING:
            self.cells[-1].add(name, attributes)
        self.stack.append((name, wall, block))
        self._places[name].append(place)

    def close(self, name: str) -> None:
        _, wall, block = self.stack[-1]
        if name in TABLE_PARTS:
            reach = (self._places["table"] or [len(self.stack)])[-1]
        else:
            reach = wall if name in GAPS or name in _WALLS else block
        if name in _FORMATTING:
            self.cells[-1].remove(name)
        places = self._places[name]
        if places and (place := places[-1]) >= reach:
            while len(self.stack) > place:
                closed = self.stack.pop()[0]
                self._places[closed].pop()
                if closed in _WALLS:
                    self.cells.pop()
