"""Turns a message's shape into edits of its text: paragraphs, tables, pictures and hosts."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from nbcore.mail import Link, Message
from nbcore.mail.shape import Hidden, Html, Look, Picture, Piece, Styled, Table
from ..wording import tr
from .display_text import DisplayText
from .hosts import Hosts
from .items import CloseTable, Edit, Image, Item, NextCell, OpenTable, Order, Paragraph, Place, Run
from .pictures import PictureDecoder

P = TypeVar("P", Hidden, Html, Picture, Styled, Table)

MOST_LINKS = 1000
MOST_OF_A_KIND = 300  # of pictures, of tables and of hidden passages
MOST_CELLS = 3000
HIDDEN_CHARACTERS = 20_000
LONG_LINK = 200
LONGEST_ADDRESS = 70  # the rest of a written-out address is in its tooltip
PADDING = "\u00a0\u00a0"
# Mail programs wrap at 72 to 78 columns. What follows must be no list item, label or address.
FULL_LINE = re.compile(r"^([^\s>|].{57,79})\n(?![\w-]{1,30}:|\w[.)] )(?=(\w))", re.MULTILINE)
LAID_OUT = re.compile(r"\t| {3}|://")
# Blank lines, with the invisible letters that pad them, then the margin of a quote or a list.
LINE_BREAK = re.compile(
    r"\n((?:[> \u034f\u00ad\u200b-\u200d\ufeff]*+\n)*+)((?:> |  (?=[ >•\d]))*+)(?=(• |\d+\. )?)"
)
LINE_SPACE, PARAGRAPH_SPACE, LONG_LINE = 2, 10, 80


def shaped(message: Message, shape: Sequence[Piece], limit: int, hidden: bool) -> DisplayText:
    """The start of the body. With `hidden`, what the HTML hid is shown where it stands."""
    text = message.text[:limit]

    def of_kind(kind: type[P]) -> list[P]:
        return [piece for piece in shape if isinstance(piece, kind) and piece.end <= len(text)]

    pages = [piece for piece in shape if isinstance(piece, Html)]
    links = [link for link in message.links if link.start < link.end <= len(text)][:MOST_LINKS]
    styles, pictures = of_kind(Styled), of_kind(Picture)[:MOST_OF_A_KIND]
    tables = _affordable(of_kind(Table))
    buttons = {(start, end) for start, end, look in styles if Look.BUTTON in look}
    edits = [edit for table in tables for edit in _cells(table)]
    taken = {place for edit in edits for place in range(edit.start, edit.end)}
    ends = {table.end for table in tables}
    for page in pages:
        lines = (line for line in _paragraphs(text, page, styles) if line.start not in taken)
        edits += [line._replace(items=[]) if line.start in ends else line for line in lines]
    for start, end in buttons:
        pad = [Run(PADDING, Look.BUTTON)]
        edits += [
            Edit(start, start, Order.BUTTON_START, pad),
            Edit(end, end, Order.BUTTON_END, pad),
        ]
    edits += _links_and_pictures(message, links, pictures, buttons, tables)
    edits += _hidden(of_kind(Hidden)[:MOST_OF_A_KIND]) if hidden else []
    return DisplayText(text if pages else unwrapped(text), edits, links, styles)


def unwrapped(text: str) -> str:
    """Join prose that its sender wrapped, or a narrow pane would wrap it again into rags.

    A space takes each line end's place, so no position moves.
    """

    def join(found: re.Match[str]) -> str:
        line, following = found.groups()
        last = line.rstrip()[-1]
        goes_on = following.islower() or (following.isupper() and (last.islower() or last == ","))
        return f"{line} " if goes_on and not LAID_OUT.search(line) else found[0]

    return FULL_LINE.sub(join, text)


def _paragraphs(text: str, page: Html, styles: list[Styled]) -> Iterator[Edit]:
    headings = {start for start, _, look in styles if look & (Look.HEADING | Look.TITLE)}
    buttons = {at for each in styles if Look.BUTTON in each.look for at in (each.start, each.end)}
    line_start = page.start
    for found in LINE_BREAK.finditer(text, page.start, page.end):
        (start, end), (blank, margin, marker) = found.span(), found.groups("")
        is_apart = blank or end in headings or start in buttons or end in buttons
        is_apart = is_apart or (start - line_start > LONG_LINE and not marker)
        line_start = end
        space = PARAGRAPH_SPACE if is_apart else LINE_SPACE
        yield Edit(start, end, Order.LINE, [Paragraph(space, len(margin) // 2, marker)])


def _affordable(tables: list[Table]) -> list[Table]:
    room = MOST_CELLS
    return [table for table in tables[:MOST_OF_A_KIND] if (room := room - _size(table)) >= 0]


def _size(table: Table) -> int:
    return (table.cells[-1].row + 1) * _columns(table)


def _columns(table: Table) -> int:
    return max(cell.column + cell.width for cell in table.cells)


def _cells(table: Table) -> Iterator[Edit]:
    filled = {(cell.row, cell.column): cell.width for cell in table.cells}
    columns = _columns(table)
    places: list[Place] = []
    for row in range(table.cells[-1].row + 1):
        column = 0
        while column < columns:
            places.append((row, column, filled.get((row, column), 1)))
            column += places[-1][2]
    numbers = [bisect_left(places, (cell.row, cell.column)) for cell in table.cells]
    opening: list[Item] = [OpenTable(places), *[NextCell()] * numbers[0]]
    yield Edit(table.start, table.start, Order.TABLE_START, opening)
    for (first, at), (second, to) in pairwise(zip(table.cells, numbers, strict=True)):
        start, end = table.start + first.end, table.start + second.start
        yield Edit(start, end, Order.LINE, [NextCell()] * (to - at))
    closing: list[Item] = [*[NextCell()] * (len(places) - 1 - numbers[-1]), CloseTable()]
    yield Edit(table.end, table.end, Order.TABLE_END, closing)


def _links_and_pictures(
    message: Message,
    links: list[Link],
    pictures: list[Picture],
    buttons: set[tuple[int, int]],
    tables: list[Table],
) -> Iterator[Edit]:
    hosts, decoder = Hosts(message.sender_address), PictureDecoder()
    icons = {(each.start, each.end) for each in pictures if each.is_icon}
    in_tables = {table.start + cell.start for table in tables for cell in table.cells[1:]}
    last_place = -1
    both: list[Picture | Link] = [*pictures, *links]
    for each in sorted(both, key=lambda each: each.start):
        if isinstance(each, Link):
            start, end, url = each
            written = message.text[start:end]
            if written == url and len(url) > LONGEST_ADDRESS + 10:
                cut = max(LONGEST_ADDRESS, url.find("/", 8) + 1)
                yield Edit(start + cut, end, Order.HOST, [Run("…", url=url)] * (cut < len(url)))
            if (start, end) not in icons:
                host = hosts.after(url, written, (start, end) in buttons)
                if end - start > LONG_LINK and "\n" in written:  # its end may be out of sight
                    end = start + written.index("\n")
                gap = [Run(" ")] * bool(host and message.text[end : end + 1].isalnum())
                yield Edit(end, end, Order.HOST, host + gap)
            continue
        image, has_alt = decoder.decode(each.content), each.start < each.end
        items: list[Item] = [Image(image, each.url)]
        if each.is_icon or not image:
            items.append(Run("\u00a0" if has_alt else " "))
        if not (has_alt or each.is_icon):
            name = tr("Picture that cannot be shown") if each.content else tr("Picture")
            items += [] if image else [Run(name, url=each.url, role="note")]
            items += [*hosts.after(each.url), Run(" ")]
        if each.start == len(message.text) > 0 and (each.start != last_place or not each.is_icon):
            items.insert(0, Paragraph(PARAGRAPH_SPACE))
        elif (each.ends_line or (image and not each.is_icon)) and each.start not in in_tables:
            items.append(Paragraph(PARAGRAPH_SPACE // 2))
        last_place = each.start
        yield Edit(each.start, each.start, Order.ALT if has_alt else Order.PICTURE, items)


def _hidden(passages: list[Hidden]) -> Iterator[Edit]:
    room = HIDDEN_CHARACTERS
    for start, _, text in passages:
        if room > 0:
            shown = Run(text[:room] + "…" * (len(text) > room), role="hidden")
            yield Edit(start, start, Order.HIDDEN, [Run(" " * bool(start)), shown, Run(" ")])
        room -= len(text)
