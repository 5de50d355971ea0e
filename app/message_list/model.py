"""The list's model: every id, and a cache of the few rows that are in sight."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt, Signal

import nbcore
from nbcore.results import Label, Row, Verdict
from ..core.session import LibrarySession
from ..theme.painting import Index
from ..widgets.basic import plain_tip
from ..wording import has_chance, percent, short_date, subject_line, tr, verdict_name, warning_lines

ROOT = QModelIndex()
CACHED_ROWS = 2000


class ListRow(NamedTuple):
    """A row as it is painted. It leaves the message's text behind, to keep the cache small."""

    id: int
    sender: str
    subject: str
    date: str
    arrived: str
    label: Label | None
    verdict: Verdict
    p_spam: float
    ruled: bool
    has_chance: bool
    warnings: str
    is_new: bool = False

    @classmethod
    def of(cls, row: Row) -> ListRow:
        name = row.sender[:300].rpartition(" <")[0].strip('" ') or row.sender[:300]
        return cls(
            row.id,
            " ".join(name.split()) or tr("(no sender)"),
            subject_line(row.subject),
            short_date(row.date),
            short_date(row.arrived or row.date),
            row.label,
            row.verdict,
            row.p_spam,
            row.rule is not None,
            has_chance(row),
            warning_lines(row.warnings),
        )

    def standing(self) -> str:
        """What the icon, the bar and the tag show, in words."""
        text = tr("Verdict: {verdict}.").format(verdict=verdict_name(self.verdict))
        if self.has_chance:
            text += " " + tr("Chance of spam: {chance}.").format(chance=percent(self.p_spam))
        if self.label:
            text += " " + tr("Your label: {label}.").format(label=verdict_name(self.label))
        text = f"{text}\n{self.warnings}".rstrip()
        return f"{tr('New.')} {text}" if self.is_new else text


class MessageModel(QAbstractListModel):
    rescored = Signal(object)  # {id: its ListRow before, or None}

    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self._session = session
        self.ids: Sequence[int] = ()
        self.new: frozenset[int] = frozenset()
        self.shows_arrival = False
        self._lines: dict[int, ListRow] = {}
        self._fresh: set[int] = set()
        self._without_labels = False

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        line = self.line(index.row())
        if line is None:
            return None
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{line.sender}, {line.subject}, {line.date}. {line.standing()}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(f"{line.subject}\n{line.standing()}")
        return line.subject if role == Qt.ItemDataRole.DisplayRole else None

    def line(self, row: int) -> ListRow | None:
        return self.as_shown(self._lines.get(self.ids[row]) if 0 <= row < len(self.ids) else None)

    def as_shown(self, line: ListRow | None) -> ListRow | None:
        if line and (self.shows_arrival or line.id in self.new):
            date = line.arrived if self.shows_arrival else line.date
            return line._replace(date=date, is_new=line.id in self.new)
        return line

    def list_ids(self, ids: Sequence[int]) -> None:
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()

    def forget(self) -> None:
        self._lines.clear()
        self._fresh.clear()

    def score_without_labels(self, is_wanted: bool) -> None:
        if is_wanted != self._without_labels:
            self._without_labels = is_wanted
            self.forget()

    def mark_stale(self) -> None:
        """Rows keep showing what they had until they are fetched again."""
        self._fresh.clear()

    def fetch(self, first: int, last: int, key: str) -> None:
        """Make sure that these rows are, or soon will be, current."""
        wanted = [id_ for id_ in self.ids[max(first, 0) : last + 1] if id_ not in self._fresh]

        without_labels = self._without_labels

        def read(library: nbcore.Library) -> list[ListRow]:
            rows = library.rows_without_labels if without_labels else library.rows
            return [ListRow.of(row) for row in rows(wanted)]

        def store(lines: list[ListRow]) -> None:
            if without_labels == self._without_labels:
                self._store(lines)

        if wanted:
            self._session.read(read, store, owner=self, key=key)

    def _store(self, lines: list[ListRow]) -> None:
        before = {line.id: self._lines.pop(line.id, None) for line in lines}
        self._lines.update((line.id, line) for line in lines)
        self._fresh.update(line.id for line in lines)
        for oldest in list(self._lines)[:-CACHED_ROWS]:
            del self._lines[oldest]
            self._fresh.discard(oldest)
        self.rescored.emit(before)
