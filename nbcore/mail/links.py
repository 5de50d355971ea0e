"""Completes a message's links with the addresses that are only written out in its text."""

import re
from bisect import bisect_left
from operator import itemgetter

from nbcore.mail.message import Link
from nbcore.mail.redirects import WRAPPER, real_target

# An address ends at a space, a quote or a bracket, or at another script's punctuation.
_REST = r"""(?=[\w\[])[^\s<>"“”‘’«»\u3000-\u303f\uff01-\uff20]{1,8000}+"""
# These start with the rare characters, which is several times as fast as starting with "http".
_WITH_SCHEME = re.compile(rf"://(?i:(?<=(https)://)|(?<=(http)://)|(?<=(ftp)://)){_REST}")
_WITHOUT_SCHEME = re.compile(rf"\.(?<=([wW]{{3}})\.)(?<![\w/@.-]....)(?=[\w-]++\.\w){_REST}")
_SPAN = itemgetter(0, 1)
_PUNCTUATION = ".,;:!?'*)]"


def all_links(text: str, anchors: list[Link]) -> list[Link]:
    """The anchors and the bare addresses in order, each with its real target."""
    links = anchors
    for pattern, scheme in ((_WITH_SCHEME, ""), (_WITHOUT_SCHEME, "http://")):
        bare = []
        for found in pattern.finditer(text):
            start = found.start(found.lastindex or 0)
            url = text[start : found.end()]
            if url[-1] in _PUNCTUATION:
                url = _trimmed(url)
            if not (links and _is_taken(start, start + len(url), links)):
                bare.append(Link(start, start + len(url), scheme + url))
        if bare:
            links = sorted(links + bare, key=_SPAN)
    return [
        link._replace(url=real_target(link.url)) if WRAPPER.match(link.url) else link
        for link in links
    ]


def _trimmed(url: str) -> str:
    """Without the punctuation of the sentence around it."""
    bare = url.rstrip(_PUNCTUATION)
    ending = url[len(bare) :]
    is_open = bare.count("(") > bare.count(")") or bare.count("[") > bare.count("]")
    return bare + ending[0] if is_open and ending.startswith((")", "]")) else bare


def _is_taken(start: int, end: int, links: list[Link]) -> bool:
    before = bisect_left(links, (end,))
    return before > 0 and links[before - 1].end > start
