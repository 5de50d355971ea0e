"""The part of a library that is held in memory, kept in step with the file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nbcore.features.analysed import AnalysedMessage
from nbcore.features.vectors import Vector
from nbcore.models.table import FeatureTable
from nbcore.parsing.batch import BATCH_MESSAGES
from nbcore.results import Change
from nbcore.state.labels import LabelState, LabelTable
from nbcore.store import checkpoint, messages, parsed, settings
from nbcore.store.database import Database

T = TypeVar("T")


class LibraryState:
    """Use it only inside `snapshot` or `transaction`, where the file cannot change under it."""

    def __init__(self, db: Database) -> None:
        self.db = db
        # Rises with every label that is given or taken. Scores say which one they are from.
        self.revision = 0
        self.unreported = Change.NOTHING
        self._cache: dict[str, tuple[Change, Any]] = {}
        self._lasting: dict[str, Any] = {}
        self.revision_from_elsewhere = 0  # the last that another process made
        self._table: FeatureTable | None = None
        self._data_version: int | None = None

    def cached(self, name: str, depends_on: Change, load: Callable[[], T]) -> T:
        """Kept until `invalidate` names what it depends on, or another process commits."""
        if name not in self._cache:
            self._cache[name] = depends_on, load()
        value: T = self._cache[name][1]
        return value

    def lasting(self, name: str, load: Callable[[], T]) -> T:
        """Kept even when another process commits, until any stored mail is parsed anew."""
        if name not in self._lasting:
            self._lasting[name] = load()
        value: T = self._lasting[name]
        return value

    def invalidate(self, change: Change) -> None:
        self.unreported |= change
        self._cache = {name: each for name, each in self._cache.items() if not each[0] & change}

    def forget(self) -> None:
        """Drop everything, so that it is read from the file again."""
        self._cache, self._lasting, self._table = {}, {}, None

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self.db.snapshot():
            self._refresh()
            yield

    @contextmanager
    def transaction(self, durable: bool) -> Iterator[None]:
        """One transaction, for labels, counts, coefficients and journal alike."""
        has_begun = False
        try:
            with self.db.transaction(durable):
                has_begun = True
                self._refresh()
                yield
        except BaseException:
            if has_begun:
                self.forget()
                self._data_version = None
            raise

    @property
    def labels(self) -> LabelTable:
        return self.cached("labels", Change.NOTHING, lambda: LabelTable(self.db))

    @property
    def table(self) -> FeatureTable:
        if self._table is None:
            self._table = self._load_table()
        return self._table

    def vectors(self, ids: Sequence[int]) -> Iterator[dict[int, Vector]]:
        """A batch at a time, in order."""
        for start in range(0, len(ids), BATCH_MESSAGES):
            yield parsed.vectors(self.db, ids[start : start + BATCH_MESSAGES])

    def analysed(self, id: int) -> AnalysedMessage:
        """The last few are kept for the next click. A replaced message has another identity."""

        def load(id: int, identity: bytes) -> AnalysedMessage:
            return AnalysedMessage(parsed.message(self.db, id), parsed.vectors(self.db, [id])[id])

        recent = self.cached("analysed", Change.NOTHING, lambda: lru_cache(4)(load))
        return recent(id, messages.records(self.db, [id])[id].identity)

    def set_label(self, id: int, vector: Vector, new: LabelState) -> None:
        """In the feature table too."""
        labels = self.labels
        old = labels[id]
        before, after = old.contribution, new.contribution
        if before != after:
            self.table.change(vector, before, after)
        if old.sign != new.sign and not new.coefficient:
            labels.spam_seen[id] = labels.ham_seen[id] = 0
        labels[id] = new

    def set_present(self, ids: Sequence[int], present: bool) -> None:
        if len(ids):
            self.labels.present[ids] = present
            messages.set_withdrawn(self.db, ids, not present)
            self.invalidate(Change.MESSAGES)

    def save_labels(self) -> NDArray[np.void]:
        """Write the labels that have changed, and return their journal entries."""
        entries = self.labels.save()
        before, after = entries["before"], entries["after"]
        relabelled = int(np.count_nonzero(before["sign"] != after["sign"]))
        if relabelled or (before["coefficient"] != after["coefficient"]).any():
            self._advance(max(relabelled, 1))
        elif len(entries):
            self.invalidate(Change.LABELS)
        return entries

    def note_reparsed(self) -> None:
        """Stored messages now read differently, so no process may keep their scores or senders."""
        self._advance(1)
        self._lasting = {}
        settings.put(self.db, "reparsed", self.revision)

    def save_checkpoint(self) -> None:
        """Call `save_labels` first."""
        checkpoint.save(self.db, self.table)

    def clear_table(self) -> None:
        checkpoint.clear(self.db)
        self._table = FeatureTable()
        self._advance(max(int(np.count_nonzero(self.labels.sign)), 1))

    def _advance(self, labels_changed: int) -> None:
        self.revision += labels_changed
        settings.put(self.db, "revision", self.revision)
        self.invalidate(Change.LABELS)

    def _refresh(self) -> None:
        """Notice what other processes have committed."""
        version = self.db.value("PRAGMA data_version")
        if version == self._data_version:
            return
        if self._data_version is not None:
            self.unreported = Change.EVERYTHING
        self._data_version, self._cache = version, {}
        revision = settings.get(self.db, "revision", 0)
        if revision != self.revision:  # the table is too slow to load for less
            if settings.get(self.db, "reparsed", 0) > self.revision:
                self._lasting = {}
            self.revision = self.revision_from_elsewhere = revision
            self._table = None

    def _load_table(self) -> FeatureTable:
        table, unsaved = checkpoint.load(self.db), checkpoint.unsaved(self.db)
        for vectors in self.vectors(list(unsaved)):
            for id, vector in vectors.items():
                table.change(vector, *unsaved[id])
        return table
