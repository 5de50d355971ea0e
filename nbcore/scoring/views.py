"""Which messages each view holds, in what order, by their last scores."""

import re

import numpy as np
from numpy.typing import NDArray

from nbcore.features.folding import fold
from nbcore.features.tokens import Tokens
from nbcore.features.words import searchable_ranges
from nbcore.learning.memory import Memory
from nbcore.results import Order, Stats, Verdict, View
from nbcore.scoring.judge import Judge
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.scoreboard import Ids, Scoreboard
from nbcore.store import messages, search

_VERDICT_SIGNS: dict[Verdict, int] = {"spam": 1, "ham": -1, "unsure": 0}
_QUOTED = re.compile(r'"[^"]*"')
_MOST_SEARCH_WORDS = 32


class Views:
    def __init__(
        self, memory: Memory, board: Scoreboard, judge: Judge, readiness: Readiness
    ) -> None:
        self._memory = memory
        self._board = board
        self._judge = judge
        self._readiness = readiness
        self._orders: dict[str, Ids] = {}
        self._epoch = -1

    def ids(self, only: View | None, query: str | None, order: Order, descending: bool) -> Ids:
        chosen = self._holds(only, self._places()) if only else self._memory.standings.present
        if query and query.strip():
            chosen = chosen & self._matches(query)
        ids = self._sorted(order if order in ("sender", "subject") else "date")
        ids = ids[ids < len(chosen)]  # another process may have added more since
        ids = ids[chosen[ids]]
        if order in ("score", "label"):
            key = self._board.log_odds if order == "score" else self._memory.standings.sign
            ids = ids[np.argsort(key[ids], kind="stable")]
        return ids[::-1] if descending else ids

    def stats(self) -> Stats:
        standings, places = self._memory.standings, self._places()
        names: tuple[View, ...] = ("spam", "ham", "unsure", "unlabelled")
        return Stats(
            messages=_count(standings.present),
            spam=_count(standings.sign > 0),
            ham=_count(standings.sign < 0),
            views={name: _count(self._holds(name, places)) for name in names},
            updating=self._board.is_updating,
            needs=self._readiness.needs(),
        )

    def preview(self, caution: float) -> dict[Verdict, int]:
        """The verdicts that the unlabelled mail would get."""
        signs = self._judge.signs(self._board.log_odds, self._judge.limits(caution))
        signs = signs[self._holds("unlabelled", signs)]
        return {verdict: _count(signs == sign) for verdict, sign in _VERDICT_SIGNS.items()}

    def _places(self) -> NDArray[np.int8]:
        """By id: the label's sign where there is one, else the verdict's."""
        labels = self._memory.standings.sign
        verdicts = self._judge.signs(self._board.log_odds, self._judge.limits())
        return np.asarray(labels + (labels == 0) * verdicts, np.int8)

    def _holds(self, view: View, places: NDArray[np.int8]) -> NDArray[np.bool_]:
        standings = self._memory.standings
        held = standings.sign == 0 if view == "unlabelled" else places == _VERDICT_SIGNS[view]
        present: NDArray[np.bool_] = standings.present & held
        return present

    def _sorted(self, order: str) -> Ids:
        if self._epoch != self._memory.epoch:
            self._epoch, self._orders = self._memory.epoch, {}
        if order not in self._orders:
            self._orders[order] = messages.sorted_ids(self._memory.db, order)
        return self._orders[order]

    def _matches(self, query: str) -> NDArray[np.bool_]:
        """Messages with every word. Unless quoted, a word matches the start of longer ones."""
        terms = {(word, False) for quoted in _QUOTED.findall(query) for word in _terms(quoted)}
        terms |= {(word, True) for word in _terms(_QUOTED.sub(" ", query))}
        size = len(self._memory.standings)
        matches = np.full(size, bool(terms))
        for word, as_prefix in sorted(terms)[:_MOST_SEARCH_WORDS]:
            holders = search.holders_of(self._memory.db, word, as_prefix)
            matches &= np.bincount(holders, minlength=size)[:size] > 0
        return matches


def _terms(text: str) -> list[bytes]:
    tokens = Tokens([fold(text)])
    starts, ends, _ = searchable_ranges(tokens)
    words: list[bytes] = tokens.spell(starts, ends).tolist()
    return words


def _count(chosen: NDArray[np.bool_]) -> int:
    return int(np.count_nonzero(chosen))
