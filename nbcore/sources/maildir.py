"""Maildir's file names, which hold a message's flags and its time of delivery."""

import re
from collections.abc import Mapping

from nbcore.sources.arrival import plausible_time
from nbcore.sources.flags import Flags, ham_if
from nbcore.sources.own_stamp import MOVED_KEYWORD

# Windows allows no colon in a name, so programs there write another character.
_FLAGS = re.compile(r"(?:[:!;_\uf022\uf03a]|%3A)2,([A-Za-z]*)(?:\.gz|\.zst)?$")
_TIME = re.compile(r"([0-9]{9,10})[._]")


def has_flags(name: str) -> bool:
    return _FLAGS.search(name) is not None


def without_flags(name: str) -> str:
    """The part of the name that stays when the message is read or flagged."""
    return _FLAGS.sub("", name)


def name_flags(name: str, keywords: Mapping[str, str]) -> Flags:
    """What the name of a Maildir's file says. `keywords` are by letter."""
    flags, time = _FLAGS.search(name), _TIME.match(name)
    letters = flags[1] if flags else ""
    named = [keywords[each].lower() for each in letters if each in keywords]
    return Flags(
        ham_if("R" in letters or "F" in letters, named),
        deleted="T" in letters,
        role="drafts" if "D" in letters else None,
        arrived=plausible_time(int(time[1])) if time else None,
        stamped=MOVED_KEYWORD.lower() in named,
    )


def dovecot_keywords(table: bytes) -> dict[str, str]:
    """The keywords that Dovecot writes as the letters a to z."""
    lines = re.findall(r"^(\d\d?) (\S+)", table.decode("latin-1"), re.M)
    return {chr(ord("a") + int(index)): keyword for index, keyword in lines}
