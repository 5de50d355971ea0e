"""Walks an HTML document and writes down what is visible."""

from collections.abc import Container

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from nbcore.mail.direction import OVERRIDE, in_reading_order, turned
from nbcore.mail.html.declarations import LONGEST_CACHED
from nbcore.mail.html.elements import (
    NEVER_SHOWN,
    PARAGRAPH,
    SPACE,
    STYLING,
    attribute_css,
    names,
)
from nbcore.mail.html.nesting import check_nesting
from nbcore.mail.html.rules import read_rules
from nbcore.mail.html.style import PAGE, Style, cached_style, is_speck, style_of
from nbcore.mail.html.stylesheet import Matches, Stylesheet
from nbcore.mail.html.writer import Writer, single_spaced
from nbcore.mail.passage import Passage
from nbcore.mail.shape import Piece

_LISTS = names("ul ol menu dir")
_CONTAINERS = _LISTS | names("a area blockquote li")
_ACTIVE = _CONTAINERS | {"img"}  # these do more than hold text
_LONGEST_IMAGE_SOURCE = 200
_LONGEST_URL = 8_000
_MOST_MARKUP = 100
_LONGEST_NAME = 30


def read_html(source: str, page: "Page") -> Passage:
    check_nesting(source)
    tree = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    page.walk(tree.root, Stylesheet(read_rules(tree)) or None)
    markup = [name for name in page.markup if len(name) <= _LONGEST_NAME][:_MOST_MARKUP]
    return Passage(
        page.writer.text(), page.writer.links, page.images, markup, page.hidden, shape=page.shape()
    )


class Page:
    # The tags that `_open` and `_close` are called for.
    opened: Container[str] = _ACTIVE
    closed: Container[str] = _CONTAINERS

    def __init__(self) -> None:
        self.writer = Writer()
        self.images: list[str] = []
        self.markup: dict[str, str | None] = {}  # its keys are an ordered set
        self.hidden = 0
        self._numbers: list[int | None] = []  # the next item's, in each open list
        self._margins: list[str] = []

    def shape(self) -> list[Piece]:
        """Only a ShapedPage takes the time."""
        return []

    def walk(self, node: LexborNode | None, sheet: Stylesheet | None) -> None:
        """A loop with its own stack, since real mail nests deeper than Python may recurse.

        It is the costliest step of parsing, so the commonest cases make no calls.
        """
        writer, markup, opened, closed = self.writer, self.markup, self.opened, self.closed
        ancestors: list[tuple[LexborNode, str, Style, Matches]] = []
        style = PAGE
        matches = Matches()
        styled = sheet.by_name if sheet else {}
        while node is not None or ancestors:
            if node is None:
                if style.gap > writer.gap:
                    writer.gap = style.gap
                node, tag, style, matches = ancestors.pop()
                if tag in closed:
                    self._close(tag)
            elif text := node.text_content:
                if text.isspace() and not style.preformatted:
                    if not writer.gap and style.takes_room:
                        writer.gap = SPACE
                elif style.is_usual and OVERRIDE not in text:
                    writer.write(text)
                else:
                    self._unusual_text(text, style)
            elif (tag := node.tag or "") not in NEVER_SHOWN:
                attributes = node.attributes
                css = ""
                own_matches = matches
                if sheet is not None and (
                    "class" in attributes
                    or "id" in attributes
                    or matches.own
                    or tag in styled
                    or "*" in styled
                ):
                    css, own_matches = sheet.match(tag, attributes, matches)
                if not STYLING.isdisjoint(attributes):
                    css = attribute_css(tag, attributes, css)
                own = (cached_style if len(css) < LONGEST_CACHED else style_of)(style, tag, css)
                if own is None:
                    self._hide(node.text())
                elif tag == "br":
                    writer.break_line()
                    if own.shows_text:
                        markup[tag] = None
                else:
                    if own.gap > writer.gap:
                        writer.gap = own.gap
                    if own.shows_text:
                        markup[tag] = None
                        markup |= attributes
                    if tag in opened:
                        self._open(tag, attributes, own, css)
                    ancestors.append((node, tag, style, matches))
                    node = node.last_child if own.backwards else node.first_child
                    style, matches = own, own_matches
                    continue
            node = node.prev if style.backwards else node.next

    def _unusual_text(self, text: str, style: Style) -> None:
        if not style.shows_text:
            self._hide(text)
            if style.takes_room:
                self.writer.gap = self.writer.gap or SPACE
            return
        text = text if style.preformatted else text.replace("\n", " ")
        text = turned(text) if style.backwards else in_reading_order(text)
        if style.preformatted:
            self.writer.write_preformatted(text)
        elif text.strip():
            self.writer.write(text)

    def _hide(self, text: str) -> None:
        self.hidden += len(single_spaced(text))

    def _open(self, tag: str, attributes: dict[str, str | None], style: Style, css: str) -> None:
        writer = self.writer
        if tag in ("a", "area"):
            writer.open_link((attributes.get("href") or "").strip()[:_LONGEST_URL])
            if tag == "area" and style.visible:
                writer.note_image()
        elif tag == "img":
            if style.visible:
                self.images.append((attributes.get("src") or "").strip()[:_LONGEST_IMAGE_SOURCE])
                self.markup[tag] = None
                writer.note_image()
                alt = in_reading_order(attributes.get("alt") or "").strip()
                if alt and style.shows_text and not is_speck(attributes, css):
                    writer.write(alt + " ")
        elif tag == "li":
            number = self._numbers[-1] if self._numbers else None
            writer.marker = "• " if number is None else f"{number}. "
            if number is not None:
                self._numbers[-1] = number + 1
        else:
            self._margins.append(writer.margin)
            if tag == "blockquote":
                writer.indent("> ")
            else:
                self._open_list(tag, attributes.get("start") or "")

    def _open_list(self, tag: str, start: str) -> None:
        if self._numbers:
            self.writer.indent("  ")
        else:
            self.writer.gap = PARAGRAPH
        first = int(start) if start.isdecimal() and len(start) < 10 else 1
        self._numbers.append(first if tag == "ol" else None)

    def _close(self, tag: str) -> None:
        if tag in ("a", "area"):
            self.writer.close_link()
        elif tag == "li":
            self.writer.marker = ""
        elif tag == "blockquote":
            self.writer.margin = self._margins.pop()
        elif tag in _LISTS:
            self.writer.margin = self._margins.pop()
            self._numbers.pop()
            if not self._numbers:
                self.writer.gap = PARAGRAPH
