"""Letters and site names that are chosen to pass for others."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from nbcore.features.folding import fold
from nbcore.features.lookalikes import unmask
from nbcore.features.sites import is_free_mail

# Mathematical, circled, squared and small capital letters.
_STYLED = "\U0001d400-\U0001d7cb\u24b6-\u24e9\U0001f130-\U0001f189\u1d00-\u1d22"
_INVISIBLE = "\u00ad\u034f\u180e\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
_DISGUISE = re.compile(
    f"[{_STYLED}]{{2}}|[{_STYLED}][A-Za-z]|[A-Za-z][{_STYLED}][A-Za-z]"
    f"|[A-Za-z][{_INVISIBLE}]+[A-Za-z]|\u202e"
)
_FULL_WIDTH = re.compile("[\uff21-\uff3a\uff41-\uff5a]")
_EAST_ASIAN = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff61-\uff9f]")
_WORD = re.compile(r"[^\W\d_]{3,}")

# What the eye takes for one letter, in a domain.
_SAME_SHAPE = bytes.maketrans(b"01i345", b"olleas")
_DOUBLED = re.compile(rb"(.)\1+")
_LURE = re.compile(
    r"(?:account|alert|billing|help|id|login|secure|security|service|signin|support|update"
    r"|verif(?:y|ication))s?"
)
# A firm often has its name under several of these. The rest are cheap, or one key from "com".
_ORDINARY_ENDING = re.compile(
    r"com|net|org|\w+\.\w\w|(?!c[cfmo]|g[aq]|ml|om|pw|tk|ws)\w\w"
    r"|aero|bank|coop|edu|gov|insurance|int|jobs|mil|museum|pharmacy|post"  # not open to all
)
_SHORTEST_NAME, _SHORTEST_MISSPELLED = 4, 6


def is_disguised(text: str) -> bool:
    """Whether letters that read as usual would be other letters to a filter."""
    text = text[:500]
    if text.isascii():
        return False
    if _DISGUISE.search(text) or (_FULL_WIDTH.search(text) and not _EAST_ASIAN.search(text)):
        return True
    return any(not word.isascii() and unmask(word).isascii() for word in _WORD.findall(text))


class Imitations:
    """Tells which domains are made to look like one of some real sites."""

    def __init__(self, real: Iterable[str]) -> None:
        self._real = set(real)
        self._names = {site.partition(".")[0] for site in self._real}
        self._names = {name for name in self._names if len(name) >= _SHORTEST_NAME}
        self._shapes = {_shape(name) for name in self._names}
        self._whole_shapes = {_shape(site) for site in self._real}
        self._shortened = {short for name in self._names for short in _without_a_letter(name)}

    def include(self, domain: str, site: str) -> bool:
        if site in self._real or is_free_mail(site) or "." not in site:
            return False
        name, _, ending = site.partition(".")
        if name in self._names:
            return not _ORDINARY_ENDING.fullmatch(ending)
        unlured = "-".join(word for word in name.split("-") if not _LURE.fullmatch(word))
        subdomains = domain.removesuffix(site).split(".")
        return (
            _shape(unlured) in self._shapes
            or _shape(unlured) in self._whole_shapes  # bank-com.example
            or any(f"{a}.{b}" in self._real for a, b in pairwise(subdomains))
            or self._is_misspelled(name)
        )

    def _is_misspelled(self, name: str) -> bool:
        """By one letter that is missing, added, changed, or swapped with the next."""
        if name in self._shortened:
            return True
        shorter = _without_a_letter(name)
        if any(each in self._names and len(each) >= _SHORTEST_MISSPELLED for each in shorter):
            return True
        return not self._shortened.isdisjoint(shorter) and any(
            _is_one_slip(name, real) for real in self._names if len(real) == len(name)
        )


def _shape(name: str) -> bytes:
    if name.startswith("xn--"):
        with suppress(UnicodeError):
            # The added letter makes a word of look-alikes alone read as Latin.
            name = unmask("a" + name[4:].encode().decode("punycode"))[1:]
    plain = fold(name).replace(b"rn", b"m").replace(b"vv", b"w")
    return _DOUBLED.sub(rb"\1", plain.translate(_SAME_SHAPE, b"-."))


def _without_a_letter(name: str) -> list[str]:
    """Short names are often one letter apart by chance, and so are those with another initial."""
    if len(name) < _SHORTEST_MISSPELLED:
        return []
    return [name[:place] + name[place + 1 :] for place in range(1, len(name))]


def _is_one_slip(name: str, real: str) -> bool:
    places = [
        place for place, pair in enumerate(zip(name, real, strict=True)) if pair[0] != pair[1]
    ]
    if len(places) == 2:
        return places[1] == places[0] + 1 and sorted(name) == sorted(real)
    return len(places) == 1 and places[0] > 0
