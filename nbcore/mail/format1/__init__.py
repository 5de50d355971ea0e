"""The identity that format 1 gave a message, which its label backups and removals hold.

It hashed the text that its parser showed, so this package keeps that parser, cut down to the text.
It must never change, not even to mend a fault, and it reads only with frozen modules.
"""

import re
from collections.abc import Callable, Iterable
from hashlib import sha256
from itertools import product
from math import prod

from nbcore.mail.format1.body import read_body
from nbcore.mail.format1.charsets import GuessNeededError
from nbcore.mail.format1.dates import read_date
from nbcore.mail.format1.headers import decode_header, read_sender
from nbcore.mail.headers import find_header
from nbcore.mail.mime import read_parts

# Each trip through an mbox may add a mark. Markup and soft line breaks can leave it mid-line.
_ESCAPED_FROM = re.compile(r">(?<!>>)>*+From\b")
# Every answer that its charset detector, chardetng, could give.
_GUESSES = (
    *(f"cp{number}" for number in (*range(1250, 1259), 866, 874, 932, 949)),
    *(f"iso8859-{number}" for number in (2, 4, 5, 6, 7, 8, 13)),
    *("big5hkscs", "euc_jis_2004", "gb18030", "koi8-u"),
)
_MOST_HASHED = 500_000_000  # bytes


def format1_identities(raw: bytes) -> set[bytes]:
    """One hash, or one for each answer where format 1 asked its detector for a charset."""
    parts = read_parts(raw)
    top = parts[0]
    fields = top.fields
    charset = next((part.charset for part in parts if part.charset), "")
    sender = fields.get(b"from") or find_header(top.head, "sender")
    facts = [
        _readings(lambda guess: decode_header(fields.get(b"message-id", b""), "", guess) + "\0"),
        _readings(lambda guess: read_sender(sender, charset, guess) + "\0"),
        _readings(lambda _guess: f"{read_date(fields.get(b'date', b''))}\0"),
        _readings(lambda guess: decode_header(fields.get(b"subject", b""), charset, guess) + "\0"),
        _readings(lambda guess: _ESCAPED_FROM.sub("From", read_body(top, guess)[0])),
    ]
    return {sha256(b"".join(each)).digest()[:16] for each in _combinations(facts)}


def _readings(read: Callable[[str], str]) -> list[bytes]:
    """A fact's text under each guess."""
    try:
        return [read("").encode()] * len(_GUESSES)
    except GuessNeededError:
        return [read(guess).encode() for guess in _GUESSES]


def _combinations(facts: list[list[bytes]]) -> Iterable[tuple[bytes, ...]]:
    """Each fact was guessed by itself. Where that gives too many, they share one guess."""
    choices = [set(readings) for readings in facts]
    size = sum(len(readings[0]) for readings in facts) + 20_000  # which bounds their number too
    if prod(map(len, choices)) * size > _MOST_HASHED:
        return set(zip(*facts, strict=True))
    return product(*choices)
