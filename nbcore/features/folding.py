"""Reduces the many ways of writing a word to one, and remembers where each letter came from."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from nbcore.features.lookalikes import may_be_masked, unmask

# Stands on both sides of each character of a script that is written without spaces.
UNSPACED_GAP = "\x01"

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u9fff"
    "\uf900-\ufaff\U00020000-\U0003ffff]"
)
# Marks that writers may leave out: Latin, Greek and Cyrillic accents, Hebrew and Arabic vowels.
_ACCENT = re.compile("[\u0300-\u07ff\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]")
# Blank or zero-width, though Unicode does not class them as format characters.
_FILLER = re.compile(
    "[\u034f\u0640\u115f\u1160\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_ASCII_MARKS = {"Pd": "-", "Pi": '"', "Pf": '"', "Ps": "(", "Pe": ")"}
# Unicode does not decompose ø, ı, ᴠ or 🅵, but their names tell which letter they are.
_LATIN_VARIANT = re.compile(
    r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL |DOTLESS |SCRIPT )?([A-Z])(?: WITH .*)?$"
)
_ASCII_BUT_QUESTION_MARK = bytes(range(128)).replace(b"?", b"")


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or bool(_FILLER.match(character))


def _fold_plain(character: str) -> str:
    """Fold a character that is already in lower case and in its compatibility form."""
    if character.isascii():
        return character
    category = unicodedata.category(character)
    if _is_invisible(character) or (category == "Mn" and _UNSPACED.match(character)):
        return ""
    if variant := _LATIN_VARIANT.search(unicodedata.name(character, "")):
        return variant[1].lower()
    if category[0] in "ZC":
        return " "
    if category[0] == "P":
        return "'" if character in "‘’" else _ASCII_MARKS.get(category, ".")
    if category[0] == "S":
        return f" {character} "
    if _UNSPACED.match(character):
        return f"{UNSPACED_GAP}{character}{UNSPACED_GAP}"
    return character


class _Folds(dict[str, bytes]):
    """A table that fills itself in as characters are met."""

    def __missing__(self, character: str) -> bytes:
        if unicodedata.category(character) == "So":
            letters = character  # or ™ would join the word before it as "tm"
        else:
            letters = unicodedata.normalize("NFKD", character)
        bare = "".join(
            letter
            for letter in letters.casefold()
            if not (unicodedata.category(letter)[0] == "M" and _ACCENT.match(letter))
        )
        self[character] = "".join(map(_fold_plain, unicodedata.normalize("NFC", bare))).encode()
        return self[character]


_FOLDS = _Folds()


def fold(text: str) -> bytes:
    """The text as UTF-8 without case, accents, invisible characters or look-alike letters."""
    if text.isascii():
        return text.encode().lower()
    others = _others(text)
    if may_be_masked(others):
        others = _others(text := unmask(text))
    # Most text is mostly ASCII. As a template for the other characters, it is never walked.
    template = text.encode("ascii", "replace").replace(b"%", b"%%").replace(b"?", b"%b")
    return (template % tuple(map(_FOLDS.__getitem__, others))).lower()


def _others(text: str) -> str:
    """The characters that are question marks when the text is encoded as ASCII."""
    others = text.encode(errors="surrogatepass").translate(None, _ASCII_BUT_QUESTION_MARK)
    return others.decode(errors="surrogatepass")


def original_spans(
    text: str, starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Turn byte ranges of `fold(text)` into code-point ranges of `text`."""
    if text.isascii():
        return starts, ends
    codes = np.frombuffer(unmask(text).encode("utf-32-le"), np.uint32)
    distinct, which = np.unique(codes, return_inverse=True)
    sizes = np.array([len(_FOLDS[chr(code)]) for code in distinct.tolist()])
    byte_ends = np.cumsum(sizes[which])
    last = np.searchsorted(byte_ends, ends - 1, side="right")
    # An accent that is a character of its own folds to nothing, but belongs to its letter.
    is_mark = np.array([unicodedata.category(chr(code))[0] == "M" for code in distinct.tolist()])
    stops = np.append(np.flatnonzero(~(is_mark & (sizes == 0))[which]), len(codes))
    return (
        np.searchsorted(byte_ends, starts, side="right"),
        stops[np.searchsorted(stops, last, side="right")],
    )


def readable(word: str) -> str:
    """A word as evidence shows it: undisguised and in lower case, with its accents kept."""
    if word.isascii():
        return word.lower()
    return "".join(letter for letter in unmask(word) if not _is_invisible(letter)).lower()
