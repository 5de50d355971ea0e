"""Prepares a subject or a body for display, off the GUI thread.

Evidence counts code points in the message. Qt counts UTF-16 units in what is shown, which also
holds a marker after each link. A `DisplayText` converts between the two.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QUrl

from nbcore.results import Evidence

MOST_LINKS = 500
LONGEST_WORD = 2000
BARE_ADDRESS = re.compile(r"""https?://[^\s<>"]*[^\s<>"'.,;:!?)\]]""")
# Mail programs wrap at 72 to 78 columns. What follows must be no list item, label or address.
FULL_LINE = re.compile(r"^([^\s>|].{57,79})\n(?![\w-]{1,30}:|\w[.)] )(?=(\w))", re.MULTILINE)
LAID_OUT = re.compile(r"\t| {3}|://")
TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
# Direction overrides could make a link's marker read backwards, and Qt merges "\r" with "\n".
UNSAFE = re.compile("[\r\u202d\u202e]")


class Anchor(NamedTuple):
    """A link as shown: its text from `start`, then its marker from `marker` to `end`."""

    start: int
    marker: int
    end: int
    url: str


class Highlight(NamedTuple):
    """Where a piece of evidence is shown."""

    start: int
    end: int
    evidence: Evidence


class DisplayText:
    def __init__(self, text: str, limit: int, links: Iterable[tuple[int, int, str]] = ()) -> None:
        self.left_out = max(len(text) - limit, 0)
        text = _unwrapped(UNSAFE.sub("\u200b", text[:limit]))
        self._length = len(text)
        self.has_endless_word = max(map(len, re.split("[ \t\n]", text))) > LONGEST_WORD
        marked = _with_markers(text, links)
        self._wide = [match.start() for match in TWO_UNITS.finditer(text)]
        self._marker_places = [end for _, end, _, _ in marked]
        self._marker_units = [0, *accumulate(len(marker) for _, _, _, marker in marked)]
        pieces, previous = [], 0
        self.anchors = []
        for count, (start, end, url, marker) in enumerate(marked):
            pieces += [text[previous:end], marker]
            previous = end
            place = end + bisect_left(self._wide, end) + self._marker_units[count]
            first = min(self._start(start), place)
            self.anchors.append(Anchor(first, place, place + len(marker), url))
        self.shown = "".join([*pieces, text[previous:]])

    def highlights(self, evidence: Iterable[Evidence]) -> list[Highlight]:
        """Every place where this evidence is in sight, in reading order."""
        found = [
            Highlight(self._start(start), self._end(min(end, self._length)), item)
            for item in evidence
            for start, end in item.spans
            if start < self._length
        ]
        return sorted(found, key=lambda highlight: highlight.start)

    def _start(self, point: int) -> int:
        markers = self._marker_units[bisect_right(self._marker_places, point)]
        return point + bisect_left(self._wide, point) + markers

    def _end(self, point: int) -> int:
        markers = self._marker_units[bisect_left(self._marker_places, point)]
        return point + bisect_left(self._wide, point) + markers


def _unwrapped(text: str) -> str:
    """Join prose that its sender wrapped, or a narrow pane would wrap it again into rags.

    A space takes each line end's place, so no position moves.
    """

    def join(found: re.Match[str]) -> str:
        line, following = found.groups()
        last = line.rstrip()[-1]
        goes_on = following.islower() or (following.isupper() and (last.islower() or last == ","))
        return f"{line} " if goes_on and not LAID_OUT.search(line) else found[0]

    return FULL_LINE.sub(join, text)


def _with_markers(
    text: str, links: Iterable[tuple[int, int, str]]
) -> list[tuple[int, int, str, str]]:
    """Each link in order, with the marker that says where it really goes."""
    anchors = [link for link in links if link[1] <= len(text)][:MOST_LINKS]
    bare = [(*match.span(), match[0]) for match in BARE_ADDRESS.finditer(text)][:MOST_LINKS]
    # Where an anchor's text is itself an address, the anchor is the truth.
    bare = [link for link in bare if not any(a[0] < link[1] and link[0] < a[1] for a in anchors)]
    marked, previous = [], ""
    for start, end, url in sorted(anchors + bare, key=lambda link: link[1]):
        address = QUrl(url)
        host = address.host(QUrl.ComponentFormattingOption.FullyEncoded) or address.scheme()
        if start < end or host != previous:  # a row of linked images needs only one marker
            plain = text[start:end] == url and not address.userInfo()
            gap = " " if text[end : end + 1].isalnum() else ""
            marked.append((start, end, url, "\u00a0↗" if plain else f" ↗\u00a0{host}{gap}"))
        previous = host
    return marked
