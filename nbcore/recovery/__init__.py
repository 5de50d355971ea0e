"""Work on a library's files while it is closed: restoring a backup, and recovering from damage."""

from nbcore.recovery.listing import LabelBackup, label_backups, whole_copies
from nbcore.recovery.recovering import Recovery, is_outdated, recover, refuse_if_damaged
from nbcore.recovery.restoring import restore

__all__ = [
    "LabelBackup",
    "Recovery",
    "is_outdated",
    "label_backups",
    "recover",
    "refuse_if_damaged",
    "restore",
    "whole_copies",
]
