"""Which of an account's folders are read, and what each is for."""

from collections.abc import Sequence
from typing import NamedTuple

from nbcore.sources import Role, role_of

INBOX = "INBOX"
NO_JUNK = "This account has no Junk folder. Make one called Junk in your mail program."

_ROLE_MARKS: dict[bytes, Role] = {
    b"\\junk": "junk",
    b"\\sent": "sent",
    b"\\trash": "trash",
    b"\\drafts": "drafts",
    b"\\archive": "other",
}
# These hold no mail of their own: Gmail's All Mail and Starred only show other folders' mail.
_NOT_FOLDERS = {b"\\noselect", b"\\nonexistent", b"\\all", b"\\flagged", b"\\important"}
_READING_ORDER: tuple[Role, ...] = ("inbox", "junk", "sent", "other")


# The flags, the delimiter and the name that the server gives for a folder.
Listed = tuple[Sequence[bytes], bytes | None, str]


class RemoteFolder(NamedTuple):
    name: str
    role: Role


def choose_folders(listed: Sequence[Listed], foreign: Sequence[str]) -> list[RemoteFolder]:
    """The user's own folders, without Trash and Drafts. The first Junk is the one to move to."""
    ranked = []
    unwanted = []  # the beginnings of names under Trash and Junk
    names_its_junk = any(flag.lower() == b"\\junk" for flags, _, _ in listed for flag in flags)
    for flags, delimiter, name in listed:
        marks = {flag.lower() for flag in flags}
        separator = delimiter.decode() if delimiter else "/"
        marked = next((role for mark, role in _ROLE_MARKS.items() if mark in marks), None)
        role = "inbox" if name.upper() == INBOX else marked or _role_by_name(name, separator)
        if role == "junk" and names_its_junk and not marked:
            role = "other"  # "Bulk" may be where the user files newsletters
        if role in ("trash", "junk"):
            unwanted.append(name + separator)
        if role in _READING_ORDER and not marks & _NOT_FOLDERS:
            rank = _READING_ORDER.index(role), marked is None, name.count(separator)
            ranked.append((rank, RemoteFolder(INBOX if role == "inbox" else name, role)))
    left_out = (*foreign, *unwanted)
    return [folder for _, folder in sorted(ranked) if not folder.name.startswith(left_out)]


def junk_among(folders: list[RemoteFolder]) -> str | None:
    return next((folder.name for folder in folders if folder.role == "junk"), None)


def _role_by_name(name: str, separator: str) -> Role | None:
    *parents, leaf = name.split(separator)
    role = role_of(leaf)
    if all(parent.upper() == INBOX or parent.startswith("[") for parent in parents):
        return "other" if role == "inbox" else role
    # "Archive/Spam" is neither where spam should go, nor mail to read.
    return None if role == "junk" else "other"
