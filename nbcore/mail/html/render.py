"""Walks an HTML document and writes down what is visible."""

import re
from functools import lru_cache
from typing import Final

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from nbcore.mail.direction import OVERRIDE, in_reading_order, turned
from nbcore.mail.html.elements import (
    NEVER_SHOWN,
    NO_GAP,
    PARAGRAPH,
    RESETS,
    SPACE,
    STYLING,
    attribute_css,
    input_text,
    names,
    resets_in_quirks_mode,
)
from nbcore.mail.html.nesting import check_nesting
from nbcore.mail.html.own_style import OwnStyle, own_style
from nbcore.mail.html.style import PAGE, Style, gap_of, style_of
from nbcore.mail.html.stylesheet import NO_MATCHES, Matches, Stylesheet
from nbcore.mail.html.writer import Writer, single_spaced
from nbcore.mail.passage import Passage
from nbcore.mail.shape import Piece

_LISTS: Final = names("ul ol menu dir")
_CONTAINERS: Final = _LISTS | names("a area blockquote li")
_ACTIVE: Final = _CONTAINERS | {"body", "img", "input"}  # these do more than hold text
_LONGEST_IMAGE_SOURCE: Final = 200
_LONGEST_URL: Final = 8_000
_MOST_MARKUP: Final = 100
_LONGEST_NAME: Final = 30
_UNSTYLED: Final = own_style("")
_DOCTYPE: Final = re.compile(r"(?:\s|<!--[^>]*+>|<\?[^>]*+>)*+(<!doctype[^>]{0,300}+>)", re.I)


def read_html(source: str, page: "Page") -> Passage:
    check_nesting(source)
    tree = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    doctype = _DOCTYPE.match(source)
    page.is_in_quirks_mode = not (doctype and _is_modern(doctype[1]))
    page.walk(tree.root, Stylesheet(tree))
    markup = [name for name in page.markup if len(name) <= _LONGEST_NAME][:_MOST_MARKUP]
    return Passage(
        page.writer.text(), page.writer.links, page.images, markup, page.hidden, shape=page.shape()
    )


@lru_cache(maxsize=64)
def _is_modern(doctype: str) -> bool:
    """lexbor does not tell a page's mode, but only quirks mode lets a paragraph hold a table."""
    return LexborHTMLParser(doctype + "<p><table>").css_first("p > table") is None


class Page:
    def __init__(self, writer: Writer | None = None) -> None:
        self.writer = writer or Writer()
        self.notes_every_tag = False  # or `_open` and `_close` are called only where they act
        self.images: list[str] = []
        self.markup: dict[str, str | None] = {}  # its keys are an ordered set
        self.hidden = 0
        self.is_in_quirks_mode = False
        self._resets = RESETS
        self._numbers: list[int | None] = []  # the next item's, in each open list
        self._margins: list[str] = []

    def shape(self) -> list[Piece]:
        """Only a ShapedPage takes the time."""
        return []

    def walk(self, node: LexborNode | None, sheet: Stylesheet) -> None:
        """A loop with its own stack, since real mail nests deeper than Python may recurse.

        It is the costliest step of parsing, so the commonest cases make few calls.
        """
        writer, markup, every_tag = self.writer, self.markup, self.notes_every_tag
        ancestors: list[tuple[LexborNode, str, int, Style, Matches]] = []
        style, matches = PAGE, NO_MATCHES
        styled = sheet.by_name
        styles_all = "*" in styled
        while node is not None or ancestors:
            if node is None:
                node, tag, gap, style, matches = ancestors.pop()
                if gap > writer.gap:
                    writer.gap = gap
                if every_tag or tag in _CONTAINERS:
                    self._close(tag)
            elif text := node.text_content:
                if text.isspace() and not style.preformatted:
                    if writer.gap == NO_GAP and style.takes_room:
                        writer.gap = SPACE
                elif style.is_usual and OVERRIDE not in text:
                    writer.write(text)
                else:
                    self._unusual_text(text, style)
            elif (tag := node.tag or "") not in NEVER_SHOWN:
                attributes = node.attributes
                css, inner_matches = "", matches
                if styled and (
                    styles_all
                    or tag in styled
                    or "class" in attributes
                    or "id" in attributes
                    or matches.own
                ):
                    css, inner_matches = sheet.match(tag, attributes, matches)
                if (attributes and not STYLING.isdisjoint(attributes)) or tag == "dialog":
                    css = attribute_css(tag, attributes, css)
                if not style.shows_text and tag in self._resets:
                    css = self._resets[tag] + css
                own = own_style(css) if css else _UNSTYLED
                inner = style_of(style, tag, own)
                if own.may_remove and own.removes(tag):
                    self._hide(node.text())
                elif tag == "br":
                    writer.break_line()
                    if inner.shows_text:
                        markup[tag] = None
                else:
                    gap = gap_of(style, tag, own.display)
                    if gap > writer.gap:
                        writer.gap = gap
                    if inner.shows_text:
                        markup[tag] = None
                        if attributes:
                            markup.update(attributes)
                    if every_tag or tag in _ACTIVE:
                        self._open(tag, attributes, inner, own, css)
                    ancestors.append((node, tag, gap, style, matches))
                    node = node.last_child if inner.backwards else node.first_child
                    style, matches = inner, inner_matches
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

    def _open(
        self, tag: str, attributes: dict[str, str | None], style: Style, own: OwnStyle, css: str
    ) -> None:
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
                if alt and style.shows_text and not own.is_speck(attributes):
                    writer.write(alt + " ")
        elif tag == "body" and self.is_in_quirks_mode:
            self._resets = resets_in_quirks_mode(style.colour)
        elif tag == "input":
            if (
                style.shows_text
                and not own.is_speck(attributes)
                and (words := input_text(attributes))
            ):
                writer.write(f" {in_reading_order(words)} ")
        elif tag == "li":
            number = self._numbers[-1] if self._numbers else None
            writer.marker = "• " if number is None else f"{number}. "
            if number is not None:
                self._numbers[-1] = number + 1
        elif tag == "blockquote":
            self._margins.append(writer.margin)
            writer.indent("> ")
        elif tag in _LISTS:
            self._margins.append(writer.margin)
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
