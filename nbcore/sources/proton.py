"""Proton's export: ID.eml and ID.metadata.json for each message, all in one directory."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec

from nbcore.sources.arrival import plausible_time
from nbcore.sources.flags import Flags, ham_if
from nbcore.sources.roles import Role

METADATA, LABELS = ".metadata.json", "labels.json"
_FOLDERS: dict[str, tuple[str, Role]] = {  # by label; the first wins
    "1": ("Drafts", "drafts"),
    "8": ("Drafts", "drafts"),
    "9": ("Outbox", "drafts"),
    "12": ("Scheduled", "drafts"),
    "2": ("Sent", "sent"),
    "7": ("Sent", "sent"),
    "4": ("Spam", "junk"),
    "3": ("Trash", "trash"),
    "0": ("Inbox", "inbox"),
    "6": ("Archive", "other"),
}
_STARRED = "10"
_FOLDER_TYPE = 3
_AUTO_REPLIED, _MARKED_NOT_SPAM = 1 << 8, 1 << 27


class _Metadata(msgspec.Struct):
    """The first versions of the export wrote these bare, and later ones as a payload."""

    LabelIDs: list[str] | None = None
    Time: int = 0
    Flags: int = 0
    IsReplied: int | bool = 0
    IsRepliedAll: int | bool = 0
    Payload: "_Metadata | None" = None


class _Label(msgspec.Struct):
    ID: str
    Path: str = ""
    Name: str = ""
    Type: int = 0


class _Labels(msgspec.Struct):
    Payload: list[_Label]


def essentials(metadata: bytes) -> bytes:
    """A message's metadata without what `proton_flags` ignores, which is nearly all of it."""
    return msgspec.json.encode(_decode(metadata))


def own_folders(labels: bytes) -> dict[str, str]:
    """The names of the folders that the user made, by label."""
    with suppress(ValueError, RecursionError, msgspec.DecodeError):
        listed = msgspec.json.decode(labels, type=_Labels).Payload
        return {each.ID: each.Path or each.Name for each in listed if each.Type == _FOLDER_TYPE}
    return {}


def proton_flags(metadata: bytes, folders: Mapping[str, str]) -> Flags | None:
    """What a message's metadata says, or None if it is damaged or not Proton's."""
    facts = _decode(metadata)
    if not facts.LabelIDs:
        return None
    labels = facts.LabelIDs
    own = next((folders[label] for label in labels if label in folders), "All Mail")
    other: tuple[str, Role] = (own, "other")
    name, role = next((_FOLDERS[label] for label in _FOLDERS if label in labels), other)
    answered = (facts.IsReplied or facts.IsRepliedAll) and not facts.Flags & _AUTO_REPLIED
    rescued = facts.Flags & _MARKED_NOT_SPAM and role != "junk"
    label = ham_if(answered or rescued or _STARRED in labels)
    return Flags(label, role=role, folder=name, arrived=plausible_time(facts.Time))


def _decode(metadata: bytes) -> _Metadata:
    with suppress(ValueError, RecursionError, msgspec.DecodeError):
        facts = msgspec.json.decode(metadata, type=_Metadata)
        return facts.Payload or facts
    return _Metadata()
