"""The renderer's walk again, with notes on how the text that it writes is laid out."""

from itertools import pairwise
from typing import NamedTuple

from nbcore.mail.html.elements import LINE
from nbcore.mail.html.looks import is_boxed, is_icon, look_of
from nbcore.mail.html.own_style import OwnStyle
from nbcore.mail.html.render import Page
from nbcore.mail.html.style import PAGE, Style
from nbcore.mail.html.tables import OpenTable
from nbcore.mail.html.writer import Writer, single_spaced
from nbcore.mail.redirects import real_target
from nbcore.mail.shape import Hidden, Html, Look, Picture, Piece, Styled, Table

_LONGEST_BUTTON = 60  # characters
_MOSTLY = 0.7


class _Element(NamedTuple):
    style: Style
    look: Look
    first_run: int
    is_boxed: bool


class _NotingWriter(Writer):
    def __init__(self) -> None:
        super().__init__()
        self.look = Look.PLAIN
        self._ended_line = True
        self.runs: list[Styled] = []
        self.pictures: list[Picture] = []
        self.hidden: list[Hidden] = []
        self._waiting: list[Picture] = []  # for the next text, which gives them their place

    def add_picture(self, source: str, is_small: bool) -> None:
        self._waiting.append(Picture(0, 0, source, real_target(self._url), is_small))

    def add_hidden(self, text: str) -> None:
        self.hidden.append(Hidden(self._length, self._length, text))

    def place_pictures(self, start: int, alt_end: int | None = None) -> None:
        for count, picture in enumerate(self._waiting, 1):
            is_last = count == len(self._waiting)
            end = alt_end if alt_end and is_last else start
            ends_line = end == start and (is_last or not picture.is_icon) and self._ended_line
            self.pictures.append(picture._replace(start=start, end=end, ends_line=ends_line))
        self._waiting = []

    def _put(self, words: str) -> None:
        self._ended_line = self.gap >= LINE
        super()._put(words)
        start = self._length - len(words)
        self.runs.append(Styled(start, self._length, self.look))
        if self._waiting:
            self.place_pictures(start, self._length if Look.ALT in self.look else None)


class ShapedPage(Page):
    def __init__(self) -> None:
        self._notes = _NotingWriter()
        super().__init__(self._notes)
        self.notes_every_tag = True
        self._elements = [_Element(PAGE, Look.PLAIN, 0, False)]
        self._boxed: set[tuple[int, int]] = set()
        self._open_tables: list[OpenTable] = []
        self._tables: list[Table] = []

    def shape(self) -> list[Piece]:
        writer, text = self._notes, self._notes.text()
        writer.place_pictures(len(text))
        buttons = self._boxed.intersection(link[:2] for link in writer.links)
        in_buttons = {place for button in buttons for place in range(*button)}
        small = sum(end - start for start, end, look in writer.runs if Look.SMALL in look)
        usual = Look.SMALL if small > _MOSTLY * len(text) else Look.PLAIN
        runs = [
            Styled(start, end, look & ~usual)
            for start, end, look in writer.runs
            if look & ~usual and (start not in in_buttons or Look.ALT in look)
        ]
        alts = {start for start, _, look in runs if start in in_buttons}
        runs += [Styled(*span, Look.BUTTON) for span in buttons if alts.isdisjoint(range(*span))]
        tables = [table for table in self._tables if _is_all_in_cells(table, text)]
        return [Html(0, len(text)), *sorted(runs), *writer.pictures, *tables, *writer.hidden]

    def _open(
        self, tag: str, attributes: dict[str, str | None], style: Style, own: OwnStyle, css: str
    ) -> None:
        parent, writer = self._elements[-1], self._notes
        writer.look = Look.ALT if tag == "img" else look_of(parent.look, tag, css, own, style)
        boxed = is_boxed(css, style, parent.style)
        self._elements.append(_Element(style, writer.look, len(writer.runs), boxed))
        if tag == "img" and style.visible and not own.is_speck(attributes):
            writer.add_picture((attributes.get("src") or "").strip(), is_icon(attributes, own))
        elif tag == "table":
            self._open_tables.append(OpenTable())
        elif tag == "tr" and self._open_tables:
            self._open_tables[-1].open_row()
        elif tag in ("td", "th") and self._open_tables:
            self._open_tables[-1].open_cell(attributes)
        super()._open(tag, attributes, style, own, css)
        if tag == "area" and style.visible:
            writer.add_picture("", is_small=False)

    def _close(self, tag: str) -> None:
        super()._close(tag)
        element, runs = self._elements.pop(), self._notes.runs
        self._notes.look = self._elements[-1].look
        if element.first_run < len(runs):
            start, end = runs[element.first_run].start, runs[-1].end
            if element.is_boxed and end - start <= _LONGEST_BUTTON:
                self._boxed.add((start, end))
            if tag in ("td", "th") and self._open_tables:
                self._open_tables[-1].fill_cell(start, end)
        table = self._open_tables.pop().as_data() if tag == "table" else None
        # Of a table within a table, the inner one holds the data.
        if table and not (self._tables and self._tables[-1].end > table.start):
            self._tables.append(table)

    def _hide(self, text: str) -> None:
        super()._hide(text)
        if any(map(str.isalnum, text)):
            self._notes.add_hidden(single_spaced(text))


def _is_all_in_cells(table: Table, text: str) -> bool:
    between = ((first.end, second.start) for first, second in pairwise(table.cells))
    return not any(text[table.start + a : table.start + b].strip("\n >") for a, b in between)
