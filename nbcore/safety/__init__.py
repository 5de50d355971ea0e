"""The ways back: a whole backup, a backup of labels, or what is left of a damaged library."""

from nbcore.safety.keeping import whole_copies
from nbcore.safety.labels import LabelBackup, RestoredLabels, label_backups, restore_labels
from nbcore.safety.recovering import Recovery, recover, refuse_if_damaged
from nbcore.safety.restoring import restore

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
