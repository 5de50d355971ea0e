"""Which messages the list shows, and in what order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast, get_args

import nbcore
from nbcore.results import Order, Verdict, View
from nbcore.steps import Steps


@dataclass(frozen=True, slots=True)
class Listing:
    ids: Sequence[int]
    row: int | None  # of the open message


@dataclass(frozen=True, slots=True)
class ListQuery:
    view: str  # a key from core.views
    search: str
    order: Order
    descending: bool

    def run(self, library: nbcore.Library, open_id: int | None, keep_at: int | None) -> Listing:
        """List the ids. With `keep_at`, the open message stays in that row if it no longer fits."""
        ids = self._ids(library)
        if open_id is None:
            return Listing(ids, None)
        if open_id in ids:
            return Listing(ids, ids.index(open_id))
        if keep_at is None or not library.rows([open_id]):
            return Listing(ids, None)
        ids.insert(keep_at, open_id)
        return Listing(ids, min(keep_at, len(ids) - 1))

    def fresh_ids(self, library: nbcore.Library) -> Steps[list[int]]:
        """The view by today's verdicts. The list may go by older ones, but an export may not."""
        if self.view not in get_args(Verdict):
            return self._ids(library)
        view, search = cast(View, self.view), self.search or None
        ids: list[int] = (yield from library.current_ids_steps(view, search, "date")).tolist()
        return ids

    def _ids(self, library: nbcore.Library) -> list[int]:
        search = self.search or None
        if self.view == "check":
            doubted = [row.id for row in library.doubtful_labels()]
            found = set(library.ids(search=search).tolist() if search else doubted)
            return [id_ for id_ in doubted if id_ in found]
        only = None if self.view == "all" else cast(View, self.view)
        ids: list[int] = library.ids(only, search, self.order, self.descending).tolist()
        return ids
