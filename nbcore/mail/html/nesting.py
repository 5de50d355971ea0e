"""Refuses HTML whose tree would be too costly to build.

The standard's algorithm searches the open elements at almost every tag, and copies each unclosed
formatting element into every later block. Both are quadratic, and the library has no limits of its
own, so the cost is estimated from the tags beforehand.
"""

import re
from collections import defaultdict

from nbcore.mail.html.elements import GAPS, TABLE_PARTS, names
from nbcore.mail.limits import MAX_HTML_ATTRIBUTES, MAX_HTML_DEPTH, MAX_HTML_TAGS, past_limit

_TAG = re.compile(
    r"<(?:!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|(script|style|title|textarea|xmp|iframe|noembed|noframes)(?=[\s/>]).*?(?:</\1|\Z)"
    r"""|(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|))*+)"""
    r"|[!?/][^>]*+)",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_EMPTY = names("area base br col embed hr img input link meta param source wbr html head body")
_FORMATTING = names("a b big code em font i nobr s small strike strong tt u")
_CLOSED_BY_THE_NEXT = names("a p li dd dt option tr td th")
_WALLS = names("table td th caption object marquee applet template select")
_HARMLESS_BYTES = 50_000
_HARMLESS_TAGS_TIMES_BYTES = 20_000_000
_COPY_ALLOWANCE = 10_000_000  # bytes
_ELEMENT_BYTES = 50
_SEARCH_ALLOWANCE = MAX_HTML_DEPTH * 50_000


def check_nesting(source: str) -> None:
    tags = source.count("<")
    if len(source) < _HARMLESS_BYTES and tags * len(source) < _HARMLESS_TAGS_TIMES_BYTES:
        return
    if tags > MAX_HTML_TAGS:
        raise past_limit(MAX_HTML_TAGS, "HTML tags")
    tree = _OpenElements()
    copied = searched = 0
    for _raw_text, closing, name, attributes in _TAG.findall(source):
        if len(attributes) > MAX_HTML_ATTRIBUTES and _has_too_many(attributes):
            raise past_limit(MAX_HTML_ATTRIBUTES, "attributes in one HTML tag")
        name = name.lower()
        if closing:
            tree.close(name)
        elif name and name not in _EMPTY:
            tree.open(name, attributes)
        searched += len(tree.stack)
        if name in GAPS:
            copied += tree.cells[-1].size
        if len(tree.stack) > MAX_HTML_DEPTH:
            raise past_limit(MAX_HTML_DEPTH, "levels of HTML nesting")
    if copied > _COPY_ALLOWANCE + 10 * len(source) or searched > _SEARCH_ALLOWANCE:
        raise past_limit(MAX_HTML_DEPTH, "levels of HTML nesting, counting unclosed tags")


def _has_too_many(attributes: str) -> bool:
    return _ATTRIBUTE.subn("", attributes, MAX_HTML_ATTRIBUTES + 1)[1] > MAX_HTML_ATTRIBUTES


class _Unclosed:
    """The formatting elements of one table cell that still await their end tags."""

    def __init__(self) -> None:
        self.size = 0
        self._attributes: dict[str, list[str]] = defaultdict(list)
        self._repeats: dict[tuple[str, str], int] = defaultdict(int)

    def add(self, name: str, attributes: str) -> None:
        if self._repeats[name, attributes] < 3:  # the standard keeps three of a kind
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
