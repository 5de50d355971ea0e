"""Offers to answer at once for the mail that is like the question, and from the same group."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout

import nbcore
from nbcore.results import Contents
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..senders import summary
from ..widgets.basic import ElidedLabel
from ..wording import number, subject_line, tr

FEWEST = 3
SUBJECTS_SHOWN = 12


class Alike(NamedTuple):
    ids: list[int]
    contents: Contents
    subjects: list[str]


class GroupOffer(QFrame):
    def __init__(self, session: LibrarySession, selection: Selection) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._session = session
        self._selection = selection
        self.question: int | None = None
        self._ids: list[int] = []
        self._all, self._holds = QCheckBox(), ElidedLabel("muted")
        self._all.clicked.connect(self._select)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(20, 8, 16, 8)
        layout.setSpacing(16)
        layout.addWidget(self._all)
        layout.addWidget(self._holds, 1)
        self.hide()

    def ask_about(self, id_: int | None, alone: bool) -> None:
        """The last offer holds its room meanwhile, so that the message is laid out only once."""
        self.question = id_
        self._all.setChecked(False)
        self._all.setEnabled(False)
        if id_ is None or alone:
            self.hide()
        else:
            done = partial(self._show, id_)
            self._session.read(partial(_agreeing, id_), done, owner=self, key="teach group")

    def _show(self, id_: int, alike: Alike | None) -> None:
        if id_ != self.question:
            return
        self.setVisible(alike is not None)
        if alike:
            self._ids = alike.ids
            self._all.setText(tr("&Answer for all {n} like this").format(n=number(len(alike.ids))))
            held = (
                f"{summary.origin(alike.contents.largest[0])}: {summary.standing(alike.contents)}."
            )
            self._holds.setText("\n".join([held, *(f"“{each}”" for each in alike.subjects)]))
            self._all.setEnabled(True)

    def _select(self, is_all: bool) -> None:
        if self.question is not None:
            self._selection.select(self._ids if is_all else [self.question])


def _agreeing(id_: int, library: nbcore.Library) -> Alike | None:
    """None where labels or verdicts differ, or where only some of the mail has a warning."""
    alike = f"campaign:{id_} like:{id_}"
    ids = library.ids(search=f"{alike} is:unlabelled").tolist()
    if len(ids) < FEWEST:
        return None
    whole = library.contents(library.ids(search=alike).tolist())
    warned = len(library.ids(search=f"{alike} has:warning"))
    if (whole.spam and whole.ham) or 0 < warned < whole.messages:
        return None
    subjects = dict.fromkeys(
        subject_line(row.subject) for row in library.rows(ids[:SUBJECTS_SHOWN])
    )
    return Alike(ids, library.contents(ids), list(subjects))
