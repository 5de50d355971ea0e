"""Deleting clears mail from view and keeps what it taught. Erasing forgets it for good."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

import nbcore
from nbcore.results import Action, Label
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..widgets.dialogs import ask
from ..wording import messages, number, tr
from .labelling import Labelling


class Clearing:
    def __init__(
        self, session: LibrarySession, selection: Selection, labelling: Labelling, window: QWidget
    ) -> None:
        self._session = session
        self._selection = selection
        self._labelling = labelling
        self._window = window

    def delete(self) -> None:
        ids = self._selection.ids
        text = tr(
            "Deleted {messages} from Hamlight’s views. Its training and your mailbox are unchanged."
        )
        self._session.run(lambda library: library.delete(ids), partial(self._report, text))

    def undelete(self) -> None:
        ids, text = self._selection.ids, tr("Brought {messages} back into view.")
        self._session.run(lambda library: library.undelete(ids), partial(self._report, text))

    def erase(self) -> None:
        ids = self._selection.ids
        self._session.read(partial(_cost_of_erasing, ids), partial(self._confirm_erasing, ids))

    def _report(self, text: str, action: Action | None) -> None:
        if action:
            self._labelling.report(True, text.format(messages=messages(action.messages)))

    def _confirm_erasing(self, ids: list[int], cost: str) -> None:
        what, session = messages(len(ids)), self._session

        def erase() -> None:
            if self._selection.ids == ids:
                self._selection.select([])  # or the next key could reach mail that is gone
            session.run_task(
                tr("Erasing…"),
                lambda library, progress: library.remove(ids, progress),
                lambda _: session.notify(tr("Erased {messages}.").format(messages=what)),
            )

        question = tr("Erase and forget {messages}?").format(messages=what)
        ask(self._window, question, cost, tr("Erase"), erase)


def _cost_of_erasing(ids: list[int], library: nbcore.Library) -> str:
    from nbcore.recovery import whole_copies

    labels, stats = library.labels(ids), library.stats()
    losses: list[tuple[Label, int, str]] = [
        ("spam", stats.spam, tr("The filter will lose {n} of its {total} spam labels.")),
        ("ham", stats.ham, tr("The filter will lose {n} of its {total} ham labels.")),
    ]
    parts = [
        text.format(n=number(labels.count(label)), total=number(total))
        for label, total, text in losses
        if label in labels
    ]
    if parts:
        parts.append(tr("To keep that training, use Delete instead."))
    parts.append(
        tr(
            "Hamlight will erase its own copy. Nothing changes in your mail program or files. "
            "This cannot be undone."
        )
    )
    lines = [" ".join(parts)]
    if copies := whole_copies(library.path) if library.path else list[Path]():
        kept = tr("These earlier copies of the library keep their mail until you delete them:")
        lines += ["", kept, *map(str, copies)]
    return "\n".join(lines)
