"""The ways back: a whole backup, a backup of labels, or what is left of a damaged library."""

from nbcore.recovery.labels import LabelBackup, RestoredLabels, label_backups, restore_labels
from nbcore.recovery.recovering import Recovery, recover, refuse_if_damaged
from nbcore.recovery.restoring import restore
from nbcore.recovery.swap import whole_copies

__all__ = [
    "LabelBackup",
    "Recovery",
    "RestoredLabels",
    "label_backups",
    "recover",
    "refuse_if_damaged",
    "restore",
    "restore_labels",
    "whole_copies",
]
