"""The one door to a library of mail."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self, get_args

from nbcore.errors import HamlightError, LibraryError, LimitError
from nbcore.export import exporting
from nbcore.export.writers import ExportFormat
from nbcore.features.analysed import AnalysedMessage
from nbcore.features.vectors import FEATURES_VERSION, vectors_of
from nbcore.imap.accounts import Accounts
from nbcore.imap.watches import Watches
from nbcore.learning import checking
from nbcore.learning.history import History
from nbcore.learning.importer import FolderLabels, Importer
from nbcore.learning.learner import Learner
from nbcore.learning.marking import Marker
from nbcore.learning.memory import FEW_UNSAVED, Memory
from nbcore.learning.solver import FEW_LABELS
from nbcore.learning.standings import LABELS
from nbcore.mail import Message, parse
from nbcore.models.verdicts import thresholds_at
from nbcore.results import (
    Action,
    Explanation,
    ImportLabel,
    ImportSummary,
    Label,
    ModelName,
    Order,
    Origin,
    Prediction,
    Progress,
    Row,
    Score,
    Skipped,
    Stats,
    Thresholds,
    Verdict,
    View,
    WordRow,
    no_progress,
)
from nbcore.scoring.judge import Judge
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.rules import Rules
from nbcore.scoring.scoreboard import Ids, Scoreboard
from nbcore.scoring.scorer import Scorer
from nbcore.scoring.senders import Senders
from nbcore.scoring.teacher import Teacher
from nbcore.scoring.views import Views
from nbcore.sources import RawMessage, find_folders
from nbcore.store import (
    backups,
    journal,
    label_backups,
    messages,
    predictions,
    schema,
    settings,
)
from nbcore.store.database import Database


class Library:
    """A file of messages and labels, and the models that the labels have trained.

    One thread uses it at a time, and any number of processes may have the file open. With no path
    it lives in memory. Opened `read_only`, it creates nothing and waits for no one.
    """

    def __init__(self, path: str | Path | None, read_only: bool = False) -> None:
        self.db = Database(None if path is None else Path(path), read_only)
        self.path = self.db.path
        memory = self._memory = Memory(self.db)
        senders = Senders(memory)
        readiness = Readiness(memory, senders)
        memory.before_commit = readiness.update
        self.rules = Rules(memory)
        self.accounts = Accounts(self)
        self.watches = Watches(self)
        self._judge = Judge(memory, senders, self.rules, readiness)
        self._board = Scoreboard(memory, senders)
        self._scorer = Scorer(memory, self._board, self._judge)
        self._views = Views(memory, self._board, self._judge, readiness)
        self._teacher = Teacher(memory, self._board, senders, readiness)
        self._learner = Learner(memory)
        self._history = History(memory, self._learner)
        self._marker = Marker(memory, self._learner, self._history)
        self._importer = Importer(memory, self._learner, self._history, self._board.score_arrivals)
        self._changes_seen = 0
        try:
            schema.prepare(self.db, read_only)
            memory.refresh()
            self._catch_up(read_only)
        except BaseException:
            self.db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.close()
        backups.blame_damage(self.path, error)

    def close(self) -> None:
        try:
            if self.db.is_open:
                self._save_caches()
        finally:
            self.db.close()

    # Adding and removing mail

    def import_mail(
        self,
        paths: Iterable[str | Path],
        label: ImportLabel = "auto",
        *,
        folder_labels: FolderLabels = MappingProxyType({}),
        progress: Progress = no_progress,
    ) -> ImportSummary:
        """Add files and folders, and learn what is labelled. Progress is in bytes."""
        _require_one_of(label, ImportLabel)
        return self._importer.import_paths(_listed(paths), label, folder_labels, progress)

    def receive(self, found: Iterable[RawMessage], labelled: bool = False) -> list[int | None]:
        """Store mail that arrived by itself, and return the ids: None if refused or once removed.

        Flags always give labels, and a Junk folder does if `labelled`. This cannot be undone.
        """
        return self._importer.receive(found, labelled)

    def add_copy(self, raw: bytes, source: str) -> int:
        """Store a message even if it is a repeat, as a measured stream needs."""
        return self._importer.add_copy(raw, source)

    def is_known(self, source: str) -> bool:
        return messages.is_known(self.db, source)

    def remove(self, ids: Iterable[int], progress: Progress = no_progress) -> None:
        """Unlearn messages and purge their text. This cannot be undone."""
        with self._memory.changing():
            self._history.remove(self._existing(ids), progress)
        self.db.empty_log()

    def export(
        self,
        ids: Iterable[int],
        destination: str | Path,
        kind: ExportFormat = "mbox",
        overwrite: bool = False,
        progress: Progress = no_progress,
    ) -> int:
        """Write messages as an mbox, a Maildir or .eml files, and count them."""
        _require_one_of(kind, ExportFormat)
        return exporting.export(self, list(ids), Path(destination), kind, overwrite, progress)

    # Labelling. Each call is one transaction, so its `progress` must not use the library.

    def mark(
        self, ids: Iterable[int], label: Label | None, progress: Progress = no_progress
    ) -> Action | None:
        """Give the user's label. Returns None if every message had it already."""
        _require_one_of(label or "spam", Label)
        with self._memory.changing():
            ids = self._existing(ids)
            if label and len(ids) <= FEW_LABELS:
                self._scorer.record_predictions(ids)
            self._board.note_clicks(ids)
            return self._marker.click(ids, label, progress)

    def observe(self, ids: Iterable[int], label: Label | None, origin: Origin) -> None:
        """Follow a label that the user gave in another program. This cannot be undone."""
        with self._memory.changing():
            self._marker.observe(ids, label, origin)

    def adopt(self, claims: Mapping[int, tuple[int, int]], progress: Progress = no_progress) -> int:
        """Take each (sign, origin) that outranks the message's own, and count the changes."""
        with self._memory.changing():
            return self._marker.adopt(claims, progress)

    def note_own_verdict(self, ids: Iterable[int]) -> None:
        """Hamlight moved these as spam, so finding them in a Junk folder gives no label."""
        with self._memory.changing():
            messages.add_trait(self.db, ids, messages.MessageFlag.OWN_VERDICT)

    def reset(self, progress: Progress = no_progress) -> Action | None:
        """Forget every label. This can be undone."""
        with self._memory.changing():
            return self._marker.reset(progress)

    def undo(self, progress: Progress = no_progress) -> Action | None:
        with self._memory.changing():
            return self._history.travel(False, progress)

    def redo(self, progress: Progress = no_progress) -> Action | None:
        with self._memory.changing():
            return self._history.travel(True, progress)

    def next_undo(self) -> Action | None:
        step = journal.next_step(self.db, redo=False)
        return step.action if step else None

    def next_redo(self) -> Action | None:
        step = journal.next_step(self.db, redo=True)
        return step.action if step else None

    # Listing

    def messages(
        self,
        only: View | None = None,
        search: str | None = None,
        order: Order = "date",
        limit: int | None = None,
    ) -> list[Row]:
        """Messages scored by the current model: newest, likeliest spam or most helpful first."""
        return list(self.iter_messages(only, search, order, limit))

    def iter_messages(
        self,
        only: View | None = None,
        search: str | None = None,
        order: Order = "date",
        limit: int | None = None,
    ) -> Iterator[Row]:
        ids = self.current_ids(only, search, "date" if order == "teach" else order)
        if order == "teach":
            return self._scorer.rows(self._teacher.questions(ids, limit or len(ids), ())[:limit])
        return self._scorer.rows(ids[:limit].tolist())

    def current_ids(
        self,
        only: View | None = None,
        search: str | None = None,
        order: Order = "date",
        progress: Progress = no_progress,
    ) -> Ids:
        """A view's ids by the current model, which may take reading all of its mail."""
        if order == "score" or only in get_args(Verdict):
            self._board.renew(
                self.ids(None if order == "score" else "unlabelled", search), progress
            )
        return self.ids(only, search, order, descending=order in ("date", "score"))

    def ids(
        self,
        only: View | None = None,
        search: str | None = None,
        order: Order = "date",
        descending: bool = True,
    ) -> Ids:
        """A view's ids at once, by the last scores. `rescore` keeps those current."""
        _require_one_of(only or "spam", View)
        _require_one_of(order, Order)
        self._memory.refresh()
        return self._views.ids(only, search, order, descending)

    def rows(self, ids: Iterable[int]) -> list[Row]:
        """These messages, scored by the current model. Unknown ids are left out."""
        self._memory.refresh()
        held = filter(self._memory.standings.holds, dict.fromkeys(map(int, ids)))
        return list(self._scorer.rows(list(held)))

    def teach(self, limit: int = 1, skip: Collection[int] = ()) -> list[Row]:
        """The messages whose labels would help most."""
        return self.rows(self._teacher.questions(self.ids(), limit, skip))

    def doubtful_labels(self, limit: int = 100) -> list[Row]:
        """The messages whose labels the rest of the evidence contradicts."""
        self._memory.refresh()
        return self.rows(self._teacher.doubtful(limit))

    def stats(self) -> Stats:
        self._memory.refresh()
        return self._views.stats()

    def rescore(self, progress: Progress = no_progress) -> None:
        """Bring the views up to date after a run of clicks."""
        self._memory.refresh()
        self._board.rescore(self.thresholds(), progress)
        self._save_caches()
        self._learner.solver.prepare(lambda: progress(0, 0))

    def changed_elsewhere(self) -> bool:
        """Whether another process has changed the library since this was last asked."""
        self._memory.refresh()
        seen, self._changes_seen = self._changes_seen, self._memory.outside_changes
        return seen != self._changes_seen

    # One message

    def raw(self, id: int) -> bytes:
        return self._memory.mail.raw(*self._existing([id]))

    def read(self, id: int) -> Message:
        return self._memory.mail.message(*self._existing([id]))

    def places(self, id: int) -> list[str]:
        (id,) = self._existing([id])
        return messages.places(self.db, [id])[id]

    def labels(self, ids: Iterable[int]) -> list[Label | None]:
        self._memory.refresh()
        standings = self._memory.standings
        return [LABELS[standings[id].sign] if standings.holds(id) else None for id in ids]

    def log_odds(self, id: int) -> dict[ModelName, float]:
        return self._scorer.by_every_model(*self._existing([id]))

    def explain(self, message: int | bytes, model: ModelName = "combined") -> Explanation:
        """The evidence for a stored message, or for one given as bytes."""
        _require_one_of(model, ModelName)
        if isinstance(message, bytes):
            self._memory.refresh()
            parsed = parse(message)
            return self._scorer.explain("", AnalysedMessage(parsed, vectors_of([parsed])[0]), model)
        source = self.places(message)[0]
        return self._scorer.explain(source, self._memory.mail.specimen(message), model)

    # Mail that is not stored

    def classify(self, raw: bytes, model: ModelName = "combined") -> Score:
        (result,) = self.classify_found([RawMessage(raw, "")], model)
        if isinstance(result, Skipped):
            raise LimitError(result.reason)
        return result

    def classify_paths(
        self, paths: Iterable[str | Path], model: ModelName = "combined"
    ) -> Iterator[Score | Skipped]:
        folders, skipped = find_folders(_listed(paths))
        return self.classify_found(chain(skipped, *(folder.read() for folder in folders)), model)

    def classify_found(
        self, mail: Iterable[RawMessage | Skipped], model: ModelName = "combined"
    ) -> Iterator[Score | Skipped]:
        _require_one_of(model, ModelName)
        self._memory.refresh()
        return self._scorer.classify(mail, model)

    # Settings and statistics

    @property
    def caution(self) -> float:
        """From 0, bold, to 1, cautious."""
        return self._judge.caution

    @caution.setter
    def caution(self, caution: float) -> None:
        if not 0 <= caution <= 1:
            raise HamlightError("Caution runs from 0 to 1.")
        with self._memory.changing():
            settings.put(self.db, "caution", caution)

    def thresholds(self, caution: float | None = None) -> Thresholds:
        return thresholds_at(self.caution if caution is None else caution)

    def preview_caution(self, caution: float) -> dict[Verdict, int]:
        self._memory.refresh()
        return self._views.preview(caution)

    def predictions(self) -> list[Prediction]:
        return predictions.with_labels(self.db)

    def words(self, prefix: str = "", limit: int = 500) -> list[WordRow]:
        """The commonest words of labelled mail that begin so."""
        return self._scorer.word_table(prefix, limit)

    # Upkeep

    def check(self, repair: bool = False, progress: Progress = no_progress) -> list[str]:
        """What is wrong with the library. With `repair`, what is still wrong after mending it."""
        with self._memory.changing():
            self._memory.forget()  # it is the file that is being checked
            found = checking.problems(self._memory, progress)
            if found and repair and not self.db.structural_problems():
                checking.rebuild(self._memory, self._learner, progress)
                found = checking.problems(self._memory, progress)
        return found

    def backup(
        self, destination: str | Path, overwrite: bool = False, progress: Progress = no_progress
    ) -> None:
        """Copy the library as it is at one moment. `progress` must not use the library."""
        backups.back_up(self.db, Path(destination), overwrite, progress)

    def _catch_up(self, read_only: bool) -> None:
        """Finish what a killed import left, and relearn if the features have changed."""
        if settings.get(self.db, "features") != FEATURES_VERSION:
            if read_only:
                raise LibraryError(
                    f"{self.path} must be opened once by this Hamlight, to update it."
                )
            with self._memory.changing():
                checking.rebuild(self._memory, self._learner, no_progress)
        elif not read_only and self._memory.has_backlog():
            with suppress(LibraryError):
                self._importer.tidy()

    def _save_caches(self) -> None:
        """Spare the next process some work. Nothing is lost if the file cannot be written."""
        self._board.save()
        label_backups.keep_current(self.db)
        if self._memory.has_learned:
            with suppress(LibraryError):
                self._memory.save_checkpoint(if_more_than=FEW_UNSAVED)

    def _existing(self, ids: Iterable[int]) -> list[int]:
        self._memory.refresh()
        unique = list(dict.fromkeys(map(int, ids)))
        for id in unique:
            if not self._memory.standings.holds(id):
                raise HamlightError(f"There is no message {id}.")
        return unique


def _listed(paths: Iterable[str | Path] | Path) -> Iterable[str | Path]:
    """One path given bare would otherwise be read letter by letter."""
    return [paths] if isinstance(paths, str | Path) else paths


def _require_one_of(value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise ValueError(f"{value!r} is not one of {', '.join(get_args(choices))}.")
