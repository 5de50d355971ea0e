"""The copies that Hamlight has made by itself."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nbcore.store.files import UNFINISHED, backups_folder
from nbcore.store.label_backups import readable, time_of


class LabelBackup(NamedTuple):
    path: Path
    made: datetime
    labels: int


def label_backups(library: str | Path) -> list[LabelBackup]:
    """Newest first."""
    return [
        LabelBackup(path, time_of(path), sum(sign != 0 for sign, _ in saved.labels.values()))
        for path, saved in readable(Path(library))
    ]


def whole_copies(library: str | Path) -> list[Path]:
    """Removing a message does not reach into these."""
    folder = backups_folder(Path(library))
    found = {*folder.glob("*.db"), *folder.glob(f"*{UNFINISHED}")}
    return sorted(path for path in found if not path.name.startswith("labels-"))
