"""What paths mean in mail programs' stores: which name folders, and which hold no mail."""

import re
from collections.abc import Callable, Sequence

from nbcore.sources.recognise import kind_of
from nbcore.sources.roles import readable_name

_STORAGE_SUFFIX = re.compile(
    r"(\.(sbd|mbox|mbx|mbs|imapmbox|txt|gz|bz2|xz|zst|zip|olm|tar|tgz|pst|ost|directory))+$", re.I
)
_APPLE_ID = re.compile(r"[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}", re.I)
_THUNDERBIRD_PROFILE = re.compile(r"[a-z0-9]{8}\..+")
_MESSAGE_SUFFIXES = (".eml", ".emlx", ".msg")
_APPLE_VERSION = re.compile(r"V\d+")

# MH keeps a removed message as ",12" or "#12", and Thunderbird compacts through "nstmp".
_LEFTOVER_FILE = re.compile(r"\._.*|.*\.(emlxpart|mailsignature)|nstmp(-\d+)?|[,#]\d+", re.S)
_LEFTOVER_DIRECTORY = re.compile(r"__MACOSX|\.git|\.notmuch|.*\.mozmsgs", re.S)
_INDEX = re.compile(
    r"""
      \.DS_Store | Thumbs\.db | (desktop|profiles|installs)\.ini | .*\.lock
    # Thunderbird, Evolution, KMail and Eudora
    | .*\.(msf|cmeta|ev-summary(-meta)?|ibex\.index(\.data)?|index(\.ids|\.sorted)?|toc)
    | (msgFilterRules|popstate|rules|hostinfo)\.dat | (filter|junk)log\.html | folders\.db
    # Apple Mail, Takeout and Proton
    | table_of_contents | .*\.plist | archive_browser\.html | .*\.metadata\.json | labels\.json
    # Maildir servers and synchronisers
    | dovecot[-.].* | courier(imap|pop3).* | maildirfolder | maildirsize | \.?subscriptions
    | \.uidvalidity | \.mbsyncstate.* | \.isyncuidmap\.db
    # MH
    | \.mh_sequences | \.xmhcache | \.(claws|sylpheed)_(cache|mark)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_leftover(parts: Sequence[str], is_directory: bool) -> bool:
    """Whether a path's last part holds what may look like mail, but is not to be read."""
    *_, grandparent, parent, name = "", "", *parts
    if not is_directory:
        return _LEFTOVER_FILE.fullmatch(name) is not None
    if name == "MailData":
        return _APPLE_VERSION.fullmatch(parent) is not None
    if name == "Attachments":  # which their senders wrote
        is_telling = parent == "Data" or len(parent) == 1 or grandparent.endswith(".mbox")
        return parent.endswith(".mbox") or (is_telling and _is_apples(parent, grandparent))
    return _LEFTOVER_DIRECTORY.fullmatch(name) is not None


def is_index(name: str, head: Callable[[], bytes] = bytes) -> bool:
    """Whether a file is bookkeeping. A mailbox or an archive may be named so: "Subscriptions"."""
    if not _INDEX.fullmatch(name) or is_message_name(name):
        return False
    return kind_of(head(), name) not in ("mbox", "zip", "tar", "pst")


def is_message_name(name: str) -> bool:
    """Whether the file is named as one message, and so names no folder."""
    return name.lower().removesuffix(".gz").removesuffix(".zst").endswith(_MESSAGE_SUFFIXES)


def is_storage(name: str, parent: str) -> bool:
    """Whether a directory is only part of how the folder above it is stored."""
    return name in ("cur", "new", "Messages") or _is_apples(name, parent)


def _is_apples(name: str, parent: str) -> bool:
    """One of the directories in the middle of X.mbox/ID/Data/3/1/Messages."""
    if name == "Data" or name.isdigit():
        return parent == "Data" or bool(_APPLE_ID.fullmatch(parent)) or len(name + parent) == 2
    return bool(_APPLE_ID.fullmatch(name))


def folder_names(parts: Sequence[str]) -> list[str]:
    """The nested folders that a path's parts stand for, as their mail program shows them."""
    names: list[str] = []
    for parent, part in zip(["", *parts], parts, strict=False):
        if is_storage(part, parent) or (part == "mbox" and parent.endswith(".mbox")):
            continue
        if part in ("Mail", "ImapMail") and _THUNDERBIRD_PROFILE.fullmatch(parent):
            names.clear()  # Thunderbird's folders begin with their account
            continue
        name = _STORAGE_SUFFIX.sub("", part)
        # Maildir++ and IMAP synchronisers write nesting with dots.
        nested = name.startswith((".", "[")) or name.upper().startswith("INBOX.")
        names += filter(None, name.split(".") if nested else [name])
    return [readable_name(name) for name in names]
