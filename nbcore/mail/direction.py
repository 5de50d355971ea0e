"""Puts text that a direction override shows backwards into the order in which it is read."""

import re
import unicodedata

OVERRIDE = "\u202e"
# An override or embedding inside another keeps its place as a whole. A line's end closes them all.
_INNER = re.compile("([\u202a\u202b\u202d\u202e])([^\u202c\n]*+)\u202c?")
_OVERRIDDEN = re.compile(
    "\u202e((?:[\u202a\u202b\u202d\u202e][^\u202c\n]*+\u202c?|[^\u202c\n])*+)\u202c?"
)
_MIRRORED = str.maketrans("()[]{}<>", ")(][}{><")
_SAMPLE = 200  # characters


def in_reading_order(text: str) -> str:
    """Undoes each right-to-left override character."""
    if OVERRIDE not in text:
        return text
    return _OVERRIDDEN.sub(lambda found: _reordered(found[1]), text)


def turned(text: str) -> str:
    """How text reads when it is laid out from right to left. Hebrew and Arabic read as before."""
    return text if _runs_leftwards(text) else text[::-1].translate(_MIRRORED)


def _reordered(text: str) -> str:
    pieces = []
    position = 0
    for inner in _INNER.finditer(text):
        pieces.append(turned(text[position : inner.start()]))
        pieces.append(turned(inner[2]) if inner[1] == OVERRIDE else inner[2])
        position = inner.end()
    pieces.append(turned(text[position:]))
    return "".join(pieces if _runs_leftwards(text) else reversed(pieces))


def _runs_leftwards(text: str) -> bool:
    kinds = [unicodedata.bidirectional(character) for character in text[:_SAMPLE]]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")
