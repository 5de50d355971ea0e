"""The status bits that Thunderbird keeps for a message, in its index and in its headers."""

from collections.abc import Iterable, Mapping

from nbcore.sources.arrival import plausible_time
from nbcore.sources.flags import Flags, ham_if
from nbcore.sources.own_stamp import MOVED_KEYWORD

THUNDERBIRD_SEPARATOR = b"From - "
# Only the index knows whether a message is still in its folder.
UNLISTED = Flags(doubtful=True)
DOWNLOADED, _READ = 0x80, 0x1
_ANSWERED_OR_STARRED, _EXPUNGED, _STUB, _DELETED_ON_SERVER = 0x6, 0x8, 0x400, 0x200000
_SPAM_TAG = MOVED_KEYWORD.lower().encode()  # the add-on's


def is_thunderbirds(head: bytes) -> bool:
    """Whether an mbox that begins so is likely to have an index."""
    return head.startswith(THUNDERBIRD_SEPARATOR) or b"\nX-Mozilla-Status:" in head


def header_status(bits: int, keywords: Iterable[str]) -> Flags:
    """What X-Mozilla-Status says. In an IMAP folder it never changes."""
    return UNLISTED._replace(
        label=ham_if(bits & _ANSWERED_OR_STARRED, keywords),
        deleted=bool(bits & (_EXPUNGED | _DELETED_ON_SERVER)),
        stub=bool(bits & _STUB),
    )


def row_status(row: Mapping[bytes, bytes], in_inbox: bool) -> Flags:
    """What a message's row in the index says."""
    bits = number(row, b"flags")
    if bits & _DELETED_ON_SERVER:  # Thunderbird can still show it, and undelete it
        return UNLISTED
    label = ham_if(bits & _ANSWERED_OR_STARRED)
    score, origin = row.get(b"junkscore"), row.get(b"junkscoreorigin")
    if origin == b"user" and score == b"0":
        label = "ham"
    elif origin == b"user" and score == b"100":
        # An add-on's verdict on new mail has this origin too, but a click also marks it as read.
        label = None if in_inbox and not bits & _READ else "spam"
    elif origin == b"imapflag" and score == b"100":  # a Junk keyword, which cancels a star
        label = None
    arrived = plausible_time(number(row, b"dateReceived"))
    stamped = _SPAM_TAG in row.get(b"keywords", b"").lower().split()
    return Flags(label, stub=bool(bits & _STUB), arrived=arrived, stamped=stamped)


def number(row: Mapping[bytes, bytes], column: bytes) -> int:
    return int(row.get(column) or b"0", 16)
