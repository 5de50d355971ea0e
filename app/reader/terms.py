"""Finds where a search's words stand in a text."""

import re
import unicodedata
from functools import cache

from nbcore.query import terms_of
from nbcore.results import Span

MOST_MARKED = 2000
_ACCENTED = re.compile("[\u00c0-\u024f\u1e00-\u1eff]")


def found_spans(search: str, text: str) -> list[Span]:
    """As search does, it ignores case and accents, and a word may be the start of a longer one."""
    phrases = (re.findall(r"\w+", _bare(term)) for term in terms_of(search))
    patterns = sorted((r"\W+".join(words) for words in phrases if words), key=len, reverse=True)
    if not patterns:
        return []
    wanted = re.compile(f"(?<![a-z0-9])(?:{'|'.join(patterns)})", re.IGNORECASE)
    return [found.span() for found in wanted.finditer(_bare(text))][:MOST_MARKED]


def _bare(text: str) -> str:
    return _ACCENTED.sub(lambda letter: _base(letter[0]), text)


@cache
def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
