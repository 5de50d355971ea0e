"""What verdicts and warnings need to know of who sent a message, in a form that is stored."""

import hashlib
import re
from email.utils import getaddresses
from functools import lru_cache
from typing import NamedTuple, get_args

from nbcore.features.authentication import Authentication
from nbcore.features.folding import fold
from nbcore.features.provenance import Provenance
from nbcore.features.sites import ADDRESS, ascii_address, is_free_mail, site
from nbcore.features.warnings import own_warnings
from nbcore.mail import Message
from nbcore.mail.lists import list_id
from nbcore.results import WarningCode

_MESSAGE_ID = re.compile(rb"<([^<>\s]{3,500}+)>")
_NAME_WORD = re.compile(r"[^\W_]+")
_CODES: tuple[WarningCode, ...] = get_args(WarningCode)


class Sender(NamedTuple):
    address: str  # with its domain in ASCII
    name: str  # see `name_key`
    site: str
    authentication: int  # an Authentication
    kind: int
    is_passed_on: bool  # by a list or a service
    warning_bits: int  # of those that need no library
    list_id: str = ""
    is_list_verified: bool = False  # a check passed for the site that the list is named after

    @property
    def warnings(self) -> list[WarningCode]:
        return [code for bit, code in enumerate(_CODES) if self.warning_bits >> bit & 1]


NOBODY = Sender("", "", "", Authentication.UNCHECKED.value, 0, False, 0)


class SenderRecord(NamedTuple):
    sender: Sender
    message_id: int  # hashed, or 0 for none
    parent: int  # the same for the message that this one answers


def sender_record(mail: Provenance) -> SenderRecord:
    head = mail.head
    in_list = list_id(mail.message.header("list-id")[-500:]) if b"list-id" in head else ""
    sender = Sender(
        mail.address,
        name_key(mail.message.sender_name),
        mail.site,
        mail.authentication.value,
        mail.kind,
        mail.is_passed_on,
        sum(1 << _CODES.index(code) for code in own_warnings(mail)),
        in_list,
        bool(in_list) and _is_sent_by(mail, site(in_list)),
    )
    parent = _last_id(head.first(b"in-reply-to")) or _last_id(head.first(b"references"))
    return SenderRecord(sender, _last_id(head.first(b"message-id")), parent)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for "Ana López" and "LOPEZ, Ana". A name that shows an address is that address."""
    if "@" in name and (shown := ADDRESS.search(name[:300])):
        return ascii_address(shown[0].lower())
    return " ".join(sorted(_NAME_WORD.findall(fold(name[:100]).decode())))


def named_recipients(message: Message) -> dict[str, str]:
    """Each recipient's address, and the key of the name that the user has for it."""
    listed = (message.header(field)[:5000].replace("(", "") for field in ("to", "cc"))
    pairs = (pair for text in listed for pair in getaddresses([text]))
    names = {address.lower(): name_key(name) for name, address in pairs}
    return {address: names.get(address, "") for address in message.recipients()}


def _is_sent_by(mail: Provenance, list_site: str) -> bool:
    if mail.authentication == Authentication.FORGED or not list_site or is_free_mail(list_site):
        return False
    return any(check.result == "pass" and check.site == list_site for check in mail.checks)


def _last_id(value: bytes) -> int:
    found = _MESSAGE_ID.findall(value[-1000:])
    return int.from_bytes(hashlib.blake2b(found[-1], digest_size=7).digest()) if found else 0
