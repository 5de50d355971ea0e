"""Lays out text as it arrives: white space, lines, list markers, quotes and link spans."""

from nbcore.mail.html.elements import Gap
from nbcore.mail.message import Link

_DEEPEST_MARGIN = 20  # characters


class Writer:
    __slots__ = ("_length", "_link_start", "_margin", "_pieces", "_url", "gap", "links", "margin")
    __slots__ += ("marker",)

    def __init__(self) -> None:
        self.gap: int = Gap.NONE  # owed before the next text
        self.margin = ""  # what each line starts with, inside quotes and nested lists
        self.marker = ""  # a list item's, owed before the next text
        self.links: list[Link] = []
        self._pieces: list[str] = []
        self._length = 0
        self._margin = ""  # of the last line written
        self._url = ""
        self._link_start: int | None = None

    def text(self) -> str:
        return "".join(self._pieces)

    def write(self, text: str) -> None:
        """Adds text whose runs of white space count as one space."""
        if text[0].isspace():
            self.gap = self.gap or Gap.SPACE
        if words := " ".join(text.split()):
            self._put(words)
            if text[-1].isspace():
                self.gap = Gap.SPACE

    def write_preformatted(self, text: str) -> None:
        for number, line in enumerate(text.split("\n")):
            if number:
                self.break_line()
            if words := line.rstrip():
                self._put(words)
            if words != line:
                self.gap = self.gap or Gap.SPACE

    def break_line(self) -> None:
        self.gap = Gap.PARAGRAPH if self.gap >= Gap.LINE else Gap.LINE

    def indent(self, mark: str) -> None:
        self.margin = (self.margin + mark)[:_DEEPEST_MARGIN]

    def open_link(self, url: str) -> None:
        self.close_link()
        self._url = url

    def note_image(self) -> None:
        """An image parts words, and makes the link around it visible."""
        self.gap = self.gap or Gap.SPACE
        if self._url and self._link_start is None:
            self._link_start = -1

    def close_link(self) -> None:
        if (start := self._link_start) is not None:
            self.links.append(Link(self._length if start < 0 else start, self._length, self._url))
        self._url, self._link_start = "", None

    def _put(self, words: str) -> None:
        if self.gap >= Gap.LINE or not self._length:
            lead = self._line_start()
        else:
            lead = " " if self.gap else ""
        if self._url and self._link_start in (None, -1):
            self._link_start = self._length + len(lead)
        piece = lead + words
        self._pieces.append(piece)
        self._length += len(piece)
        self.gap = Gap.NONE

    def _line_start(self) -> str:
        lead = self.margin + self.marker
        if self._length and self.gap == Gap.PARAGRAPH:
            lead = f"\n{min(self._margin, self.margin).rstrip()}\n{lead}"
        elif self._length:
            lead = "\n" + lead
        self._margin, self.marker = self.margin, ""
        return lead
