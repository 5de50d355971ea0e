"""Finds the rules of a page's style sheets, and how far each can be relied on."""

import re
from typing import Final

from selectolax.lexbor import LexborHTMLParser

from nbcore.mail.html.declarations import UNKNOWN, read_declarations, without_comments

Rule = tuple[str, str]  # selectors and declarations

_NEVER: Final = 0
_PERHAPS: Final = 1
_ALWAYS: Final = 2
_NOT_A_SCREEN: Final = re.compile(r"^(?:@media)?\s*+(?:only\s++)?(?:print|speech)")
_NOT_A_DESKTOP: Final = re.compile(r"max-(?:device-)?width|print|speech|dark|\bnot\b|width\s*+<")
_HOLDS_NO_RULES: Final = re.compile(r"@(?:-\w++-)?(?:keyframes|font-|page)")
_IMPORT: Final = re.compile(r"@import[^;]*+")
_UNKNOWN_BACKGROUND: Final = f";background-color:{UNKNOWN}"


def read_rules(tree: LexborHTMLParser) -> list[Rule]:
    """Those for a desktop's screen. Of the others, only that they may paint a background."""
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
    """What is left of a rule that may not apply: it hides nothing, but may show white text."""
    paints = any(
        declared.get(name, "none") != "none" for name in ("background-color", "background-image")
    )
    return _UNKNOWN_BACKGROUND if paints else ""


def _media_applies(media: str) -> int:
    queries = media.split(",")
    if not all(map(_NOT_A_DESKTOP.search, queries)):
        return _ALWAYS
    return _NEVER if all(map(_NOT_A_SCREEN.match, queries)) else _PERHAPS


def _applies(prelude: str) -> int:
    if not prelude.startswith("@"):
        return _ALWAYS
    if prelude.startswith("@media"):
        return _media_applies(prelude)
    return _NEVER if _HOLDS_NO_RULES.match(prelude) else _PERHAPS


def _rules(css: str, sheet_applies: int) -> list[Rule]:
    rules: list[Rule] = []
    blocks = [("@", sheet_applies)]  # the prelude of each open block, and whether the block applies
    for up_to_close in css.split("}"):
        pieces = up_to_close.split("{")
        last = len(pieces) - 1
        for number, text in enumerate(pieces):
            selectors, applies = blocks[-1]
            if number < last:  # any declarations here belong to the rule that it is nested in
                text, _, prelude = text.rpartition(";")
                prelude = prelude.strip()
                blocks.append((prelude, min(applies, _applies(prelude))))
            elif len(blocks) > 1:
                blocks.pop()
            if not text or selectors.startswith("@"):
                continue
            if applies == _ALWAYS:
                rules.append((selectors, text))
            elif applies == _PERHAPS and "background" in text:
                rules.append((selectors, background_in_doubt(read_declarations(text))))
    return rules
