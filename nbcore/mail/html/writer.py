"""Lays out text as it arrives: white space, lines, list markers, quotes and link spans."""

import re
from typing import Final

from nbcore.mail.html.elements import LINE, NO_GAP, PARAGRAPH, SPACE
from nbcore.mail.message import Link

_DEEPEST_MARGIN: Final = 20  # characters
_WIDEST_SPACE: Final = 200
_LONG_TEXT: Final = 100_000
_IMAGE_ONLY: Final = -1  # the start of a link that has shown an image but no text yet
_PIECE: Final = re.compile(rf".{{1,{_LONG_TEXT}}}\S*+", re.DOTALL)


def single_spaced(text: str) -> str:
    """Works a piece at a time, since a list of words takes ten times the memory of their text."""
    if len(text) < _LONG_TEXT:
        return " ".join(text.split())
    pieces = (" ".join(piece[0].split()) for piece in _PIECE.finditer(text))
    return " ".join(filter(None, pieces))


class Writer:
    def __init__(self) -> None:
        self.gap: int = NO_GAP  # owed before the next text
        self.margin = ""  # what each line starts with, inside quotes and nested lists
        self.marker = ""  # a list item's, owed before the next text
        self.links: list[Link] = []
        self._pieces: list[str] = []
        self._length = 0
        self._margin = ""  # of the last line written
        self._spaces = ""  # preformatted ones, owed if more follows on the line
        self._url = ""
        self._link_start: int | None = None

    def text(self) -> str:
        return "".join(self._pieces)

    def write(self, text: str) -> None:
        """Adds words. Each run of white space counts as one space."""
        if not self.gap and text[0].isspace():
            self.gap = SPACE
        self._put(single_spaced(text))
        if text[-1].isspace():
            self.gap = SPACE

    def write_preformatted(self, text: str) -> None:
        for number, line in enumerate(text.replace("\r", " ").split("\n")):
            if number:
                self.break_line()
            elif self._spaces:
                line = self._spaces + line
                if self.gap == SPACE:
                    self.gap = NO_GAP
            if words := line.rstrip():
                self._put(words)
            self._spaces = line[len(words) :][:_WIDEST_SPACE]
            if self._spaces:
                self.gap = self.gap or SPACE

    def break_line(self) -> None:
        self.gap = PARAGRAPH if self.gap >= LINE else LINE

    def indent(self, mark: str) -> None:
        self.margin = (self.margin + mark)[:_DEEPEST_MARGIN]

    def open_link(self, url: str) -> None:
        self.close_link()
        self._url = url

    def note_image(self) -> None:
        """An image parts words, and makes the link around it visible."""
        self.gap = self.gap or SPACE
        if self._url and self._link_start is None:
            self._link_start = _IMAGE_ONLY

    def close_link(self) -> None:
        if (start := self._link_start) is not None:
            self.links.append(
                Link(self._length if start == _IMAGE_ONLY else start, self._length, self._url)
            )
        self._url, self._link_start = "", None

    def _put(self, words: str) -> None:
        if self.gap >= LINE or not self._length:
            lead = self._line_start()
        else:
            lead = " " if self.gap else ""
        if self._url and self._link_start in (None, _IMAGE_ONLY):
            self._link_start = self._length + len(lead)
        piece = lead + words
        self._pieces.append(piece)
        self._length += len(piece)
        self.gap = NO_GAP

    def _line_start(self) -> str:
        lead = self.margin + self.marker
        if self._length and self.gap == PARAGRAPH:
            lead = f"\n{min(self._margin, self.margin).rstrip()}\n{lead}"
        elif self._length:
            lead = "\n" + lead
        self._margin, self.marker = self.margin, ""
        return lead
