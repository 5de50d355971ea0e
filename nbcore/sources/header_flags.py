"""Flags that are kept in a message's own headers, where its sender can write too.

All that a sender writes ends up below a Received line. So a header is believed if it stands above
them, or if the mailbox shows the hand of the program that writes it.
"""

import re

from nbcore.sources.flags import Flags, ham_if
from nbcore.sources.gmail import gmail_flags, is_takeout_separator
from nbcore.sources.roles import Role
from nbcore.sources.thunderbird.status import THUNDERBIRD_SEPARATOR, UNLISTED, header_status

_TOP = re.compile(rb"(?>(?:(?!(?:received|from|to|subject|date):|\r?\n).*+\n)*)", re.I)
_RECEIVED = re.compile(rb"^received:", re.I | re.M)
_FLAG_HEADER = re.compile(
    rb"^(x-(?:mozilla-(?:status2?|keys)|gmail-labels|evolution|status|keywords))"
    rb":(.*(?:\n[ \t].*)*)",
    re.I | re.M,
)
# mutt, Alpine, Dovecot and Evolution add one of these to the end of every message's headers.
_BOOKKEEPING = re.compile(rb"\n(?:Status: *R?O|X-UID: *\d|X-Evolution: *[0-9a-f]{8}-)")


def has_bookkeeping(head: bytes) -> bool:
    """Whether these headers look as if a program that keeps its flags in them has been at them."""
    return _BOOKKEEPING.search(head) is not None


def top_flags(raw: bytes) -> Flags | None:
    """The flags above all that the message arrived with."""
    top = _TOP.match(raw)
    return _flags(_headers(top[0])) if top and b"x-" in top[0].lower() else None


def mbox_flags(head: bytes, separator: bytes, role: Role, is_kept: bool) -> Flags | None:
    """The flags of a message in an mbox. `is_kept` says that its neighbours have bookkeeping."""
    if flags := top_flags(head):
        return flags
    if is_takeout_separator(separator):
        return _flags(_headers(head, b"x-gmail-labels"))
    if separator.startswith(THUNDERBIRD_SEPARATOR):
        headers = {} if _RECEIVED.search(head) else _headers(head, b"x-mozilla-")
        return _flags(headers) or UNLISTED
    if not (is_kept and has_bookkeeping(head)):
        return None
    flags = _flags(_headers(head, b"x-evolution", b"x-status", b"x-keywords")) or Flags()
    # Some of these programs pass on a sender's header as their own. So it hides nothing, and in
    # Junk it is either spam that lies or misfiled ham.
    if role == "junk":
        return Flags(role="other" if flags.label else None, doubtful=flags.deleted)
    return Flags(flags.label, role=flags.role)


def _headers(head: bytes, *prefixes: bytes) -> dict[bytes, bytes]:
    """The first of each flag header, in order, by its lower-case name."""
    headers: dict[bytes, bytes] = {}
    for name, value in _FLAG_HEADER.findall(head):
        if name.lower().startswith(prefixes or b""):
            headers.setdefault(name.lower(), value)
    return headers


def _flags(headers: dict[bytes, bytes]) -> Flags | None:
    for name, value in headers.items():  # the program that had the message last wrote highest
        if name == b"x-gmail-labels":
            return gmail_flags(value)
        if name == b"x-mozilla-status":
            more = _hexadecimal(headers.get(b"x-mozilla-status2", b""))
            return header_status(_hexadecimal(value) | more, _words(headers, b"x-mozilla-keys"))
    if b"x-evolution" in headers:
        bits = _hexadecimal(headers[b"x-evolution"].partition(b"-")[2].partition(b";")[0])
        return Flags(ham_if(bits & 0x9), bool(bits & 0x2), "drafts" if bits & 0x4 else None)
    letters = headers.get(b"x-status", b"").strip()
    if not letters or letters.strip(b"ADFTRON$"):  # some other use of the name
        return None
    label = ham_if(b"A" in letters or b"F" in letters, _words(headers, b"x-keywords"))
    return Flags(label, b"D" in letters, "drafts" if b"T" in letters else None)


def _hexadecimal(value: bytes) -> int:
    return int(value, 16) if re.fullmatch(rb"\s*[0-9A-Fa-f]{1,8}\s*", value) else 0


def _words(headers: dict[bytes, bytes], name: bytes) -> list[str]:
    return headers.get(name, b"").decode("latin-1").replace(",", " ").split()
