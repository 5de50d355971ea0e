"""Prepares a subject or a body for display, off the GUI thread.

Evidence counts code points in the message. Qt counts UTF-16 units in what is shown, which gains
hosts, pictures and cells, and loses blank lines. A `DisplayText` converts between the two.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, NamedTuple

from nbcore.results import Evidence, Span
from .items import Edit, Item, Run, units

if TYPE_CHECKING:
    from nbcore.mail import Link
    from nbcore.mail.shape import Styled

LONGEST_WORD = 2000
TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
# Direction overrides could make a link's host read backwards, and Qt merges "\r" with "\n".
# It takes the rest for its own frames and pictures, or for byte-order marks.
UNSAFE = re.compile("[\r\u202d\u202e\ufdd0\ufdd1\ufffc\ufeff\ufffe]")


class Highlight(NamedTuple):
    """Where a piece of evidence is shown."""

    start: int
    end: int
    evidence: Evidence


class DisplayText:
    def __init__(
        self,
        text: str,
        edits: Iterable[Edit] = (),
        links: Sequence[Link] = (),
        styles: Sequence[Styled] = (),
    ) -> None:
        """Links and styles are in order. An edit within what another has replaced only adds."""
        self.text = text = UNSAFE.sub("\u200b", text)
        self.has_endless_word = max(map(len, re.split("[ \t\n]", text))) > LONGEST_WORD
        self.items: list[Item] = []
        self._links, self._styles = links, styles
        self._wide = [match.start() for match in TWO_UNITS.finditer(text)]
        self._cuts = sorted({edge for span in (*links, *styles) for edge in span[:2]})
        self._kept: list[tuple[int, int, int]] = []  # a span of the text, and where it is shown
        self._shown: dict[Span, Span | None] = {}  # each click asks about the same words
        self._length = done = 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.order)):
            self._keep(done, edit.start)
            for item in edit.items:
                self._add(item)
            done = max(done, edit.end)
        self._keep(done, len(text))

    def highlights(self, evidence: Iterable[Evidence]) -> list[Highlight]:
        """Every place where this evidence is in sight, in reading order."""
        found = [
            Highlight(*shown, item)
            for item in evidence
            for span in item.spans
            if (shown := self.shown_at(span))
        ]
        return sorted(found, key=attrgetter("start"))

    def shown_at(self, span: Span) -> Span | None:
        if span not in self._shown:
            self._shown[span] = self._find(span)
        return self._shown[span]

    def _find(self, span: Span) -> Span | None:
        first = bisect_right(self._kept, span[0], key=itemgetter(1))
        last = bisect_left(self._kept, (span[1],)) - 1
        if first > last:
            return None
        return self._place(first, span[0]), self._place(last, span[1])

    def _place(self, number: int, point: int) -> int:
        start, end, shown = self._kept[number]
        point = min(max(point, start), end)
        wide = bisect_left(self._wide, point) - bisect_left(self._wide, start)
        return shown + point - start + wide

    def _keep(self, start: int, end: int) -> None:
        if start >= end:
            return
        self._kept.append((start, end, self._length))
        cuts = self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, end)]
        for stop in (*cuts, end):
            link = self._links[bisect_left(self._links, (start + 1,)) - 1] if self._links else None
            at = bisect_left(self._styles, (start + 1,)) - 1
            look = self._styles[at].look if at >= 0 and start < self._styles[at].end else 0
            url = link.url if link and link.start <= start < link.end else ""
            self._add(Run(self.text[start:stop], look, url))
            start = stop

    def _add(self, item: Item) -> None:
        if isinstance(item, Run):
            item = item._replace(text=UNSAFE.sub("\u200b", item.text))
        self.items.append(item)
        self._length += units(item)
