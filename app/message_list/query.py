"""Which messages the list shows, and in what order."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import cast, get_args

import nbcore
from nbcore.account_values import INTO_JUNK
from nbcore.query import problem_in
from nbcore.results import Order, Verdict, View
from nbcore.steps import Steps
from ..core.overview import News, news_in
from ..core.views import goes_by_arrival


@dataclass(frozen=True, slots=True)
class Listing:
    ids: Sequence[int]  # an array, which is quicker than a list to make, compare and free
    row: int | None  # of the open message
    news: News | None
    returning: int  # in a preview, how many would leave Junk
    guessed: int = 0  # in Spam and Ham, how many have no label
    is_open_gone: bool = False  # the open message has been deleted or erased


@dataclass(frozen=True, slots=True)
class ListQuery:
    view: str  # a key from core.views
    search: str
    order: Order
    descending: bool

    @property
    def has_own_order(self) -> bool:
        return self.view == "check" or self.view.startswith("preview/")

    def run(
        self, library: nbcore.Library, open_id: int | None, keep_at: int | None, last_look: int
    ) -> Listing:
        """List the ids. With `keep_at`, the open message stays in that row if it no longer fits."""
        is_preview = self.view.startswith("preview/")
        ids, returning = self._preview(library) if is_preview else (self._ids(library), 0)
        news = news_in(library, self.view, last_look) if goes_by_arrival(self.view) else None
        row = None
        with suppress(ValueError):
            row = ids.index(open_id) if open_id else None
        is_gone = False
        if row is None and open_id:
            is_gone = not library.rows([open_id]) or open_id in library.ids("deleted")
            if keep_at is not None and not (is_gone or is_preview):
                ids.insert(keep_at, open_id)
                row = min(keep_at, len(ids) - 1)
        is_mixed = self.view in ("spam", "ham") and not self.search
        guessed = len(library.ids(cast(View, self.view), "is:unlabelled")) if is_mixed else 0
        return Listing(ids, row, news, returning, guessed, is_gone)

    def fresh_ids(self, library: nbcore.Library) -> Steps[list[int]]:
        """The view by today's verdicts. The list may go by older ones, but an export may not."""
        if problem_in(self.search):
            return []
        if self.view not in get_args(Verdict):
            yield from library.current_ids_steps(None, self.search)  # it may ask for a verdict
            return self._ids(library).tolist()
        view, search = cast(View, self.view), self.search or None
        ids: list[int] = (yield from library.current_ids_steps(view, search, "date")).tolist()
        return ids

    def _ids(self, library: nbcore.Library) -> array[int]:
        kind, _, number = self.view.partition("/")
        if problem_in(self.search):
            return array("q")
        if kind == "check":
            return array("q", library.ids("doubtful", self.search, "label").tobytes())
        if kind == "preview":
            return self._preview(library)[0]
        only = None if kind in ("all", "folder") else cast(View, kind)
        folder = int(number) if number else None
        found = library.ids(only, self.search or None, self.order, self.descending, folder)
        return array("q", found.tobytes())

    def _preview(self, library: nbcore.Library) -> tuple[array[int], int]:
        """What would move, the least certain first, and how many of those would leave Junk."""
        account, accounts = int(self.view.partition("/")[2]), library.accounts
        exists = any(each.id == account for each in accounts.all())
        proposals = accounts.preview(account) if exists else []
        proposals.sort(key=lambda each: (each.reason != "verdict", each.message.log_odds))
        ids = self._matching(library, [row.id for row, _ in proposals])
        return array("q", ids), sum(reason not in INTO_JUNK for _, reason in proposals)

    def _matching(self, library: nbcore.Library, ids: list[int]) -> list[int]:
        if problem_in(self.search):
            return []
        found = set(library.ids(search=self.search).tolist() if self.search else ids)
        return [id_ for id_ in ids if id_ in found]
