"""Finds the rules of a page's style sheets, and how far each can be relied on."""

import re
from typing import Final

from selectolax.lexbor import LexborHTMLParser

from nbcore.mail.html.declarations import (
    IN_DOUBT,
    UNKNOWN,
    by_priority,
    read_declarations,
    without_comments,
)
from nbcore.mail.html.values import DEFAULT_FONT_SIZE, read_length

Rule = tuple[str, str]  # selectors and declarations

_NEVER: Final = 0
_ELSEWHERE: Final = 1  # on a phone, or in a dark theme
_PERHAPS: Final = 2
_ALWAYS: Final = 3
_MEDIA: Final = {
    **dict.fromkeys(("print", "speech"), _NEVER),
    "(prefers-color-scheme:dark)": _ELSEWHERE,
    **dict.fromkeys(("", "all", "screen", "(prefers-color-scheme:light)"), _ALWAYS),
    "(-webkit-min-device-pixel-ratio:0)": _ALWAYS,
}
_AND: Final = re.compile(r"\band\s")
_NEGATED_OR_EITHER: Final = re.compile(r"\b(?:not|or)\b")
_WIDTH: Final = re.compile(r"\((?:(min|max)-(?:device-)?width:|width([<>])=?)([\w.]++)\)")
_NARROWEST_DESKTOP: Final = 800  # pixels
_SHOWS_NOTHING: Final = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|overflow[-xy]*+:hidden|position:absolute"
    r"|(?:opacity|font-size|padding-\w++|(?:m..-)?(?:height|width)):0[a-z%]*+"
)
_HOLDS_NO_RULES: Final = re.compile(r"@(?:-\w++-)?(?:keyframes|font-|page)")
_IMPORT: Final = re.compile(r"@import[^;]*+")
_UNKNOWN_BACKGROUND: Final = f";background-color:{UNKNOWN}"


def read_rules(tree: LexborHTMLParser) -> list[Rule]:
    """Those for a desktop's screen. Of the others, only how they may show text."""
    rules: list[Rule] = []
    unread = [
        link.attributes.get("href") or ""
        for link in tree.tags("link")
        if "stylesheet" in (link.attributes.get("rel") or "").lower()
    ]
    for node in tree.tags("style"):
        css = without_comments(node.text().lower()).replace("<!--", " ").replace("-->", " ")
        unread += _IMPORT.findall(css)
        rules += _rules(css, _media_applies((node.attributes.get("media") or "").lower()))
    if any("font" not in address for address in unread):
        rules.append(("*", _UNKNOWN_BACKGROUND))
    return rules


def background_in_doubt(declared: dict[str, str]) -> str:
    """What is left of a rule for another screen or box: it may show white text."""
    paints = any(
        declared.get(name, "none") != "none" for name in ("background-color", "background-image")
    )
    return _UNKNOWN_BACKGROUND if paints else ""


def in_doubt(block: str) -> str:
    """What is left of a rule that may apply: it hides nothing, but may undo what does."""
    usual, important = by_priority(block.replace(IN_DOUBT, ""))  # it may be in doubt twice over
    css = [_doubted(name, value) for name, value in usual.items()]
    css += [_doubted(name, value) + "!important" for name, value in important.items()]
    return ";".join(css)


def _doubted(name: str, value: str) -> str:
    if _SHOWS_NOTHING.fullmatch(f"{name}:{value}"):
        return ""
    if name.endswith("color") or (name == "background-image" and value != "none"):
        return f"{name}:{UNKNOWN}"
    if name == "visibility":
        value = "visible"
    elif name != "display" and (name, value) != ("font-size", "inherit"):
        value = UNKNOWN
    return f"{IN_DOUBT}{name}:{value}"


def _media_applies(media: str) -> int:
    return max(map(_query_applies, media.split(",")))


def _query_applies(query: str) -> int:
    if _NEGATED_OR_EITHER.search(query):
        return _PERHAPS
    return min(map(_term_applies, _AND.split(query.strip().removeprefix("only "))))


def _term_applies(term: str) -> int:
    term = "".join(term.split()) if "(" in term else term.strip()
    width = _WIDTH.fullmatch(term)
    if not width:
        return _MEDIA.get(term, _PERHAPS)
    pixels = read_length(width[3], DEFAULT_FONT_SIZE, 0)
    if pixels is None or pixels > _NARROWEST_DESKTOP:
        return _PERHAPS
    return _ALWAYS if width[1] == "min" or width[2] == ">" else _ELSEWHERE


def _applies(prelude: str) -> int:
    if not prelude.startswith("@"):
        return _ALWAYS
    if prelude.startswith("@media"):
        return _media_applies(prelude.removeprefix("@media"))
    return _NEVER if _HOLDS_NO_RULES.match(prelude) else _PERHAPS


def _rules(css: str, sheet_applies: int) -> list[Rule]:
    rules: list[Rule] = []
    blocks = [("", sheet_applies)]  # the selectors of each open block, and whether it applies
    for up_to_close in css.split("}"):
        pieces = up_to_close.split("{")
        last = len(pieces) - 1
        for number, text in enumerate(pieces):
            selectors, applies = blocks[-1]
            if number < last:  # any declarations here belong to the rule that it is nested in
                text, _, prelude = text.rpartition(";")
                prelude = prelude.strip()
                # A nested rule's selectors are matched without those around it.
                inner = min(applies, _applies(prelude), _PERHAPS if selectors else _ALWAYS)
                blocks.append((selectors if prelude.startswith("@") else prelude, inner))
            elif len(blocks) > 1:
                blocks.pop()
            if not text or not selectors:
                continue
            if applies == _ALWAYS:
                rules.append((selectors, text))
            elif applies == _PERHAPS:
                rules.append((selectors, in_doubt(text)))
            elif applies == _ELSEWHERE and "background" in text:
                rules.append((selectors, background_in_doubt(read_declarations(text))))
    return rules
