"""Reads a search. It needs no library, so the window can use it too."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

from nbcore.errors import QueryError

FIELDS = ("from", "to", "subject", "list")
_CHOICES = {
    "is": ("spam", "ham", "unsure", "labelled", "unlabelled"),
    "has": ("attachment", "list", "warning"),
}
_DATES, _IDS, _EXACT = ("after", "before"), ("like", "campaign"), ("address", "list-id")
_OPERATORS = (*FIELDS, "in", *_CHOICES, *_DATES, *_IDS, *_EXACT)
_MOST_TOKENS = 100

_TOKEN = re.compile(
    rf"""(?P<close>\))
    | (?P<minus>-(?=[^\s)-]))?
      (?:(?P<operator>(?ai:{"|".join(_OPERATORS)})):\s*)?
      (?: (?P<open>\() | "(?P<quoted>[^"]*)(?P<ended>")? | (?P<bare>[^\s"()]+) | (?(operator)|(?!)))
    """,
    re.VERBOSE,
)
_QUOTES = str.maketrans("“”„", '"""')
# A link, or the start of a subject, is text.
_LIKE_AN_OPERATOR = re.compile(r"(?!(?:re|fwd?|aw|mailto):)([a-z_]{2,20}):(?=[^\s/])", re.I)


class Term(NamedTuple):
    operator: str  # empty for words that may be anywhere
    value: str
    is_quoted: bool = False
    is_whole: bool = False  # its closing quotation mark has been typed too


class Combination(NamedTuple):
    how: str  # "and", "or" or "not"
    parts: "list[Query]"


Query = Term | Combination


def parse(text: str) -> Query:
    """OR binds more tightly than a space, as in other mail programs."""
    tokens: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text.translate(_QUOTES)):
        tokens.append(token)
        if len(tokens) > _MOST_TOKENS:
            raise QueryError(f"A search may have at most {_MOST_TOKENS} terms.")
    return _all_of(tokens[::-1], "", is_bracketed=False)


def terms_of(query: str) -> list[str]:
    """The words and phrases that found mail may show. None, if the search cannot be read."""
    with suppress(QueryError):
        wanted = (term for term, is_wanted in terms(parse(query)) if is_wanted)
        shown = (term.value for term in wanted if term.operator in ("", *FIELDS))
        return list(dict.fromkeys(value for value in shown if value.strip()))
    return []


def problem_in(query: str) -> str:
    """Why a search cannot be read, or nothing."""
    try:
        parse(query)
    except QueryError as error:
        return str(error)
    return ""


def terms(query: Query, is_wanted: bool = True) -> Iterator[tuple[Term, bool]]:
    """Each term, and whether mail should match it."""
    if isinstance(query, Term):
        yield query, is_wanted
    else:
        for part in query.parts:
            yield from terms(part, is_wanted != (query.how == "not"))


def exactly(operator: str, key: str) -> str:
    """A term for `address:` or `list-id:`. The key is a sender's text, and must stay text."""
    escaped = "".join(each if each.isalnum() else quote(each, "@+=") for each in key)
    return f"{operator}:{escaped}" if key else f'{operator}:""'


def midnight(term: Term) -> int:
    """When the term's day begins, by the user's clock."""
    try:
        return int(datetime.strptime(term.value.replace("/", "-"), "%Y-%m-%d").timestamp())
    except (ValueError, OverflowError, OSError):
        raise _refusal(term, "a date, such as 2026-03-01") from None


def _all_of(tokens: list[re.Match[str]], operator: str, is_bracketed: bool) -> Query:
    """Takes tokens from the end of the list."""
    parts: list[Query] = []
    while tokens:
        word = tokens[-1][0]
        if word in (")", "AND"):
            tokens.pop()
            if word == ")" and is_bracketed:
                break
            continue
        choices = [_one(tokens, operator)]
        while tokens and tokens[-1][0] == "OR":
            tokens.pop()
            choices.append(_one(tokens, operator))
        parts.append(Combination("or", choices))
    return Combination("and", parts)


def _one(tokens: list[re.Match[str]], operator: str) -> Query:
    if not tokens or tokens[-1][0] in (")", "OR", "AND"):
        raise QueryError("OR needs a term on each side, and NOT needs one after it.")
    token = tokens.pop()
    if token[0] == "NOT":
        return Combination("not", [_one(tokens, operator)])
    operator = (token["operator"] or operator).lower()
    if token["open"]:
        query = _all_of(tokens, operator, is_bracketed=True)
    else:
        value, is_quoted = token["quoted"] or token["bare"] or "", token["quoted"] is not None
        query = _checked(Term(operator, value, is_quoted, bool(token["ended"])))
        is_plain = not (operator or is_quoted)
        if is_plain and (unknown := _LIKE_AN_OPERATOR.match(token.string, token.start("bare"))):
            raise QueryError(
                f"“{unknown[0]}” is not an operator. To find that text, put it in quotation marks."
                " The usual operators are from, to, subject, list, in, is, has, after and before."
            )
    return Combination("not", [query]) if token["minus"] else query


def _checked(term: Term) -> Term:
    if choices := _CHOICES.get(term.operator):
        value = term.value.lower().replace("labeled", "labelled").removesuffix("s")
        if value not in choices:
            raise _refusal(term, f"{', '.join(choices[:-1])} or {choices[-1]}")
        return term._replace(value=value)
    if term.operator in _DATES:
        midnight(term)
    elif term.operator in _IDS and not re.fullmatch("[0-9]{1,18}", term.value):
        raise _refusal(term, "a message's id")
    elif term.operator and not term.value.strip() and not term.is_whole:
        raise _refusal(term, "some text after it")
    return term


def _refusal(term: Term, wanted: str) -> QueryError:
    given = f", not “{term.value[:40]}”" if term.value else ""
    return QueryError(f"{term.operator}: needs {wanted}{given}.")
