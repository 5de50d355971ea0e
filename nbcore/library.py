"""The one door to a library of mail."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self, TypeVar, get_args

import numpy as np

from nbcore import query, sources, steps
from nbcore.errors import DamagedLibraryError, HamlightError, LimitError
from nbcore.features.analysed import AnalysedMessage
from nbcore.features.provenance import Provenance
from nbcore.features.vectors import vectors_of
from nbcore.mail import Message, parse
from nbcore.mail.layout import read_shape
from nbcore.mail.shape import Piece
from nbcore.models.verdicts import thresholds_at
from nbcore.operations import (
    confirming,
    deleting,
    importing,
    labelling,
    removing,
    undo,
    upgrading,
    upkeep,
)
from nbcore.operations.accounts import Accounts
from nbcore.operations.core import Core
from nbcore.operations.importing import FolderLabels
from nbcore.operations.rules import Rules, set_caution
from nbcore.operations.saved_labels import LabelRestorer
from nbcore.operations.watches import Watches
from nbcore.results import (
    Action,
    Change,
    Contents,
    Explanation,
    ExportFormat,
    ImportLabel,
    ImportSummary,
    Label,
    Location,
    MarkPreview,
    ModelName,
    Order,
    Prediction,
    Progress,
    RestoredLabels,
    Row,
    Score,
    SenderGroup,
    SenderHistory,
    Skipped,
    SpotCheck,
    Stats,
    Thresholds,
    Verdict,
    View,
    WordRow,
    no_progress,
)
from nbcore.scoring import spot_check
from nbcore.scoring.history import sender_history
from nbcore.scoring.unsubscribing import safe_address
from nbcore.sources import RawMessage
from nbcore.state.labels import LABELS
from nbcore.steps import Steps
from nbcore.store import backups, journal, messages, parsed, predictions, schema
from nbcore.store.database import IN_MEMORY, Database, Ids
from nbcore.store.packing import unpack

T = TypeVar("T")

# A long list is read in pieces, each at one moment.
_ROWS_AT_A_TIME = 2000


class Library:
    """A file of messages and labels, and the models that the labels have trained.

    One thread uses it at a time, and any number of processes may have the file open. With no path
    it lives in memory. Opened `read_only`, it creates nothing and waits for no one. `progress` is
    called while a library of an older Hamlight is brought up to date.

    A `progress` callback may report and cancel. To do other things during long work, take the
    steps of its `_steps` twin one at a time: see `nbcore.steps`.
    """

    def __init__(
        self, path: str | Path | None, read_only: bool = False, progress: Progress = no_progress
    ) -> None:
        self._db = Database(None if path is None else Path(path), read_only)
        self.path = self._db.path
        try:
            with self.blaming_damage():
                schema.prepare(self._db, read_only)
                if self._db.is_read_only and schema.is_outdated(self._db):
                    with closing(self._db):
                        self._db = backups.in_memory(self._db)
                core = self._core = Core(self._db)
                upgrading.catch_up(core, progress)
                if read_only:
                    self._db.forbid_changes()
        except BaseException:
            self._db.close()
            raise
        self._snapshot = core.state.snapshot
        self.changes()
        self.rules = Rules(core)
        self.accounts = Accounts(core, self.rows)
        self.watches = Watches(core)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        try:
            self._note_damage(error)
        finally:
            self.close()

    def close(self) -> None:
        if self._db.is_open:
            with closing(self._db):
                steps.run(upkeep.save_all(self._core, is_closing=True))
            self._core.state.forget()  # the model is large, and a caller may keep this object

    def free_memory(self) -> None:
        """For a long wait. The model and the rest are read again when they are next needed."""
        self._core.state.forget()
        self._db.rows("PRAGMA shrink_memory")

    @contextmanager
    def blaming_damage(self) -> Iterator[None]:
        """Raise DamagedLibraryError in place of a puzzling error, if the file is damaged."""
        try:
            yield
        except Exception as error:
            self._note_damage(error)
            raise

    def changes(self) -> Change:
        """What this or another process has changed since this was last asked."""
        with self._snapshot():
            state = self._core.state
            changes, state.unreported = state.unreported, Change.NOTHING
        return changes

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
        work = importing.import_paths(
            self._core, _listed(paths), label, folder_labels, is_alone=True
        )
        return self._run(work, progress)

    def import_steps(
        self,
        paths: Iterable[str | Path],
        label: ImportLabel = "auto",
        *,
        folder_labels: FolderLabels = MappingProxyType({}),
    ) -> Steps[ImportSummary]:
        _require_one_of(label, ImportLabel)
        return importing.import_paths(self._core, _listed(paths), label, folder_labels)

    def receive(self, mail: Iterable[RawMessage], labelled: bool = False) -> list[int | None]:
        """Store mail that arrived by itself, and return the ids: None if refused or once removed.

        Flags always give labels, and a Junk folder does if `labelled`. This cannot be undone.
        """
        return steps.run(importing.receive(self._core, mail, labelled))

    def add_repeat(self, message: RawMessage) -> int:
        """Store a message even if the library holds it, as a measured stream needs."""
        return importing.add_repeat(self._core, message)

    def delete(self, ids: Iterable[int]) -> Action | None:
        """Clear messages from every view but "deleted", and keep what they taught."""
        return deleting.set_deleted(self._core, ids, True)

    def undelete(self, ids: Iterable[int]) -> Action | None:
        return deleting.set_deleted(self._core, ids, False)

    def remove(self, ids: Iterable[int], progress: Progress = no_progress) -> None:
        """Unlearn messages and purge their text. This cannot be undone."""
        removing.remove(self._core, ids, progress)

    def export(
        self,
        ids: Iterable[int],
        destination: str | Path,
        kind: ExportFormat = "mbox",
        overwrite: bool = False,
        progress: Progress = no_progress,
    ) -> int:
        """Write messages other than stubs as an mbox, a Maildir or .eml files, and count them."""
        from nbcore.export.exporting import export  # seldom needed, and slow to load

        _require_one_of(kind, ExportFormat)
        ids, report = list(dict.fromkeys(map(int, ids))), self._core.guard(progress)

        def stored() -> Iterator[tuple[Row, bytes]]:
            for done, row in enumerate(self._iter_rows(ids)):
                report(done, len(ids))
                for _, packed in messages.packed_bodies(self._db, [row.id]):  # unless just removed
                    yield row, unpack(packed)

        return export(stored(), self.path, Path(destination), kind, overwrite)

    # Labelling

    def mark(
        self, ids: Iterable[int], label: Label | None, progress: Progress = no_progress
    ) -> Action | None:
        """Give the user's label. Returns None if every message had it already."""
        _require_one_of(label or "spam", Label)
        return labelling.mark(self._core, ids, label, progress)

    def preview_mark(self, ids: Iterable[int], label: Label | None) -> MarkPreview:
        return labelling.preview_mark(self._core, ids, label)

    def confirm(self, ids: Iterable[int]) -> Action | None:
        """Say that these messages' labels are right, so that they are never called doubtful."""
        return confirming.confirm(self._core, ids)

    def reset(self, progress: Progress = no_progress) -> Action | None:
        """Forget every label. This can be undone."""
        return labelling.reset(self._core, progress)

    def undo(self, progress: Progress = no_progress) -> Action | None:
        return undo.undo_or_redo(self._core, False, progress)

    def redo(self, progress: Progress = no_progress) -> Action | None:
        return undo.undo_or_redo(self._core, True, progress)

    def next_undo(self) -> Action | None:
        stored = journal.next_action(self._db, redo=False)
        return stored.action if stored else None

    def next_redo(self) -> Action | None:
        stored = journal.next_action(self._db, redo=True)
        return stored.action if stored else None

    def restore_labels(
        self, backup: str | Path | None = None, progress: Progress = no_progress
    ) -> RestoredLabels:
        """Add what a backup of labels has and the library lacks. By default, the newest one."""
        restorer = LabelRestorer(self._core, self._core.guard(progress))
        return restorer.restore(Path(backup) if backup else None)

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
        if only and only in get_args(Verdict) and order != "teach" and limit is not None:
            among = self.current_ids(None, search, order)
            steps.run(self._core.policy.limit_table.renew())
            with self._snapshot():
                return self._iter_rows(self._core.views.first(only, among, limit).tolist())
        ids = self.current_ids(only, search, "date" if order == "teach" else order)
        if only == "doubtful":
            return iter(self.rows_without_labels(ids[:limit].tolist()))
        if order != "teach":
            return self._iter_rows(ids[:limit].tolist())
        with self._snapshot():
            questions = self._core.questions.questions(ids, limit or len(ids), ())
        return self._iter_rows(questions[:limit])

    def current_ids(
        self,
        only: View | None = None,
        search: str | None = None,
        order: Order = "date",
        progress: Progress = no_progress,
    ) -> Ids:
        """A view's ids by the current model, which may take scoring all of its mail."""
        return self._run(self.current_ids_steps(only, search, order), progress)

    def current_ids_steps(
        self, only: View | None = None, search: str | None = None, order: Order = "date"
    ) -> Steps[Ids]:
        by_verdict = any(
            term.operator == "is" for term, _ in query.terms(query.parse(search or ""))
        )
        if search or only in get_args(Verdict):
            yield from self._core.policy.limit_table.renew()
        if order == "score" or only in get_args(Verdict) or by_verdict:
            with self._snapshot():
                among = None if by_verdict else search
                ids = self.ids(None if order == "score" else "unlabelled", among)
                stale = self._core.scores.stale(ids)
            yield from upkeep.renew_scores(self._core, stale)
        descending = only == "doubtful" or order in ("date", "arrived", "score")
        return self.ids(only, search, order, descending)

    def ids(
        self,
        only: View | None = None,
        search: str | None = None,
        order: Order = "date",
        descending: bool = True,
        folder: int | None = None,
    ) -> Ids:
        """A view's ids at once, by the cached scores. `rescore` keeps those current."""
        _require_one_of(only or "spam", View)
        _require_one_of(order, Order)
        with self._snapshot():
            ids = self._core.views.ids(only, search, order, folder)
        return ids[::-1] if descending else ids

    def rows(self, ids: Iterable[int]) -> list[Row]:
        """These messages, scored by the current model. Unknown ids are left out."""
        with self._snapshot():
            return self._core.scorer.rows_at_rest(dict.fromkeys(map(int, ids)), self._read_text)

    def rows_without_labels(self, ids: Iterable[int]) -> list[Row]:
        """The same, each scored as if the model had not learned its own label."""
        with self._snapshot():
            return self._core.scorer.rows_without_labels(map(int, ids), self._read_text)

    def senders(
        self, search: str | None = None, limit: int | None = None, current: bool = True
    ) -> list[SenderGroup]:
        """The largest first. Unless `current`, they come at once, by the cached scores."""
        if current:
            self.current_ids("spam", search)
        with self._snapshot():
            return self._core.views.senders(search, limit)

    def contents(self, ids: Iterable[int]) -> Contents:
        """What these messages are, by the cached scores. Unknown ids are left out."""
        with self._snapshot():
            held = list(filter(self._core.state.labels.holds, ids))
            return self._core.views.contents(np.array(held, np.int64))

    def teach(self, limit: int = 1, skip: Collection[int] = ()) -> list[Row]:
        """The messages whose labels would help most."""
        with self._snapshot():
            return self.rows(self._core.questions.questions(self.ids(), limit, skip))

    def doubtful_labels(self, limit: int = 100) -> list[Row]:
        """The messages whose labels the rest of the evidence contradicts."""
        return self.messages("doubtful", limit=limit)

    def stats(self) -> Stats:
        with self._snapshot():
            return self._core.views.stats()

    def rescore(self, progress: Progress = no_progress) -> None:
        """Bring the views up to date after a run of clicks."""
        self._run(self.rescore_steps(), progress)

    def rescore_steps(self) -> Steps[None]:
        return upkeep.rescore(self._core)

    # One message

    def raw(self, id: int) -> bytes:
        with self._snapshot():
            ((_, packed),) = messages.packed_bodies(self._db, self._core.existing([id]))
        return unpack(packed)

    def read(self, id: int) -> Message:
        with self._snapshot():
            return parsed.message(self._db, *self._core.existing([id]))

    def shape(self, id: int, with_pictures: bool = False) -> list[Piece]:
        """How a message's text is laid out. It is worked out afresh, for the reader."""
        with self._snapshot():
            message = self.read(id)
            if not (message.markup or any(part.startswith("image/") for part in message.parts)):
                return []
            return read_shape(self.raw(id), message.text, with_pictures)

    def sender_history(self, id: int) -> SenderHistory:
        with self._snapshot():
            core = self._core
            return sender_history(
                core.state, core.senders, core.policy.contacts, *core.existing([id])
            )

    def locations(self, id: int) -> list[Location]:
        """Where a message is or was, in the order found."""
        with self._snapshot():
            return self._core.scorer.locations(self._core.existing([id]))[int(id)]

    def unsubscribe_address(self, id: int) -> str | None:
        """Only for verified bulk mail that is ham. Hamlight never contacts it."""
        with self._snapshot():
            return safe_address(self._db, *self.rows(self._core.existing([id])))

    def labels(self, ids: Iterable[int]) -> list[Label | None]:
        with self._snapshot():
            labels = self._core.state.labels
            return [LABELS[labels[id].sign] if labels.holds(id) else None for id in ids]

    def log_odds(self, id: int) -> dict[ModelName, float]:
        with self._snapshot():
            return self._core.scorer.by_every_model(*self._core.existing([id]))

    def explain(self, message: int | bytes, model: ModelName = "combined") -> Explanation:
        """The evidence for a stored message, or for one given as bytes."""
        _require_one_of(model, ModelName)
        with self._snapshot():
            if isinstance(message, bytes):
                read = parse(message)
                source, analysed = "", AnalysedMessage(read, vectors_of([Provenance(read)])[0])
            else:
                source = self.locations(message)[0].source
                analysed = self._core.state.analysed(int(message))
            return self._core.scorer.explain(source, analysed, model)

    # Mail that is not stored

    def classify(self, raw: bytes, model: ModelName = "combined") -> Score:
        (result,) = self.classify_all([RawMessage(raw, "")], model)
        if isinstance(result, Skipped):
            raise LimitError(result.reason)
        return result

    def classify_paths(
        self, paths: Iterable[str | Path], model: ModelName = "combined"
    ) -> Iterator[Score | Skipped]:
        folders, skipped = sources.find_folders(_listed(paths))
        return self.classify_all(chain(skipped, *(folder.read() for folder in folders)), model)

    def classify_all(
        self, mail: Iterable[RawMessage | Skipped], model: ModelName = "combined"
    ) -> Iterator[Score | Skipped]:
        _require_one_of(model, ModelName)
        return self._core.scorer.classify(mail, model)

    # Settings and statistics

    @property
    def caution(self) -> float:
        """From 0, bold, to 1, cautious."""
        return self._core.policy.caution

    @caution.setter
    def caution(self, caution: float) -> None:
        set_caution(self._core, caution)

    def thresholds(self, caution: float | None = None) -> Thresholds:
        return thresholds_at(self.caution if caution is None else caution)

    def preview_caution(self, caution: float) -> dict[Verdict, int]:
        with self._snapshot():
            return self._core.views.preview(caution)

    def predictions(self) -> list[Prediction]:
        return predictions.with_labels(self._db)

    def start_spot_check(self) -> SpotCheck | None:
        """Draw verdicts at random, in place of the last sample. Answer them with `mark`."""
        with self._core.change(Change.VERDICTS):
            spot_check.start(self._core.state, self._core.scorer, self.ids("unlabelled"))
        return self.spot_check()

    def extend_spot_check(self) -> None:
        with self._core.change(Change.VERDICTS):
            spot_check.extend(self._core.state)

    def spot_check(self) -> SpotCheck | None:
        """The last one as it stands, if it found any verdict to check."""
        with self._snapshot():
            return spot_check.result(self._core.state)

    def words(self, prefix: str = "", limit: int = 500) -> list[WordRow]:
        """The commonest words of labelled mail that begin so."""
        with self._snapshot():
            return self._core.scorer.word_table(prefix, limit)

    # Upkeep

    def check(self, repair: bool = False, progress: Progress = no_progress) -> list[str]:
        """What is wrong with the library. With `repair`, what is still wrong after mending it."""
        found = upgrading.find_problems(self._core, progress)
        if found and repair:
            upgrading.repair(self._core, progress)
            found = upgrading.find_problems(self._core, progress)
        return found

    def backup(
        self, destination: str | Path, overwrite: bool = False, progress: Progress = no_progress
    ) -> None:
        """Copy the library as it is at one moment."""
        backups.back_up(self._db, Path(destination), overwrite, self._core.guard(progress))

    def _note_damage(self, error: object) -> None:
        is_puzzling = isinstance(error, Exception) and not isinstance(error, HamlightError)
        if is_puzzling and self._db.is_file and not backups.is_sound(self.path, "integrity_check"):
            self._db.is_damaged = True
            raise DamagedLibraryError(f"The library {self.path} is damaged.")
        self._db.is_damaged |= isinstance(error, DamagedLibraryError)

    def _run(self, work: Steps[T], progress: Progress) -> T:
        return steps.run(work, self._core.guard(progress))

    def _iter_rows(self, ids: list[int]) -> Iterator[Row]:
        for start in range(0, len(ids), _ROWS_AT_A_TIME):
            yield from self.rows(ids[start : start + _ROWS_AT_A_TIME])

    def _read_text(self, id: int) -> str:
        """A row may outlive its message, and its library's closing."""
        if not self._db.is_open:
            if self.path == IN_MEMORY:
                raise HamlightError("The library was only in memory, and has been closed.")
            with Library(self.path, read_only=True) as reopened:
                return reopened._read_text(id)
        with self._snapshot():
            return self.read(id).text if self._core.state.labels.holds(id) else ""


def _listed(paths: Iterable[str | Path] | Path) -> list[str | Path]:
    """One path given bare would otherwise be read letter by letter."""
    return [paths] if isinstance(paths, str | Path) else list(paths)


def _require_one_of(value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise ValueError(f"{value!r} is not one of {', '.join(get_args(choices))}.")
