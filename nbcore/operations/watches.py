"""Local mail that is read again whenever it changes, and never written to."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from types import MappingProxyType

from nbcore import sources, steps
from nbcore.account_values import SyncSummary
from nbcore.errors import HamlightError, SourceError
from nbcore.operations import receiving
from nbcore.operations.batch_writer import Arrival, Tally
from nbcore.operations.claims import claim_of
from nbcore.operations.core import Core
from nbcore.operations.importing import folder_record
from nbcore.results import Change, ImportLabel, Progress, Skipped, Watch, no_progress
from nbcore.sources import Folder
from nbcore.sources.folder import UNREADABLE, printable
from nbcore.steps import Steps
from nbcore.store import locations, watches
from nbcore.store.watches import WatchedFolder


class Watches:
    """`library.watches`."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._db = core.db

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
        path = Path(os.path.abspath(path))  # noqa: PTH100  as its folders' keys are spelt
        if not path.exists():
            raise SourceError(f"{printable(path)} does not exist.")
        with self._core.change(Change.SOURCES):
            watches.add(self._db, Watch(path, label))
            for key, choice in folder_labels.items():
                exception = choice if choice in ("skip", "none") else ""
                watches.save_folder(self._db, path, key, WatchedFolder(exception))

    def remove(self, path: str | Path) -> None:
        """Stop watching. The mail stays in the library."""
        wanted = os.path.abspath(path)  # noqa: PTH100
        with self._core.change(Change.SOURCES):
            found = [each.path for each in self.all() if os.path.normpath(each.path) == wanted]
            if not found:
                raise HamlightError(f"{printable(path)} is not being watched.")
            watches.remove(self._db, found[0])

    def read(self, watch: Watch, progress: Progress = no_progress) -> SyncSummary:
        """Take in what is new. A path that is away or empty just now is reported as skipped."""
        return steps.run(self.read_steps(watch, is_alone=True), self._core.guard(progress))

    def read_steps(self, watch: Watch, is_alone: bool = False) -> Steps[SyncSummary]:
        """If it `is_alone`, no click waits for a step, so steps may be long."""
        tally = Tally()
        skipped = tally.summary.skipped
        try:
            finding = partial(sources.find_folders, [watch.path])
            folders, passed_over = yield from steps.on_thread(finding)
        except SourceError as error:
            folders, passed_over = [], [Skipped(printable(watch.path), str(error))]
        skipped += passed_over
        with closing(receiving.Queue()) as queue:
            for folder in folders:
                reading = _FolderReading(self._core, watch, folder, tally).steps(queue, is_alone)
                yield from steps.reporting(reading, lambda: (len(tally.added), 0))
        self._forget_emptied(watch, {folder.key for folder in folders})
        yield from receiving.finish(self._core)
        return SyncSummary(tally.added, tally.summary.spam + tally.summary.ham, skipped=skipped)

    def paths_to_observe(self, watch: Watch) -> set[str]:
        """The files and directories whose changes can mean new mail."""
        folders = [watch.path, *map(Path, watches.folder_keys(self._db, watch.path))]
        paths = {*folders, *(Path(sources.index_of(folder)) for folder in folders)}
        if watch.path.is_dir():
            paths.update(Path(directory) for directory, _, _ in os.walk(watch.path))
        else:  # its directory shows it being made or replaced
            paths.add(watch.path.parent)
        return {str(path) for path in paths if path.exists()}

    def _forget_emptied(self, watch: Watch, found: set[str]) -> None:
        """A folder with no mail is not found at all. Nor is one on a drive that is away."""
        db = self._db
        for key in set(watches.folder_keys(db, watch.path)) - found:
            if watch.path.exists() and (gone := locations.present_in(db, key)):
                with self._core.change(Change.SOURCES, durable=False):
                    locations.set_absent(db, gone.values())
                    exception = watches.folder(db, watch.path, key).exception
                    watches.save_folder(db, watch.path, key, WatchedFolder(exception))


class _FolderReading:
    """One look at one folder of a watch."""

    def __init__(self, core: Core, watch: Watch, folder: Folder, tally: Tally) -> None:
        self._core = core
        self._watch = watch
        self._folder = folder
        self._tally = tally
        self._last = watches.folder(core.db, watch.path, folder.key)
        self._newest_change = self._last.newest_change
        self._was_present: dict[str, tuple[int, int]] = {}
        self._is_present: set[tuple[int, int]] = set()

    def steps(self, queue: receiving.Queue, is_alone: bool) -> Steps[None]:
        core, folder, last, skipped = (
            self._core,
            self._folder,
            self._last,
            self._tally.summary.skipped,
        )
        if last.exception == "skip":
            return
        # First, so that a write during the reading shows.
        signature = yield from steps.on_thread(lambda _: folder.signature())
        if signature and signature == last.signature:
            return
        resumes = yield from steps.on_thread(lambda _: folder.resumes(last.bookmark))
        if not resumes:
            self._last = last._replace(bookmark="")
            self._was_present = locations.present_in(core.db, folder.key)
        earlier = len(skipped)
        yield from receiving.receive(
            core, self._arrivals(), self._tally, self._stored, is_alone=is_alone, queue=queue
        )
        unread = {each.source for each in skipped[earlier:]}
        if folder.key in unread:
            return
        locked = (each.source for each in skipped[earlier:] if each.reason.startswith(UNREADABLE))
        if any(map(os.path.isfile, locked)):  # one of its files: try that again next time
            signature = ""
        gone = set(self._was_present.values()) - self._is_present
        finished = self._last._replace(signature=signature, newest_change=self._newest_change)
        if gone or finished != last:
            with core.change(Change.SOURCES if gone else Change.NOTHING, durable=False):
                locations.set_absent(core.db, gone)
                watches.save_folder(core.db, self._watch.path, folder.key, finished)

    def _arrivals(self) -> Iterator[Arrival]:
        folder, last = self._folder, self._last
        label = "none" if last.exception else self._watch.label
        was_read = bool(last.signature or last.newest_change)
        # The first reading opens every file, since the import may not have taken its labels.
        known = self._is_unchanged if was_read else self._note_change
        for item in folder.read(last.bookmark, known):
            if isinstance(item, Skipped):
                self._tally.summary.skipped.append(item)
                continue
            is_flagged = item.flag and label != "none"
            claim = claim_of(item, "auto" if is_flagged else label, junk_counts=False)
            arrival = Arrival(item, folder_record(folder, item), claim, is_later=was_read)
            yield receiving.identified(arrival) if self._was_present else arrival

    def _stored(self, arrivals: Sequence[Arrival], placed: Sequence[tuple[int, int]]) -> None:
        self._is_present.update(placed)
        self._last = self._last._replace(bookmark=arrivals[-1].message.bookmark)
        watches.save_folder(self._core.db, self._watch.path, self._folder.key, self._last)

    def _note_change(self, source: str) -> bool:
        self._changed_at(source)
        return False

    def _is_unchanged(self, source: str) -> bool:
        """A name that the library knows may hold new mail, since MH folders use numbers again."""
        if self._changed_at(source) > self._last.newest_change or source not in self._was_present:
            return False
        self._is_present.add(self._was_present[source])
        return True

    def _changed_at(self, source: str) -> float:
        try:
            status = Path(source).stat()
        except OSError:  # it is not a file of its own
            return float("inf")
        changed = status.st_ctime_ns
        if changed < status.st_mtime_ns <= time.time_ns():  # on Windows, ctime is when it was made
            changed = status.st_mtime_ns
        self._newest_change = max(self._newest_change, changed)
        return changed
