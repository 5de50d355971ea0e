"""Tells the stamp that Hamlight's `filter` or `export` gave a message from one that was forged."""

import re

# Travels with mail that was moved on a verdict, so that no other library learns from it either.
# Keywords have no case, and Thunderbird keeps them in lower case.
MOVED_KEYWORD = "HamlightMoved"

_STAMP = re.compile(rb"(?:\A|[\r\n])X-Hamlight: *spam")
_REACH = 1 << 13
_FOLD = re.compile(rb"(?:\r\n?|\n)[ \t]+")
_AS_SENT = (b"from:", b"to:", b"subject:", b"date:")
# What a delivery agent, getmail or fetchmail adds once the message has been filtered.
_HANDED_ON = re.compile(rb"\bwith (?:lmtp|pop3|imap|local)|\(getmail|\(fetchmail|from userid \d")
_FROM_OUTSIDE = re.compile(rb"\bwith (?:\w+ )?\w*smtp")


def is_stamped(raw: bytes) -> bool:
    """Whether "X-Hamlight: spam" stands above all that the message arrived with."""
    stamp = raw.find(b"Hamlight:", 0, _REACH) >= 0 and _STAMP.search(raw, 0, _REACH)
    if not stamp:
        return False
    above = _FOLD.sub(b" ", raw[: stamp.end()].lower()).splitlines()[:-1]
    return not any(map(_came_with_it, above))


def _came_with_it(line: bytes) -> bool:
    if line.startswith(b"received:"):
        return not _HANDED_ON.search(line) or bool(_FROM_OUTSIDE.search(line))
    return not line or line.startswith(_AS_SENT)
