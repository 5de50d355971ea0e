"""Gmail's Takeout: one mbox for everything, with each message's labels in a header."""

import csv
import re
from functools import lru_cache

from nbcore.sources import role_names
from nbcore.sources.flags import Flags, ham_if
from nbcore.sources.roles import Role, plain_name, role_named

# A sender can choose the address in a separator, but delivery agents write no zone before the year.
_SEPARATOR = re.compile(rb"From \d+@xxx \w{3} \w{3} \d\d [\d:]{8} [+-]\d{4} \d{4}\s*")
_ROLES: tuple[Role, ...] = ("drafts", "sent", "junk", "trash", "inbox")  # the first wins
_NO_FOLDER = re.compile(r"opened|unread|important|archived|category .*")
# Other programs have such folders. In Gmail, they are labels that the user made up.
_MADE_UP = re.compile(r"junk|bulk|caughtspam|spam mail|templates|vorlagen|outbox|postausgang")


def is_takeout_separator(separator: bytes) -> bool:
    return _SEPARATOR.fullmatch(separator) is not None


@lru_cache(maxsize=1024)
def gmail_flags(header: bytes) -> Flags:
    """What the value of X-Gmail-Labels says."""
    from email.policy import default

    text = "".join(header[:4096].decode("utf-8", "replace").splitlines()).strip()
    text = " ".join(str(default.header_factory("X-Gmail-Labels", text)).split())
    labels = {
        plain_name(name): name for name in next(csv.reader([text], skipinitialspace=True), [])
    }
    label = ham_if(role_names.STARRED & labels.keys())
    roles = {role_named(plain): labels[plain] for plain in labels if not _MADE_UP.match(plain)}
    if "inbox" in roles:  # Gmail's own spam label takes a message out of the inbox
        roles.pop("junk", None)
    for role in _ROLES:
        if role in roles:
            return Flags(label, role=role, folder=roles[role])
    folders = [
        name
        for plain, name in labels.items()
        if plain not in role_names.STARRED and not _NO_FOLDER.fullmatch(plain)
    ]
    return Flags(label, folder=folders[-1] if folders else "All Mail")
