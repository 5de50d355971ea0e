"""Which messages a search finds."""

import re
from collections.abc import Callable
from functools import reduce
from urllib.parse import unquote

import numpy as np

from nbcore.features.folding import UNSPACED_GAP, fold
from nbcore.query import FIELDS, Query, Term, midnight
from nbcore.scoring.groups import Groups, Mask
from nbcore.state.library_state import LibraryState
from nbcore.store import grouping, search

# A run of characters from a script that has no spaces is one word here, and a phrase in the index.
_WORD = re.compile(f"(?:[0-9a-z{UNSPACED_GAP}]|[^\0-\x7f])+")
_MOST_WORDS_IN_A_TERM = 100


class Matcher:
    def __init__(self, state: LibraryState, groups: Groups, in_state: Callable[[Term], Mask]):
        self._state = state
        self._groups = groups
        self._in_state = in_state

    def matches(self, query: Query) -> Mask:
        found = self._matches(query)
        return np.zeros(len(self._state.labels), bool) if found is None else found

    def _matches(self, query: Query) -> Mask | None:
        """None for mere punctuation, which neither widens a search nor narrows it."""
        if isinstance(query, Term):
            return self._by_operator(query) if query.operator else self._by_words(query)
        parts = [each for each in map(self._matches, query.parts) if each is not None]
        if not parts:
            return None
        if query.how == "not":
            return ~parts[0]
        return reduce(np.logical_or if query.how == "or" else np.logical_and, parts)

    def _by_words(self, term: Term) -> Mask | None:
        """Unless it is quoted, a word of two letters or more also matches the start of others."""
        words = _WORD.findall(fold(term.value).decode())[:_MOST_WORDS_IN_A_TERM]
        if not words:
            return None
        phrases = [" ".join(words)] if term.is_quoted else words
        starts = [(each, not term.is_whole and len(each.encode()) > 1) for each in phrases]
        return self._state.labels.mask(search.matching(self._state.db, starts))

    def _by_operator(self, term: Term) -> Mask:
        db, groups = self._state.db, self._groups
        match term.operator, term.value:
            case field, text if field in FIELDS:
                return self._state.labels.mask(search.with_text(db, field, text))
            case "after" | "before", _:
                return self._state.labels.mask(
                    search.dated(db, midnight(term), term.operator == "after")
                )
            case "address" | "list-id", key:
                column = groups.keys[term.operator.removesuffix("-id")]
                return np.asarray(column == grouping.hashed(unquote(key).lower()))
            case "like", id:
                return groups.like(int(id))
            case "campaign", id:
                return groups.together_with(int(id))
            case "has", "attachment" | "list":
                return np.asarray(groups.keys[term.value] != 0)
        return self._in_state(term)
