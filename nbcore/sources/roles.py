"""What a folder's name says about the mail in it."""

import base64
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from nbcore.sources import role_names

Role = Literal["inbox", "junk", "trash", "sent", "drafts", "other"]

_ROLES: dict[Role, frozenset[str]] = {
    "junk": role_names.JUNK,
    "trash": role_names.TRASH,
    "sent": role_names.SENT,
    "drafts": role_names.DRAFTS,
    "inbox": role_names.INBOX,
}
_MODIFIED_UTF7 = re.compile(r"&([A-Za-z0-9+,]{3,})-")
# "Junk-1" is Thunderbird's second copy of a folder, and "Spam 2024" an archive of one.
_NUMBERING = re.compile(r"[ .(]+\d[\d .()]*$")


def readable_name(name: str) -> str:
    """A folder's name with IMAP's modified UTF-7 decoded, as Maildirs also store it."""

    def decode(run: re.Match[str]) -> str:
        try:
            return base64.b64decode(run[1].replace(",", "/") + "==").decode("utf-16-be")
        except ValueError:  # an ordinary name, such as "R&Dept-2"
            return run[0]

    return _MODIFIED_UTF7.sub(decode, name)


def plain_name(name: str) -> str:
    """The form in which `role_names` lists a name."""
    name = unicodedata.normalize("NFC", name).casefold().replace("’", "'")
    return " ".join(re.split(r"[\s_-]+", name)).strip()


def role_named(name: str) -> Role:
    """The role of exactly this name, given as `plain_name` gives it."""
    return next((role for role, names in _ROLES.items() if name in names), "other")


@lru_cache(maxsize=1024)
def role_of(folder_name: str) -> Role:
    """The role of a folder such as "Junk", "INBOX.Spam" or "[Gmail]/Sent Mail"."""
    return role_within(re.split(r"[/.]", folder_name))


def role_within(names: Iterable[str]) -> Role:
    """The role of the last of these nested folders. Subfolders share their parent's."""
    role: Role = "other"
    for name in names:
        plain = _NUMBERING.sub("", plain_name(readable_name(name)))
        own = role_named(plain)
        rescued = role == "junk" and not role_names.RESCUED.isdisjoint(plain.split())
        if own != "other" or role == "inbox" or rescued:
            role = own
    return role
