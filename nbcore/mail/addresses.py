"""Names, addresses and domains, read as leniently as mail programs show them."""

import email.utils
import re
from contextlib import suppress

from nbcore.mail.charsets import decode_header

# The last address in brackets before the next mailbox, whatever the name before it imitates.
_NAME = (
    rb'(?:"(?:[^"\\]|\\.)*+"|\((?:[^()\\]|\\.)*+\)|=\?[^?\s]*+\?.\?[^?]*+\?=|[^<@]|@(?![^<,]*+,)'
)
# An atomic group, for the reason given in encoded_words.py.
_NAME_AND_ADDRESS = re.compile(
    rb"((?>%b|<[^<>]*+>(?=[^<,]*+<))*))<([^<>@]*+@[^<>]*+)>" % _NAME, re.S
)
_USUAL = re.compile(rb'\s*+(?:"([^"\\]*+)"\s*+|([^"(<,;:@]*+))<([^\s<>():"]++)>\s*+')
_BARE = re.compile(rb"\s*+([\w.+=-]++@[\w.-]++)\s*+(?:\(([^()\\]*+)\)\s*+)?")
_QUOTE_OR_ESCAPE = re.compile(rb'"|\\(.)')
# Newer Pythons give up on a whole list for one fault, unless told not to.
_LENIENT = {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}
_LONGEST_DOMAIN = 253
_LONGEST_SENDER = 4_000
_LONGEST_LIST = 100_000  # bytes: some thousands of recipients


def read_sender(field: bytes, charset: str = "") -> tuple[str, str]:
    """The display name and lower-case address of the first mailbox in a From field.

    Names are decoded last, so that they cannot pose as addresses.
    """
    field = field[:_LONGEST_SENDER]
    mailbox = _first_mailbox(field)
    if not mailbox and b"=?" in field:  # some senders encode the address along with the name
        mailbox = _first_mailbox(decode_header(field, charset).encode())
    if not mailbox:
        return decode_header(field, charset).strip('"<> '), ""
    return decode_header(mailbox[0], charset), decode_header(mailbox[1]).lower()


def addresses_in(field: bytes) -> list[str]:
    found = (address.decode(errors="replace") for _, address in _mailboxes(field[:_LONGEST_LIST]))
    return [address.lower() for address in found if address.isprintable()]


def ascii_domain(name: str) -> str:
    """A domain as a browser looks it up: in lower case, with other scripts in their xn-- form."""
    if name.isascii():
        return name.lower()
    import idna  # its tables are slow to load

    name = name[-_LONGEST_DOMAIN:]
    with suppress(idna.IDNAError):
        name = idna.uts46_remap(name, std3_rules=False)
    # Not idna.encode, which refuses names that no registry sells but that mail may still hold.
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}"
        for label in name.lower().split(".")
    )


def _first_mailbox(field: bytes) -> tuple[bytes, bytes] | None:
    if usual := _USUAL.fullmatch(field):
        return usual[1] or usual[2] or b"", usual[3]
    if bare := _BARE.fullmatch(field):
        return bare[2] or b"", bare[1]
    # email.utils takes "boss@bank.example <x@bad.example>" to be from the boss.
    if found := _NAME_AND_ADDRESS.match(field):
        addresses = _mailboxes(found[2])  # the last follows any route
        return _QUOTE_OR_ESCAPE.sub(rb"\1", found[1]), addresses[-1][1] if addresses else found[2]
    for name, address in _mailboxes(field):
        before, _, last_word = address.rpartition(b" ")  # a name, with no brackets after it
        return (name, address) if b'"' in before else (name or before, last_word)
    return None


def _mailboxes(field: bytes) -> list[tuple[bytes, bytes]]:
    # Groups are read as plain lists, since email.utils takes quadratic time over them.
    text = field.decode("latin-1").replace("\n", "").replace(";", ",").replace(":", ",")
    try:
        mailboxes = email.utils.getaddresses([text], **_LENIENT)
    except RecursionError:  # comments inside comments
        return []
    return [
        (name.encode("latin-1"), address.encode("latin-1"))
        for name, address in mailboxes
        if "@" in address
    ]
