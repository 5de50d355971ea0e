"""What a shown message is made of. These are plain values, so any thread can make them."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Literal, NamedTuple

from PySide6.QtGui import QImage

Place = tuple[int, int, int]  # of a cell: its row, its column, and its width in columns


class Run(NamedTuple):
    text: str
    look: int = 0  # a Look
    url: str = ""
    role: Literal["text", "note", "host", "misnamed", "hidden"] = "text"


class Paragraph(NamedTuple):
    """The start of a new one."""

    space: int = 0  # above it, in pixels
    indent: int = 0  # in levels
    marker: str = ""  # a list item's, which hangs before its text


class Image(NamedTuple):
    picture: QImage | None  # None for a placeholder
    url: str


class OpenTable(NamedTuple):
    """The start of a table, and of its first cell."""

    places: list[Place]  # of every cell, the empty ones too


class NextCell(NamedTuple):
    pass


class CloseTable(NamedTuple):
    pass


Item = Run | Paragraph | Image | OpenTable | NextCell | CloseTable


class Order(IntEnum):
    """Of edits at one place."""

    BUTTON_END = auto()
    HOST = auto()
    TABLE_END = auto()
    HIDDEN = auto()
    LINE = auto()
    PICTURE = auto()
    TABLE_START = auto()
    ALT = auto()
    BUTTON_START = auto()


class Edit(NamedTuple):
    """Shows these items in place of a span of the text."""

    start: int
    end: int
    order: Order
    items: Sequence[Item]


def units(item: Item) -> int:
    """How many positions it takes in a QTextDocument."""
    if isinstance(item, Run):
        return len(item.text.encode("utf-16-le", "surrogatepass")) // 2
    return 1
