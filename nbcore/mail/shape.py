"""How a message's text is laid out. Each piece is a span of `Message.text`, in code points."""

from enum import IntFlag, auto
from typing import NamedTuple


class Look(IntFlag):
    PLAIN = 0
    BOLD = auto()
    ITALIC = auto()
    STRUCK = auto()
    FIXED_WIDTH = auto()
    SMALL = auto()
    HEADING = auto()
    TITLE = auto()
    BUTTON = auto()
    ALT = auto()  # it stands for a picture


class Html(NamedTuple):
    """Text that came from HTML, where each line is a paragraph."""

    start: int
    end: int


class Styled(NamedTuple):
    start: int
    end: int
    look: Look


class Picture(NamedTuple):
    """It stands before `start`, and spans its alt text, if it has any."""

    start: int
    end: int
    source: str
    url: str = ""  # of the link around it
    is_icon: bool = False
    ends_line: bool = False
    is_carried: bool = False  # in the message, so that showing it loads nothing
    content: bytes = b""  # if it is carried, was asked for, and is within the limits


class Cell(NamedTuple):
    start: int  # from the start of its table
    end: int
    row: int
    column: int
    width: int  # in columns


class Table(NamedTuple):
    """One that holds data, and does not just place things on the page."""

    start: int
    end: int
    cells: list[Cell]  # those with text, in order


class Hidden(NamedTuple):
    """Text that the HTML hid at this place."""

    start: int
    end: int
    text: str


Piece = Html | Styled | Picture | Table | Hidden
