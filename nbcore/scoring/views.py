"""Which messages each view holds, in what order, by their last scores."""

from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from nbcore.query import Term, parse
from nbcore.results import Change, Contents, Order, SenderGroup, Stats, Verdict, View
from nbcore.scoring.doubts import doubtful
from nbcore.scoring.groups import Groups
from nbcore.scoring.matcher import Matcher
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.score_cache import ScoreCache
from nbcore.scoring.verdicts import VerdictPolicy
from nbcore.state.library_state import LibraryState
from nbcore.store import locations, messages, moves, search
from nbcore.store.database import Ids
from nbcore.store.messages import MessageFlag

Mask = NDArray[np.bool_]

_VERDICT_SIGNS: dict[Verdict, int] = {"spam": 1, "ham": -1, "unsure": 0}
_LEAST_REACH = 100
_ROLES = {"spam": "junk"}


class Views:
    def __init__(
        self, state: LibraryState, scores: ScoreCache, policy: VerdictPolicy, readiness: Readiness
    ) -> None:
        self._state = state
        self._scores = scores
        self._policy = policy
        self._readiness = readiness
        self.groups = Groups(state)
        self._matcher = Matcher(state, self.groups, self._in_state)

    def ids(
        self, only: View | None, query: str | None, order: Order, folder: int | None = None
    ) -> Ids:
        chosen = self._chosen(only, query)
        if folder:
            chosen = chosen & self._located("folder", folder)
        if only == "doubtful":
            return self._by_doubt(chosen, order)
        if order == "arrived":
            return self._by_arrival(np.flatnonzero(chosen))
        ids = self._sorted(order if order in ("sender", "subject") else "date")
        ids = ids[chosen[ids]]
        if order in ("score", "label"):
            key = self._scores.log_odds if order == "score" else self._state.labels.sign
            ids = ids[np.argsort(key[ids], kind="stable")]
        return ids

    def first(self, view: View, among: Ids, limit: int) -> Ids:
        """The first of these that today's model puts in a view. The rest are not scored."""
        reach, is_unlabelled = 2 * limit + _LEAST_REACH, self._state.labels.sign == 0
        while True:
            ids = among[:reach]
            self._scores.renew(self._scores.stale(ids[is_unlabelled[ids]]).tolist())
            found = ids[self._holds(view)[ids]]
            if len(found) >= limit or reach >= len(among):
                return found[:limit]
            reach *= 2

    def senders(self, query: str | None, limit: int | None) -> list[SenderGroup]:
        ids = np.flatnonzero(self._chosen(None, query))
        return self.groups.describe(ids, self._signs(), (query or "").strip(), limit)

    def contents(self, ids: Ids) -> Contents:
        return self.groups.contents(ids, self._signs())

    def stats(self) -> Stats:
        labels, signs, shown = self._state.labels, self._signs(), self._shown()
        views: dict[View, int] = {
            verdict: _count(shown & (signs == sign)) for verdict, sign in _VERDICT_SIGNS.items()
        }
        return Stats(
            messages=_count(shown),
            spam=_count(labels.sign > 0),
            ham=_count(labels.sign < 0),
            views=views | {"unlabelled": _count(self._holds("unlabelled"))},
            updating=self._scores.is_updating,
            needs=self._readiness.needs(),
        )

    def preview(self, caution: float) -> dict[Verdict, int]:
        """The verdicts that the unlabelled mail would get."""
        signs = self._policy.signs(self._scores.log_odds, caution)
        signs = signs[self._holds("unlabelled")]
        return {verdict: _count(signs == sign) for verdict, sign in _VERDICT_SIGNS.items()}

    def spam(self) -> Ids:
        """Deleted mail too, which may still be in an inbox."""
        return np.flatnonzero(self._state.labels.present & (self._signs() > 0))

    def unlabelled_verdicts(self) -> NDArray[np.int8]:
        labels = self._state.labels
        return self._signs().compress(labels.present & (labels.sign == 0))

    def _by_doubt(self, chosen: Mask, order: Order) -> Ids:
        """The least first. By label, wanted mail that may be lost in Junk counts for the most."""
        ids = doubtful(self._state)[::-1]
        ids = ids[chosen[ids]]
        if order == "label":
            is_spam = self._state.labels.sign[ids] > 0
            ids = ids[np.lexsort((is_spam & self._located("role", "junk")[ids], is_spam))]
        return ids

    def _chosen(self, only: View | None, query: str | None) -> Mask:
        chosen = self._holds(only) if only else self._shown()
        if query and query.strip():
            chosen = chosen & self._matcher.matches(parse(query))
        return chosen

    def _signs(self) -> NDArray[np.int8]:
        """By id: the label's sign where there is one, else the verdict's."""
        labels = self._state.labels.sign
        verdicts = self._policy.signs(self._scores.log_odds, self._policy.caution)
        return np.asarray(labels + (labels == 0) * verdicts, np.int8)

    def _holds(self, view: View) -> Mask:
        db, labels = self._state.db, self._state.labels
        match view:
            case "deleted":
                return labels.present & ~self._shown()
            case "unlabelled":
                held = labels.sign == 0
            case "doubtful":
                held = self._state.labels.mask(doubtful(self._state))
            case "inbox":
                held = self._located("role", "inbox")
            case "moved":
                held = self._state.labels.mask(moves.messages_in_junk(db))
            case "learned":
                held = self._state.labels.mask(locations.labelled_elsewhere(db))
            case _:
                held = self._signs() == _VERDICT_SIGNS[view]
        shown: Mask = self._shown() & held
        return shown

    def _shown(self) -> Mask:
        load = partial(messages.ids_with, self._state.db, MessageFlag.DELETED)
        deleted = self._state.cached("deleted", Change.MESSAGES, load)
        present = self._state.labels.present
        return present & ~self._state.labels.mask(deleted) if len(deleted) else present

    def _located(self, column: Literal["role", "folder"], value: str | int) -> Mask:
        load = partial(locations.present_where, self._state.db, column, value)
        return self._state.labels.mask(
            self._state.cached(f"in {column} {value}", Change.SOURCES, load)
        )

    def _sorted(self, order: str) -> Ids:
        load = partial(messages.sorted_ids, self._state.db, order)
        return self._state.cached(f"by {order}", Change.MESSAGES, load)

    def _by_arrival(self, ids: Ids) -> Ids:
        """Only these are looked up, since the inbox is sorted again whenever mail comes."""
        size = len(self._state.labels)
        times = self._state.cached("arrivals", Change.MESSAGES, lambda: np.full(size, np.nan))
        unknown = ids[np.isnan(times[ids])]
        if len(unknown):
            times[unknown] = search.arrival_times(self._state.db, unknown, size)
        return ids[np.argsort(times[ids], kind="stable")]

    def _in_state(self, term: Term) -> Mask:
        """What `is:`, `in:` and `has:warning` find."""
        labels, wanted = self._state.labels, term.value.casefold()
        if term.operator == "in":
            found = self._located("role", _ROLES.get(wanted, wanted))
            for id, name in search.folder_names(self._state.db):
                if f"/{name.casefold()}".endswith(f"/{wanted}"):
                    found |= self._located("folder", id)
        elif term.operator == "has":
            found = self._policy.warned()
        elif wanted in _VERDICT_SIGNS:
            found = self._signs() == _VERDICT_SIGNS[wanted]
        else:
            found = (labels.sign != 0) == (wanted == "labelled")
        return found


def _count(chosen: Mask) -> int:
    return int(np.count_nonzero(chosen))
