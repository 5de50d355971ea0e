"""Runs an import: folders to batches to transactions, so that it can stop anywhere and resume."""

import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from nbcore.errors import CancelledError, LibraryError
from nbcore.features.vectors import Vector
from nbcore.learning.history import History
from nbcore.learning.intake import Arrival, Intake
from nbcore.learning.learner import Learner
from nbcore.learning.memory import FEW_UNSAVED, Memory
from nbcore.learning.standings import Standing
from nbcore.mail import parse
from nbcore.parsing.digest import Digest, Work, heading_of
from nbcore.parsing.workers import digest_all
from nbcore.results import ImportLabel, ImportSummary, Progress, Skipped
from nbcore.sources import Folder, RawMessage, find_folders
from nbcore.sources.folder import never
from nbcore.store import bookmarks, flushing, journal, messages, words
from nbcore.store.packing import pack

FolderLabels = Mapping[str, ImportLabel | Literal["skip"]]
# Called inside each batch's transaction, with the ids and features of what arrived.
Arrived = Callable[[Sequence[int], Sequence[Vector]], None]

# What a killed import leaves to be read again.
_MOST_UNSAVED = 20_000
# Compression gains little on attachments, and the index and the write-ahead log need room too.
_DISK_PER_BYTE, _DISK_SPARE = 0.9, 16 << 20


class _Place(NamedTuple):
    """Where the import stands once a message is stored."""

    folder: str
    label: ImportLabel
    bookmark: str
    bytes_done: int


class Importer:
    def __init__(
        self, memory: Memory, learner: Learner, history: History, arrived: Arrived
    ) -> None:
        self._memory = memory
        self._db = memory.db
        self._learner = learner
        self._history = history
        self._intake = Intake(memory, learner)
        self._arrived = arrived

    def import_paths(
        self,
        paths: Iterable[str | Path],
        label: ImportLabel,
        folder_labels: FolderLabels,
        progress: Progress,
    ) -> ImportSummary:
        try:
            folders, skipped = find_folders(paths, progress)
        except CancelledError:
            return ImportSummary(cancelled=True)
        chosen = [(folder, folder_labels.get(folder.key, label)) for folder in folders]
        plan = [(folder, choice) for folder, choice in chosen if choice != "skip"]
        total = sum(folder.size for folder, _ in plan)
        self._require_room(total)
        summary = ImportSummary(skipped=skipped)
        resumes = any(bookmarks.get(self._db, each.key, label) is not None for each, label in plan)
        with self._memory.changing():
            action = self._history.begin("import")
        try:
            self._run(self._read(plan, summary), action, summary, partial(_report, progress, total))
            # An attempt that was cut short may have left any of the labels unconsolidated.
            labels = sum(self._memory.table.totals[:2]) if resumes else summary.spam + summary.ham
            self._learner.solver.consolidate(labels, action, lambda: progress(total, total))
            with self._memory.changing():
                bookmarks.drop(self._db, [folder.key for folder, _ in plan])
        except CancelledError:
            summary.cancelled = True
        self.tidy()
        return summary

    def receive(self, found: Iterable[RawMessage], labelled: bool) -> list[int | None]:
        """Take in mail that came by itself. The undo stack is left as it is."""
        ids: list[int] = []
        summary = ImportSummary()
        items = ((Arrival.of(each, "auto", by_folder=labelled), each.raw) for each in found)
        for arrivals, digest in digest_all(items, Work.PACK | Work.WORDS):
            with self._memory.changing():
                ids += self._take(arrivals, digest, summary, asked=False)
        if summary.spam or summary.ham:
            self._learner.solver.consolidate(summary.spam + summary.ham, None, lambda: None)
            self.tidy()
        return [id or None for id in ids]

    def add_copy(self, raw: bytes, source: str) -> int:
        heading = heading_of(parse(raw), fingerprint=secrets.token_bytes(16))
        with self._memory.changing():
            standings = self._memory.standings
            id = len(standings)
            messages.add(self._db, [(id, heading, pack(raw))])
            messages.add_places(self._db, [(id, source)])
            standings.grow(1)
            standings[id] = Standing()
        return id

    def tidy(self) -> None:
        """Write out what an import holds back for speed."""
        with self._memory.changing():
            words.settle(self._db)
            self._memory.save_checkpoint(if_more_than=FEW_UNSAVED)

    def _require_room(self, size: int) -> None:
        needed = size * _DISK_PER_BYTE + _DISK_SPARE
        free = shutil.disk_usage(self._db.path.absolute().parent).free
        if needed > free:
            raise LibraryError(
                f"This import needs about {needed / 1e6:,.0f} MB, but the disk that holds"
                f" {self._db.path} has only {free / 1e6:,.0f} MB free."
            )

    def _read(
        self, plan: Sequence[tuple[Folder, ImportLabel]], summary: ImportSummary
    ) -> Iterator[tuple[tuple[Arrival, _Place], bytes]]:
        folders_done = 0
        for folder, label in plan:
            bookmark = bookmarks.get(self._db, folder.key, label)
            # Files that the library knows may be passed over only if no label is at stake.
            resumes = bookmark is not None and label == "none"
            known = partial(messages.is_known, self._db) if resumes else never
            done = folders_done
            for found in folder.read(bookmark or "", known):
                if isinstance(found, Skipped):
                    summary.skipped.append(found)
                    continue
                done += found.size
                # Gmail's one mailbox holds its spam too, which "all ham" is not meant to cover.
                is_stray_junk = label == "ham" and found.role == "junk" != folder.role
                arrival = Arrival.of(found, "auto" if is_stray_junk else label)
                yield (arrival, _Place(folder.key, label, found.bookmark, done)), found.raw
            folders_done += folder.size

    def _run(
        self,
        items: Iterable[tuple[tuple[Arrival, _Place], bytes]],
        action: int,
        summary: ImportSummary,
        report: Callable[[int], None],
    ) -> None:
        done = 0
        digests = digest_all(items, Work.PACK | Work.WORDS, lambda: report(done))
        with closing(digests), flushing.in_background(self._db) as committed:
            for tags, digest in digests:
                with self._memory.changing(durable=False):
                    self._require_in_force(action)
                    self._take([arrival for arrival, _ in tags], digest, summary, asked=True)
                    for place in {place.folder: place for _, place in tags}.values():
                        bookmarks.put(self._db, place.folder, place.label, place.bookmark)
                    self._memory.save(action)
                    self._memory.save_checkpoint(if_more_than=_MOST_UNSAVED)
                if done:  # one batch is not worth a thread
                    committed()
                report(done := tags[-1][1].bytes_done)

    def _take(
        self, arrivals: Sequence[Arrival], digest: Digest, summary: ImportSummary, asked: bool
    ) -> list[int]:
        ids = self._intake.take(arrivals, digest, summary, asked)
        self._arrived(ids, digest.vectors)
        return ids

    def _require_in_force(self, action: int) -> None:
        if not journal.is_in_force(self._db, action):
            raise CancelledError("The import was undone.")


def _report(progress: Progress, total: int, done: int) -> None:
    progress(min(done, total), total)
