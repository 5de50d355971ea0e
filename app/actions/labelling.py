"""Commands that change what the filter knows. Each says in the activity strip what it did."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

import nbcore
from nbcore.results import Action, Label, Progress
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..widgets.dialogs import ask
from ..wording import messages, tr
from . import reports

T = TypeVar("T")


class Labelling:
    def __init__(self, session: LibrarySession, selection: Selection, window: QWidget) -> None:
        self._session = session
        self._selection = selection
        self._window = window

    def mark(self, label: Label | None) -> None:
        ids = self._selection.ids

        def job(library: nbcore.Library, progress: Progress) -> tuple[bool, str]:
            before = library.rows(ids) if len(ids) == 1 else []
            action = library.mark(ids, label, progress)
            if action and before:
                return True, reports.one_marked(before[0], library.rows(ids)[0])
            return action is not None, reports.many_marked(action, label)

        self._session.run_task(tr("Labelling…"), job, lambda outcome: self._report(*outcome))
        self._selection.marked.emit()

    def undo(self) -> None:
        # The library is asked afresh, since a click may still be on its way there.
        def job(library: nbcore.Library, progress: Progress) -> Action | None:
            action = library.next_undo()
            return action if action and action.kind == "import" else library.undo(progress)

        self._session.run_task(tr("Undoing…"), job, self._undone_unless_import)

    def redo(self) -> None:
        self._session.run_task(
            tr("Redoing…"), lambda library, progress: library.redo(progress), self._redone
        )

    def remove(self) -> None:
        def earlier_copies(library: nbcore.Library) -> list[Path]:
            from nbcore.recovery import whole_copies

            return whole_copies(library.path) if library.path else []

        self._session.read(earlier_copies, partial(self._confirm_removal, self._selection.ids))

    def _confirm_removal(self, ids: list[int], copies: list[Path]) -> None:
        what = messages(len(ids))
        consequence = tr(
            "Hamlight will unlearn this mail and erase its own copy. Nothing changes in your "
            "mail program or files. This cannot be undone."
        )
        if copies:
            kept = tr("These earlier copies of the library keep their mail until you delete them:")
            consequence += "\n".join(["\n", kept, *map(str, copies)])
        self._ask_then_run(
            tr("Remove {messages} from Hamlight?").format(messages=what),
            consequence,
            tr("Remove"),
            lambda library, progress: library.remove(ids, progress),
            lambda _: self._session.notify(tr("Removed {messages}.").format(messages=what)),
        )

    def reset(self) -> None:
        self._ask_then_run(
            tr("Forget all training?"),
            tr(
                "Every label is taken off, and the filter starts again. "
                "Your mail stays, and you can undo this."
            ),
            tr("Reset"),
            lambda library, progress: library.reset(progress),
            lambda action: self._report(action is not None, tr("All training is forgotten.")),
        )

    def set_rule(self, pattern: str, label: Label | None) -> None:
        self._session.run(
            lambda library: library.rules.set(pattern, label),
            lambda _: self._session.notify(reports.rule_set(pattern, label)),
        )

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
                lambda library, progress: library.undo(progress),
                self._undone,
            )

    def _undone(self, action: Action | None) -> None:
        if action:
            self._session.notify(reports.undone(action), tr("Redo"), self.redo)

    def _redone(self, action: Action | None) -> None:
        if action:
            self._report(True, reports.redone(action))

    def _report(self, undoable: bool, text: str) -> None:
        self._session.notify(text, tr("Undo") if undoable else "", self.undo)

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
