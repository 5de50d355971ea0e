"""Local mail that is read again whenever it changes, and never written to."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from nbcore.account_values import SyncSummary
from nbcore.errors import HamlightError, SourceError
from nbcore.imap.batches import batches
from nbcore.results import ImportLabel, Progress, Skipped, no_progress
from nbcore.sources import Folder, RawMessage, find_folders
from nbcore.sources.folder import DELETED, Items, Known, printable
from nbcore.store import deliveries, watches
from nbcore.store.messages import MessageFlag
from nbcore.store.watches import Reading, Watch

if TYPE_CHECKING:
    from nbcore import Library


class Watches:
    """`library.watches`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._db = library.db

    def all(self) -> list[Watch]:
        return watches.load(self._db)

    def add(
        self,
        path: str | Path,
        label: ImportLabel = "auto",
        folder_labels: Mapping[str, str] = MappingProxyType({}),
    ) -> None:
        """Watch a file or folder. With "auto", only the user's own flags label its new mail.

        Of an import's `folder_labels`, only "skip" and "none" last: an inbox that was all ham when
        it was imported will not stay so.
        """
        path = Path(path).absolute()
        if not path.exists():
            raise SourceError(f"{printable(path)} does not exist.")
        with self._db.transaction():
            watches.add(self._db, Watch(path, label))
            for key, choice in folder_labels.items():
                exception = choice if choice in ("skip", "none") else ""
                watches.save_reading(self._db, path, key, Reading(exception))

    def remove(self, path: str | Path) -> None:
        """Stop watching. The mail stays in the library."""
        with self._db.transaction():
            if not watches.remove(self._db, Path(path).absolute()):
                raise HamlightError(f"{printable(path)} is not being watched.")

    def read(self, watch: Watch, progress: Progress = no_progress) -> SyncSummary:
        """Take in what is new. A path that is away or empty just now is reported as skipped."""
        summary = SyncSummary()
        try:
            folders, _ = find_folders([watch.path], progress)
        except SourceError as error:
            summary.skipped.append(Skipped(printable(watch.path), str(error)))
            return summary
        for folder in folders:
            self._read_folder(watch, folder, summary, progress)
        return summary

    def paths_to_observe(self, watch: Watch) -> set[str]:
        """The files and directories whose changes can mean new mail."""
        if not watch.path.is_dir():  # its directory shows it being made or replaced
            return {str(path) for path in (watch.path, watch.path.parent) if path.exists()}
        files = watches.files_read(self._db, watch.path)
        directories = (directory for directory, _, _ in os.walk(watch.path))
        return {*directories, *(file for file in files if Path(file).exists())}

    def _read_folder(
        self, watch: Watch, folder: Folder, summary: SyncSummary, progress: Progress
    ) -> None:
        reading = watches.reading(self._db, watch.path, folder.key)
        signature = _signature(folder.path)  # first, so that a write during the reading shows
        files = _KnownFiles(self._library.is_known, reading.signature)
        if reading.exception == "skip" or (signature and signature == reading.signature):
            return
        label = "none" if reading.exception else watch.label
        mail = _mail_among(folder.read(reading.bookmark, files.is_known), summary)
        troubles = len(summary.skipped)
        for batch in batches(mail, lambda found: len(found.raw)):
            summary.arrived += self._receive(batch, label)
            reading = reading._replace(bookmark=batch[-1].bookmark)
            self._save(watch, folder, reading)
            progress(len(summary.arrived), 0)
        is_whole = all(each.source != folder.key for each in summary.skipped[troubles:])
        finished = reading._replace(signature=signature or str(files.newest_change))
        if is_whole and finished != reading:
            self._save(watch, folder, finished)

    def _receive(self, batch: list[RawMessage], label: ImportLabel) -> list[int]:
        """Store the mail, and give the ids of what is new to the library."""
        newest = deliveries.newest_message(self._db)
        if label == "none":
            batch = [found._replace(flag=None) for found in batch]
        ids = [id for id in dict.fromkeys(self._library.receive(batch)) if id]
        if label in ("spam", "ham"):
            barred = (
                MessageFlag.OUTGOING | MessageFlag.OWN_VERDICT
                if label == "spam"
                else MessageFlag.OUTGOING
            )
            self._library.observe(deliveries.lacking_traits(self._db, ids, barred), label, "folder")
        return [id for id in ids if id > newest]

    def _save(self, watch: Watch, folder: Folder, reading: Reading) -> None:
        with self._db.transaction(durable=False):
            watches.save_reading(self._db, watch.path, folder.key, reading)


class _KnownFiles:
    """A name that the library knows may hold new mail, since MH folders use numbers again."""

    def __init__(self, was_read: Known, signature: str) -> None:
        self._was_read = was_read
        self._read_up_to = self.newest_change = int(signature) if signature.isdecimal() else 0

    def is_known(self, source: str) -> bool:
        try:
            changed = Path(source).stat().st_ctime_ns
        except OSError:  # it is not a file of its own
            return self._was_read(source)
        self.newest_change = max(self.newest_change, changed)
        return not 0 < self._read_up_to < changed and self._was_read(source)


def _mail_among(items: Items, summary: SyncSummary) -> Iterator[RawMessage]:
    for item in items:
        if isinstance(item, RawMessage):
            yield item
        elif item.reason != DELETED:
            summary.skipped.append(item)


def _signature(path: Path) -> str:
    """Changes whenever a file does. For a directory, its newest file's change is stored."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return "" if path.is_dir() else f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
