"""The part of a library that is held in memory, kept in step with the file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from nbcore.features.vectors import Vector
from nbcore.learning.standings import Standing, Standings
from nbcore.models.table import FeatureTable
from nbcore.parsing.stored import StoredMail
from nbcore.store import checkpoint, journal, settings, words
from nbcore.store.database import Database

# Opening a library reads each unsaved message again, so few are left that way.
FEW_UNSAVED = 100
# More than this are unsaved only in the middle of an import.
_BACKLOG = 1000


class Memory:
    """Loads the model and the standings when they are first needed, and again when outdated."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.mail = StoredMail(db)
        # Rises with every label that is given or taken. Scores say which one they are from.
        self.revision = 0
        # Rises when what was worked out from the messages, rules or settings is outdated.
        self.epoch = 0
        self.outside_changes = self.reloads = 0
        self.has_learned = False
        self.before_commit: Callable[[], None] = lambda: None
        self._table: FeatureTable | None = None
        self._table_lags = False
        self._standings: Standings | None = None
        self._data_version = self._replacements = None
        self._new_from = 0
        self._is_changing = False

    @property
    def standings(self) -> Standings:
        if self._standings is None:
            self._standings = Standings(self.db)
            self._new_from = len(self._standings)
        return self._standings

    @property
    def table(self) -> FeatureTable:
        if self._table is None or (self._table_lags and self._is_changing):
            self._table = None
            self._table = self._load_table()
        return self._table

    @property
    def model_revision(self) -> int:
        """The revision that scores are from. A lagging model's count as long out of date."""
        return 0 if self._table_lags else self.revision

    def refresh(self) -> None:
        """Notice what other processes have committed."""
        version = self.db.value("PRAGMA data_version")
        if version == self._data_version:
            return
        self.outside_changes += self._data_version is not None
        self._data_version, self._standings = version, None
        self.reloads += 1
        self.epoch += 1
        revision = settings.get(self.db, "revision", 0)
        if revision != self.revision or self._table_lags:
            self.revision, self._table = revision, None
        replacements = settings.get(self.db, "replacements", 0)
        if replacements != self._replacements:
            self._replacements = replacements
            self.mail.forget()

    def forget(self) -> None:
        self._table = self._standings = self._data_version = None
        self.mail.forget()
        self.epoch += 1

    @contextmanager
    def changing(self, durable: bool = True) -> Iterator[None]:
        """One transaction, for labels, counts, coefficients and journal alike."""
        if self._is_changing:
            yield
            return
        self._is_changing = True
        try:
            with self.db.transaction(durable):
                self.refresh()
                yield
                self.save()
                if self._standings is not None:
                    self.before_commit()
        except BaseException:
            self.forget()
            raise
        finally:
            self._is_changing = False

    def change(self, id: int, vector: Vector, new: Standing) -> None:
        """Give a message a new standing, in the table too."""
        old = self.standings[id]
        if old.contribution != new.contribution:
            self.table.change(vector, old.contribution, new.contribution)
        if old.sign != new.sign and not new.coefficient:
            self.standings.spam_seen[id] = self.standings.ham_seen[id] = 0
        self.standings[id] = new

    def save(self, action: int | None = None) -> None:
        """Write what has changed so far, as part of an action if one is given."""
        if self._standings is None:
            return
        entries = self._standings.save(self._new_from)
        self._new_from = len(self._standings)
        before, after = entries["before"], entries["after"]
        relabelled = before["sign"] != after["sign"]
        if relabelled.any() or (before["coefficient"] != after["coefficient"]).any():
            self._note_new_model(int(np.count_nonzero(relabelled)))
        # An import can be undone while it runs.
        if action is not None and len(entries) and journal.is_in_force(self.db, action):
            changed = np.count_nonzero(relabelled | (before["present"] != after["present"]))
            journal.append(self.db, action, entries, int(changed))

    def _note_new_model(self, labels_changed: int) -> None:
        self.has_learned = True
        self.revision += max(labels_changed, 1)
        settings.put(self.db, "revision", self.revision)

    def note_replaced_mail(self) -> None:
        """Make every process drop the messages that it has at hand."""
        settings.put(self.db, "replacements", settings.get(self.db, "replacements", 0) + 1)
        self.mail.forget()
        self.epoch += 1

    def save_checkpoint(self, if_more_than: int = 0) -> None:
        with self.changing(durable=False):
            self.save()
            if checkpoint.count_unsaved(self.db) > if_more_than:
                checkpoint.save(self.db, self.table)

    def has_backlog(self) -> bool:
        return checkpoint.count_unsaved(self.db) > _BACKLOG or words.batches_waiting(self.db) > 0

    def start_again(self) -> None:
        """Empty the model, in the file and here, so that it can be learned anew."""
        checkpoint.clear(self.db)
        words.clear(self.db)
        self._table, self._table_lags = FeatureTable(), False
        self._note_new_model(0)

    def _load_table(self) -> FeatureTable:
        with self.db.snapshot():
            table = checkpoint.load(self.db)
            # A reader does not wait to redo another process's import: the checkpoint will serve.
            is_backlog = checkpoint.count_unsaved(self.db) > _BACKLOG
            self._table_lags = is_backlog and not self._is_changing
            unsaved = {} if self._table_lags else checkpoint.unsaved(self.db)
            for vectors in self.mail.vectors(list(unsaved), keep=False):
                for id, vector in vectors.items():
                    table.change(vector, *unsaved[id])
        return table
