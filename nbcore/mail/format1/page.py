"""The text of an HTML document, as format 1 read it."""

from functools import cache

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from nbcore.mail.format1.elements import LINE, NEVER_SHOWN, NO_GAP, PARAGRAPH, SPACE, attribute_css
from nbcore.mail.format1.style import Style, style_of
from nbcore.mail.format1.stylesheet import Matches, Stylesheet, applies_on_desktop
from nbcore.mail.html.nesting import check_nesting

_LISTS = ("ul", "ol", "menu", "dir")


def read_page(source: str) -> tuple[str, bool]:
    """The text, and whether there is an image."""
    check_nesting(source)  # not frozen, but it only refuses what no library can hold
    tree = LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)
    sheets = [
        node.text()
        for node in tree.tags("style")
        if applies_on_desktop(node.attributes.get("media") or "")
    ]
    page = _Page()
    page.walk(tree.root, Stylesheet(sheets))
    return "".join(page.pieces), page.has_image


class _Page:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.has_image = False
        self._gap: int = NO_GAP
        self._margins = [""]
        self._numbers: list[int | None] = []
        self._last_margin = self._marker = self._spaces = ""

    def walk(self, node: LexborNode | None, sheet: Stylesheet) -> None:
        ancestors: list[tuple[LexborNode, str, Style, Matches]] = []
        style, matches, cached_style = Style(), Matches(), cache(style_of)
        while node is not None or ancestors:
            if node is None:
                self._gap = max(self._gap, style.gap)
                node, tag, style, matches = ancestors.pop()
                self._close(tag)
            elif text := node.text_content:
                self._text(text, style)
            elif (tag := node.tag or "") not in NEVER_SHOWN:
                attributes = node.attributes
                css, own_matches = sheet.match(tag, attributes, matches)
                own = cached_style(
                    style, tag, attribute_css(tag, attributes, css) if attributes else css
                )
                if own and tag == "br":
                    self._break_line()
                elif own:
                    self._gap = max(self._gap, own.gap)
                    self._open(tag, attributes.get("start") or "", own)
                    ancestors.append((node, tag, style, matches))
                    node, style, matches = node.first_child, own, own_matches
                    continue
            node = node.next

    def _open(self, tag: str, start: str, style: Style) -> None:
        if tag in ("img", "area") and style.visible:
            self.has_image |= tag == "img"
            self._space()
        elif tag == "li":
            number = self._numbers[-1] if self._numbers else None
            self._marker = "• " if number is None else f"{number}. "
            if number is not None:
                self._numbers[-1] = number + 1
        elif tag == "blockquote":
            self._margins.append((self._margins[-1] + "> ")[:20])
        elif tag in _LISTS:
            self._margins.append((self._margins[-1] + "  " * bool(self._numbers))[:20])
            if not self._numbers:
                self._gap = PARAGRAPH
            first = int(start) if start.isdecimal() and len(start) < 10 else 1
            self._numbers.append(first if tag == "ol" else None)

    def _close(self, tag: str) -> None:
        if tag == "li":
            self._marker = ""
        elif tag == "blockquote":
            self._margins.pop()
        elif tag in _LISTS:
            self._margins.pop()
            self._numbers.pop()
            if not self._numbers:
                self._gap = PARAGRAPH

    def _text(self, text: str, style: Style) -> None:
        if not style.shows_text() or (text.isspace() and not style.preformatted):
            if style.takes_room():
                self._space()
        elif style.preformatted:
            self._preformatted(text)
        else:
            if text[0].isspace():
                self._space()
            self._put(" ".join(text.split()))
            if text[-1].isspace():
                self._space()

    def _preformatted(self, text: str) -> None:
        for number, line in enumerate(text.replace("\r", " ").split("\n")):
            if number:
                self._break_line()
            elif self._spaces:
                line = self._spaces + line
                if self._gap == SPACE:
                    self._gap = NO_GAP
            if words := line.rstrip():
                self._put(words)
            self._spaces = line[len(words) :][:200]
            if self._spaces:
                self._space()

    def _space(self) -> None:
        self._gap = self._gap or SPACE

    def _break_line(self) -> None:
        self._gap = PARAGRAPH if self._gap >= LINE else LINE

    def _put(self, words: str) -> None:
        lead = " " if self._gap else ""
        if self._gap >= LINE or not self.pieces:
            margin = self._margins[-1]
            lead = margin + self._marker
            if self.pieces and self._gap == PARAGRAPH:
                lead = f"\n{min(self._last_margin, margin).rstrip()}\n{lead}"
            elif self.pieces:
                lead = "\n" + lead
            self._last_margin, self._marker = margin, ""
        self.pieces.append(lead + words)
        self._gap = NO_GAP
