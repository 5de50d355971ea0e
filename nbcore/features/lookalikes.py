"""Mends words that look usual but are made of other characters: "pаypal" with a Cyrillic а."""

import re
import unicodedata

_CYRILLIC = "АВЕКМНОРСТУХІЈЅаеорсухіјѕкԁԛԝһӏү"
_CYRILLIC_TWINS = "ABEKMHOPCTYXIJSaeopcyxijskdqwhly"
_GREEK = "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοανιρυκεχϲ"
_GREEK_TWINS = "ABEZHIKMNOPTYXoavipukexc"

_TO_LATIN = str.maketrans(_CYRILLIC + _GREEK + "օոս", _CYRILLIC_TWINS + _GREEK_TWINS + "onu")
_TO_CYRILLIC = str.maketrans(_CYRILLIC_TWINS, _CYRILLIC)
_TO_GREEK = str.maketrans(_GREEK_TWINS, _GREEK)

# Unicode's small capitals came late for F and Q, so generators use a Cyrillic ғ and an ǫ.
_SMALL_CAPITALS = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ"
_FROM_SMALL_CAPITALS = str.maketrans(
    _SMALL_CAPITALS + "ғǫвнкмт", "abcdefghijklmnopqrstuvwyz" + "fqbhkmt"
)
_HAS_SMALL_CAPITAL = re.compile(rf"\b(?=\w*?[{_SMALL_CAPITALS}])\w++")

_FOREIGN = re.compile("[\u0370-\u058f]")
_LATIN = re.compile("[A-Za-z]")
_INVISIBLE = "\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
_IN_WORD = f"A-Za-z\u00c0-\u058f{_INVISIBLE}"
_MIXED_WORD = re.compile(
    f"(?<![{_IN_WORD}])(?=[{_IN_WORD}]*?[A-Za-z])(?=[{_IN_WORD}]*?[\u0370-\u058f])[{_IN_WORD}]+"
)
# Korean syllables and voiced kana that are written in pieces, as macOS and half-width text do.
_LATER_PIECES = "\u1161-\u1175\u3099\u309a\uff9e\uff9f"
_IN_PIECES = re.compile(
    f"[\u1100-\u1112\u3041-\u30fa\uff66-\uff9d][{_LATER_PIECES}][\u11a8-\u11c2]?"
)
_SMALL_CAPITAL = re.compile(f"[{_SMALL_CAPITALS}]")
_SUSPECT = re.compile(f"[\u0370-\u058f{_SMALL_CAPITALS}{_LATER_PIECES}]")
_BLANK_MARK = "\u034f"


def _joined(found: re.Match[str]) -> str:
    whole = unicodedata.normalize("NFKC", found[0])
    return whole.ljust(len(found[0]), _BLANK_MARK)


def _in_one_alphabet(found: re.Match[str]) -> str:
    word = found[0]
    latin = word.translate(_TO_LATIN)
    if not _FOREIGN.search(latin):
        return latin
    is_greek = any("\u0370" <= letter < "\u0400" for letter in word)
    foreign = word.translate(_TO_GREEK if is_greek else _TO_CYRILLIC)
    return word if _LATIN.search(foreign) else foreign


def may_be_masked(text: str) -> bool:
    return bool(_SUSPECT.search(text))


def unmask(text: str) -> str:
    """Put each word into one alphabet and join split letters, so that no position moves."""
    if not may_be_masked(text):
        return text
    if _SMALL_CAPITAL.search(text):
        text = _HAS_SMALL_CAPITAL.sub(lambda word: word[0].translate(_FROM_SMALL_CAPITALS), text)
    return _IN_PIECES.sub(_joined, _MIXED_WORD.sub(_in_one_alphabet, text))
