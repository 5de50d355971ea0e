"""One group: what it holds, its newest mail, and what can be done about its sender."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

import nbcore
from nbcore.features.sites import is_free_mail, site
from nbcore.results import LIST_RULE, Label, Row, SenderGroup
from ..core.session import LibrarySession
from ..theme.painting import font
from ..widgets.basic import ElidedLabel, button, label
from ..widgets.table import ValueTable
from ..wording import counted, long_date, messages, number, subject_line, tr, verdict_name
from . import summary
from .actions import offer_unsubscribing

NEWEST_SHOWN = 50

SetRule = Callable[[str, Label | None], object]


class OpenGroup(NamedTuple):
    group: SenderGroup
    ids: list[int]
    newest: list[Row]
    can_unsubscribe: bool
    rules: dict[str, Label]

    @classmethod
    def read(cls, group: SenderGroup, library: nbcore.Library) -> OpenGroup:
        ids = library.ids(search=group.query).tolist()
        newest = library.rows(ids[:NEWEST_SHOWN])
        is_wanted = ids and not group.spam and group.kind != "campaign"
        can_unsubscribe = bool(is_wanted and library.unsubscribe_address(ids[0]))
        return cls(group, ids, newest, can_unsubscribe, library.rules.all())


class GroupView(QFrame):
    def __init__(self, session: LibrarySession, set_rule: SetRule) -> None:
        super().__init__()
        self.setProperty("role", "paper")
        self._session = session
        self._set_rule = set_rule
        self._open: OpenGroup | None = None
        self._offered: list[tuple[str, Label | None]] = []
        self._title, self._origin = ElidedLabel("heading"), ElidedLabel("muted")
        self._title.setFont(font(1.3, bold=True))
        self._standing, self._hint = label(wrap=True), label(role="muted", wrap=True)
        self._unsubscribe = button(tr("Unsubscribe…"), self._offer_unsubscribing)
        self._rules = [button("", partial(self._make_rule, n), "link") for n in range(3)]
        columns = (tr("Subject"), tr("From"), tr("Date"), tr("Label or verdict"))
        self._table = ValueTable(tr("Its newest mail"), columns, [0], "")
        self._table.setSelectionMode(ValueTable.SelectionMode.NoSelection)
        self._table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._table.doubleClicked.connect(self.show_messages)
        heading = QHBoxLayout()
        heading.addWidget(self._title, 1)
        heading.addWidget(self._unsubscribe)
        heading.addWidget(button(tr("Read Messages"), self.show_messages))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 16, 24, 16)
        layout.setSpacing(4)
        layout.addLayout(heading)
        layout.addWidget(self._origin)
        layout.addSpacing(8)
        layout.addWidget(self._standing)
        layout.addWidget(self._hint)
        for each in self._rules:
            layout.addWidget(each, 0, Qt.AlignmentFlag.AlignLeft)
        layout.addSpacing(8)
        layout.addWidget(self._table, 1)

    def show_group(self, opened: OpenGroup) -> None:
        self._open, group = opened, opened.group
        self._title.setText(summary.title(group))
        self._origin.setText(summary.origin(group))
        self._standing.setText(f"{messages(group.messages)}: {summary.standing(group)}.")
        one, many = (
            tr("Press S to label it spam, or H for ham."),
            tr("Press S to label all {n} spam, or H for ham."),
        )
        newest = tr("These are the newest {n}.").format(n=number(NEWEST_SHOWN))
        hint = counted(group.messages, one, many)
        self._hint.setText(f"{hint} {newest}" if group.messages > NEWEST_SHOWN else hint)
        self._unsubscribe.setVisible(opened.can_unsubscribe)
        self._table.setColumnHidden(1, len({row.sender.lower() for row in opened.newest}) < 2)
        self._table.fill((row.id, _cells(row)) for row in opened.newest)
        self._offer_rules(group, opened.rules)

    def show_messages(self) -> None:
        if self._open:
            self._session.search_requested.emit(self._open.group.query)

    def _offer_rules(self, group: SenderGroup, rules: dict[str, Label]) -> None:
        """Once all of its mail has one label."""
        agreed: dict[int, Label] = {group.labelled_spam: "spam", group.labelled_ham: "ham"}
        wanted = agreed.get(group.messages)
        self._offered = []
        for each in self._rules:
            each.hide()
        for pattern, name in _patterns(group):
            if wanted and rules.get(pattern) != wanted:
                texts = {
                    "spam": tr("Always spam from {sender}"),
                    "ham": tr("Always ham from {sender}"),
                }
                text, given = texts[wanted], wanted
            elif pattern in rules:
                text, given = tr("Remove the rule for {sender}"), None
            else:
                continue
            offer = self._rules[len(self._offered)]
            offer.setText(text.format(sender=name).replace("&", "&&"))
            offer.show()
            self._offered.append((pattern, given))

    def _make_rule(self, place: int) -> None:
        self._set_rule(*self._offered[place])

    def _offer_unsubscribing(self) -> None:
        if self._open:
            offer_unsubscribing(self._session, self, self._open.ids[0])


def _patterns(group: SenderGroup) -> list[tuple[str, str]]:
    """Each rule that would fit the whole group, and what to call it."""
    found = [(LIST_RULE + group.list_id, tr("this list"))] if group.list_id else []
    if group.addresses == 1 and "@" in group.address and len(group.address) <= 80:
        found.append((group.address, group.address))
        domain = group.address.rpartition("@")[2]
        if not is_free_mail(site(domain)):
            found.append((domain, tr("anyone at {domain}").format(domain=domain)))
    return found


def _cells(row: Row) -> list[str]:
    moment = QDateTime.fromString(row.date or "", Qt.DateFormat.ISODate)
    date = long_date(moment.toSecsSinceEpoch()).partition(",")[0] if row.date else ""
    guesses = {"spam": tr("Guessed spam"), "ham": tr("Guessed ham"), "unsure": tr("Unsure")}
    standing = verdict_name(row.label) if row.label else guesses[row.verdict]
    return [subject_line(row.subject), summary.short_name(row.sender)[:28], date, standing]
