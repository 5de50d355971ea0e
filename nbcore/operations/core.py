"""The parts of an open library, and the one way to change it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from nbcore.errors import HamlightError
from nbcore.results import Change, Progress
from nbcore.scoring.questions import QuestionPicker
from nbcore.scoring.readiness import Readiness
from nbcore.scoring.rules import RuleMatcher
from nbcore.scoring.score_cache import ScoreCache
from nbcore.scoring.scorer import Scorer
from nbcore.scoring.sender_policy import SenderPolicy
from nbcore.scoring.senders import Senders
from nbcore.scoring.verdicts import VerdictPolicy
from nbcore.scoring.views import Views
from nbcore.state.library_state import LibraryState
from nbcore.store import journal
from nbcore.store.database import Database
from nbcore.training.trainer import Trainer


class Core:
    def __init__(self, db: Database) -> None:
        self.db = db
        state = self.state = LibraryState(db)
        senders = self.senders = Senders(state)
        self.trainer = Trainer(state)
        self.rules = RuleMatcher(state)
        self.policy = VerdictPolicy(state, senders, SenderPolicy(state, self.rules))
        self.scores = ScoreCache(state, senders)
        self.readiness = Readiness(state, self.scores, senders)
        self.scorer = Scorer(state, self.scores, self.policy)
        self.views = Views(state, self.scores, self.policy, self.readiness)
        self.questions = QuestionPicker(state, self.scores, senders, self.readiness)
        self.changed = Change.NOTHING  # by this process, since the labels were last backed up
        self._is_reporting = False

    @contextmanager
    def change(self, kinds: Change = Change.NOTHING, durable: bool = True) -> Iterator[None]:
        """One transaction. Changes of label are noticed; `kinds` names whatever else changes."""
        if self._is_reporting:
            raise RuntimeError("A library cannot be changed from a progress callback.")
        state = self.state
        with state.transaction(durable):
            earlier, state.unreported = state.unreported, Change.NOTHING
            try:
                yield
                self.save_labels()
                state.invalidate(kinds)
                self.changed |= state.unreported
            finally:
                state.unreported |= earlier

    def save_labels(self, action: int | None = None) -> None:
        """Write what has changed so far, as part of an action if one is given."""
        entries = self.state.save_labels()
        if action and len(entries):
            journal.append(self.db, action, entries)

    def guard(self, progress: Progress) -> Progress:
        """A callback may only report and cancel."""

        def report(done: int, total: int) -> None:
            was_reporting, self._is_reporting = self._is_reporting, True
            try:
                progress(done, total)
            finally:
                self._is_reporting = was_reporting

        return report

    def existing(self, ids: Iterable[int]) -> list[int]:
        unique, labels = list(dict.fromkeys(map(int, ids))), self.state.labels
        for id in unique:
            if not labels.holds(id):
                raise HamlightError(f"There is no message {id}.")
        return unique
