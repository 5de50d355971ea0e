"""Puts backed-up labels, rules and settings back, onto whatever mail the library now holds."""

from collections.abc import Container, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nbcore.errors import HamlightError
from nbcore.library import Library
from nbcore.results import Progress, no_progress
from nbcore.store import label_backups as stored
from nbcore.store import labels, settings


class LabelBackup(NamedTuple):
    path: Path
    made: datetime
    labels: int


class RestoredLabels(NamedTuple):
    backup: Path
    labelled: int
    missing: int  # labels whose messages are not in the library


def label_backups(library_path: str | Path) -> list[LabelBackup]:
    """Newest first."""
    return [
        LabelBackup(path, stored.time_of(path), sum(sign != 0 for sign, _ in saved.labels.values()))
        for path, saved in readable_backups(Path(library_path))
    ]


def restore_labels(
    library: Library, backup: str | Path | None = None, progress: Progress = no_progress
) -> RestoredLabels:
    """Add what the backup has and the library lacks. Nothing that was set since is overturned.

    With no backup named, it is the newest that has something to add. The very newest may be of a
    library that was started afresh.
    """
    if backup is None:
        backup = _newest_with_news(library)
    saved = stored.read(Path(backup))
    ids = stored.ids_by_identity(library.db)
    missing = sum(each not in ids for each, (sign, _) in saved.labels.items() if sign)
    return RestoredLabels(Path(backup), put_back(library, saved, (), progress), missing)


def put_back(library: Library, saved: stored.Saved, but: Container[int], progress: Progress) -> int:
    """Returns how many labels changed."""
    ids = stored.ids_by_identity(library.db)
    claims = {ids[each]: claim for each, claim in saved.labels.items() if each in ids}
    labelled = library.adopt({id: claims[id] for id in claims if id not in but}, progress)
    for pattern in saved.rules.keys() - library.rules.all().keys():
        library.rules.set(pattern, saved.rules[pattern])
    for address in saved.own_addresses:
        library.rules.add_own_address(address)
    if "caution" in saved.settings and settings.get(library.db, "caution") is None:
        library.caution = saved.settings["caution"]
    return labelled


def readable_backups(library_path: Path) -> Iterator[tuple[Path, stored.Saved]]:
    for path in stored.paths(library_path):
        with suppress(HamlightError):
            yield path, stored.read(path)


def _newest_with_news(library: Library) -> Path:
    ids = stored.ids_by_identity(library.db)
    origins = dict(labels.load(library.db)[["id", "origin"]].tolist())
    fullest, most = None, -1
    for path, saved in readable_backups(library.path):
        held = ((ids[each], origin) for each, (_, origin) in saved.labels.items() if each in ids)
        if any(origin > origins.get(id, 0) for id, origin in held):
            return path
        if (lacking := len(saved.labels.keys() - ids.keys())) > most:
            fullest, most = path, lacking
    if fullest is None:
        raise HamlightError(f"There are no backups of labels for {library.path}.")
    return fullest  # so that the user hears how much mail is still to be imported
