"""Mends words that mix alphabets, such as "pаypal" with a Cyrillic а."""

import re

_CYRILLIC = "АВЕКМНОРСТУХІЈЅаеорсухіјѕкԁԛԝһӏ"
_CYRILLIC_TWINS = "ABEKMHOPCTYXIJSaeopcyxijskdqwhl"
_GREEK = "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοανιρυκεχϲ"
_GREEK_TWINS = "ABEZHIKMNOPTYXoavipukexc"

_TO_LATIN = str.maketrans(_CYRILLIC + _GREEK + "օոս", _CYRILLIC_TWINS + _GREEK_TWINS + "onu")
_TO_CYRILLIC = str.maketrans(_CYRILLIC_TWINS, _CYRILLIC)
_TO_GREEK = str.maketrans(_GREEK_TWINS, _GREEK)

_FOREIGN = re.compile("[\u0370-\u058f]")
_LATIN = re.compile("[A-Za-z]")
_IN_WORD = "A-Za-z\u00ad\u00c0-\u058f\u200b-\u200f\u2060-\u2064\ufeff"
_MIXED_WORD = re.compile(
    f"(?<![{_IN_WORD}])(?=[{_IN_WORD}]*?[A-Za-z])(?=[{_IN_WORD}]*?[\u0370-\u058f])[{_IN_WORD}]+"
)


def _in_one_alphabet(found: re.Match[str]) -> str:
    word = found[0]
    latin = word.translate(_TO_LATIN)
    if not _FOREIGN.search(latin):
        return latin
    is_greek = any("\u0370" <= letter < "\u0400" for letter in word)
    foreign = word.translate(_TO_GREEK if is_greek else _TO_CYRILLIC)
    return word if _LATIN.search(foreign) else foreign


def unmask(text: str) -> str:
    """Put each mixed word into one alphabet, letter for letter, so that no position moves."""
    return _MIXED_WORD.sub(_in_one_alphabet, text) if _FOREIGN.search(text) else text
