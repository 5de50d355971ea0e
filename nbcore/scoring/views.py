"""Which messages each view holds, in what order, by their last scores."""

import re
from functools import partial

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import UNSPACED_GAP, fold
from nbcore.results import Change, Order, Stats, Verdict, View
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.score_cache import ScoreCache
from nbcore.scoring.verdicts import VerdictPolicy
from nbcore.state.library_state import LibraryState
from nbcore.store import locations, messages, search
from nbcore.store.database import Ids

_VERDICT_SIGNS: dict[Verdict, int] = {"spam": 1, "ham": -1, "unsure": 0}
_QUOTED = re.compile(r'"[^"]*"')
# A run of characters from a script that has no spaces is one word here, and a phrase in the index.
_WORD = re.compile(f"[0-9a-z{UNSPACED_GAP}\x80-\U0010ffff]+")
_MOST_SEARCH_WORDS = 32


class Views:
    def __init__(
        self, state: LibraryState, scores: ScoreCache, policy: VerdictPolicy, readiness: Readiness
    ) -> None:
        self._state = state
        self._scores = scores
        self._policy = policy
        self._readiness = readiness

    def ids(self, only: View | None, query: str | None, order: Order) -> Ids:
        chosen = self._holds(only, self._signs()) if only else self._state.labels.present
        if query and query.strip():
            chosen = chosen & self._matches(query)
        ids = self._sorted(order if order in ("sender", "subject") else "date")
        ids = ids[chosen[ids]]
        if order in ("score", "label"):
            key = self._scores.log_odds if order == "score" else self._state.labels.sign
            ids = ids[np.argsort(key[ids], kind="stable")]
        return ids

    def stats(self) -> Stats:
        labels, signs = self._state.labels, self._signs()
        names: tuple[View, ...] = ("spam", "ham", "unsure", "unlabelled")
        return Stats(
            messages=_count(labels.present),
            spam=_count(labels.sign > 0),
            ham=_count(labels.sign < 0),
            views={name: _count(self._holds(name, signs)) for name in names},
            updating=self._scores.is_updating,
            needs=self._readiness.needs(),
        )

    def preview(self, caution: float) -> dict[Verdict, int]:
        """The verdicts that the unlabelled mail would get."""
        signs = self._policy.signs(self._scores.log_odds, self._policy.limits(caution))
        signs = signs[self._holds("unlabelled", signs)]
        return {verdict: _count(signs == sign) for verdict, sign in _VERDICT_SIGNS.items()}

    def _signs(self) -> NDArray[np.int8]:
        """By id: the label's sign where there is one, else the verdict's."""
        labels = self._state.labels.sign
        verdicts = self._policy.signs(self._scores.log_odds, self._policy.limits())
        return np.asarray(labels + (labels == 0) * verdicts, np.int8)

    def _holds(self, view: View, signs: NDArray[np.int8]) -> NDArray[np.bool_]:
        labels = self._state.labels
        if view == "learned":
            ids = locations.labelled_elsewhere(self._state.db)
            return np.bincount(ids, minlength=len(labels)) > 0
        held = labels.sign == 0 if view == "unlabelled" else signs == _VERDICT_SIGNS[view]
        present: NDArray[np.bool_] = labels.present & held
        return present

    def _sorted(self, order: str) -> Ids:
        load = partial(messages.sorted_ids, self._state.db, order)
        return self._state.cached(f"by {order}", Change.MESSAGES, load)

    def _matches(self, query: str) -> NDArray[np.bool_]:
        """Messages with every word. Unless quoted, a word matches the start of longer ones."""
        terms = {(word, False) for quoted in _QUOTED.findall(query) for word in _words(quoted)}
        terms |= {(word, len(word.encode()) > 1) for word in _words(_QUOTED.sub(" ", query))}
        found = search.matching(self._state.db, sorted(terms)[:_MOST_SEARCH_WORDS])
        return np.bincount(found, minlength=len(self._state.labels)) > 0


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text).decode())


def _count(chosen: NDArray[np.bool_]) -> int:
    return int(np.count_nonzero(chosen))
