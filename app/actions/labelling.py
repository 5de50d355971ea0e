"""Commands that change what the filter knows. Each says in the activity strip what it did."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

import nbcore
from nbcore.errors import HamlightError
from nbcore.results import Action, Label, MarkPreview, Progress
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..rules.changing import RuleOutcome, left_in_junk, offer_return, set_rules
from ..widgets.dialogs import ask
from ..wording import messages, tr
from . import reports

T = TypeVar("T")


class Labelling:
    def __init__(
        self,
        session: LibrarySession,
        selection: Selection,
        window: QWidget,
        sync_now: Callable[[], object],
    ) -> None:
        self._sync_now = sync_now
        self._session = session
        self._selection = selection
        self._window = window

    def mark(self, label: Label | None) -> None:
        self._mark(self._selection.ids, label, is_agreed=False)
        self._selection.marked.emit()

    def confirm(self) -> None:
        ids = self._selection.ids
        self._session.run(
            lambda library: library.confirm(ids),
            lambda action: self.report(action is not None, reports.confirmed(action)),
        )
        self._selection.marked.emit()

    def undo(self, meant: Action | None = None) -> None:
        # The library is asked afresh, since a click may still be on its way there.
        def job(library: nbcore.Library, progress: Progress) -> Action | None:
            action = _next_undo(library, meant)
            return action if action and action.kind == "import" else library.undo(progress)

        self._step(tr("Undoing…"), job, self._undone_unless_import)

    def redo(self) -> None:
        self._step(tr("Redoing…"), lambda library, progress: library.redo(progress), self._redone)

    def reset(self) -> None:
        def confirm(preview: MarkPreview) -> None:
            text = tr("Every label is taken off. Your mail stays, and you can undo this.")
            self._ask_then_run(
                tr("Forget all training?"),
                f"{reports.marking_cost(preview, None)} {text}".strip(),
                tr("Reset"),
                lambda library, progress: library.reset(progress),
                lambda action: self.report(action is not None, tr("All training is forgotten.")),
            )

        def preview(library: nbcore.Library) -> MarkPreview:
            return library.preview_mark([*library.ids(), *library.ids("deleted")], None)

        self._session.read(preview, confirm)

    def set_rule(self, pattern: str, label: Label | None) -> None:
        def done(outcome: RuleOutcome) -> None:
            self.report(outcome.has_changed, outcome.report)
            offer_return(self._session, self._window, outcome.left_in_junk, self._sync_now)

        self._session.run(lambda library: set_rules(library, [pattern], label), done)

    def report(self, undoable: bool, text: str) -> None:
        state = self._session.state
        undo = partial(self.undo, state.undo if state else None)
        self._session.notify(text, tr("Undo") if undoable else "", undo)

    def _mark(self, ids: list[int], label: Label | None, is_agreed: bool) -> None:
        def job(library: nbcore.Library, progress: Progress) -> tuple[bool, str] | MarkPreview:
            if len(ids) > 1 and not is_agreed:
                preview = library.preview_mark(ids, label)
                if preview.overturned or preview.moved:
                    return preview
            before = library.rows(ids) if len(ids) == 1 else []
            action = library.mark(ids, label, progress)
            if action and before:
                return True, reports.one_marked(before[0], library.rows(ids)[0])
            return action is not None, reports.many_marked(action, label)

        def done(outcome: tuple[bool, str] | MarkPreview) -> None:
            if isinstance(outcome, MarkPreview):
                question, verb = reports.marking_question(outcome.changed, label)
                go_on = partial(self._mark, ids, label, is_agreed=True)
                ask(self._window, question, reports.marking_cost(outcome, label), verb, go_on)
            else:
                self.report(*outcome)

        self._session.run_task(tr("Labelling…"), job, done)

    def _step(
        self,
        title: str,
        step: Callable[[nbcore.Library, Progress], Action | None],
        stepped: Callable[[Action | None], object],
    ) -> None:
        """Undoing or redoing may take away a rule that has moved mail."""

        def job(
            library: nbcore.Library, progress: Progress
        ) -> tuple[Action | None, dict[str, int]]:
            rules = library.rules.all()
            return step(library, progress), left_in_junk(library, rules)

        def done(outcome: tuple[Action | None, dict[str, int]]) -> None:
            stepped(outcome[0])
            offer_return(self._session, self._window, outcome[1], self._sync_now)

        self._session.run_task(title, job, done)

    def _undone_unless_import(self, action: Action | None) -> None:
        if action is None or action.kind != "import":
            self._undone(action)
        elif any(task.title for task in self._session.tasks):
            self._session.notify(tr("An import can be undone once the work in progress ends."))
        else:
            self._ask_then_run(
                tr("Undo the import of {messages}?").format(messages=messages(action.messages)),
                tr(
                    "They will leave Hamlight, except any that you have labelled since. "
                    "The files that they came from are not touched."
                ),
                tr("Undo Import"),
                lambda library, progress: _next_undo(library, action) and library.undo(progress),
                self._undone,
            )

    def _undone(self, action: Action | None) -> None:
        if action:
            self._session.notify(reports.undone(action), tr("Redo"), self.redo)

    def _redone(self, action: Action | None) -> None:
        if action:
            self.report(True, reports.redone(action))

    def _ask_then_run(
        self,
        question: str,
        consequence: str,
        verb: str,
        job: Callable[[nbcore.Library, Progress], T],
        done: Callable[[T], object],
    ) -> None:
        run = partial(self._session.run_task, tr("Working…"), job, done)
        ask(self._window, question, consequence, verb, run)


def _next_undo(library: nbcore.Library, meant: Action | None) -> Action | None:
    """A link or a question that names one action must not take back another."""
    action = library.next_undo()
    if meant and action != meant:
        raise HamlightError(tr("That is no longer the latest change. Use Edit > Undo."))
    return action
