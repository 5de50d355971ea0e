"""The line that says where the open message is, and when and why Hamlight moved it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel

import nbcore
from nbcore.account_values import INTO_JUNK, LoggedMove
from nbcore.results import Location, Row
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..theme.painting import font
from ..wording import long_date, tr

MOST_FOLDERS = 4
NAME_CHARACTERS = 60


class Whereabouts(QLabel):
    def __init__(self, session: LibrarySession, selection: Selection) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", "header")
        self.setFont(font(0.9))
        self.setContentsMargins(20, 5, 20, 5)
        self._session = session
        self._selection = selection
        selection.changed.connect(self._load)  # also each time that the reader shows a message

    def _load(self) -> None:
        if self.isVisibleTo(self.window()) and len(self._selection.ids) == 1:
            job = partial(_describe, self._selection.ids[0])
            self._session.read(job, self.setText, owner=self, key="whereabouts")

    def showEvent(self, event: QShowEvent) -> None:
        self._load()


def _describe(message: int, library: nbcore.Library) -> str:
    rows = library.rows([message])
    if not rows:
        return ""
    accounts = {account.id: account.server.name for account in library.accounts.all()}
    locations = library.locations(message)
    moves = [
        move
        for account in accounts.keys() & {each.account for each in locations}
        for move in library.accounts.log(account, 1, message)
    ]
    parts = [_where(rows[0], locations, accounts), *map(_move, moves)]
    if rows[0].is_stub:
        parts.append(tr("Only part of it was downloaded."))
    return " ".join(parts)


def _where(row: Row, locations: list[Location], accounts: dict[int, str]) -> str:
    def name(location: Location) -> str:
        is_inbox = location.account and location.role == "inbox"
        folder = tr("Inbox") if is_inbox else location.folder or location.source
        folder = " ".join(folder[-NAME_CHARACTERS:].split())
        if account := accounts.get(location.account or 0):
            return tr("{folder} at {account}").format(folder=folder, account=account)
        return folder

    names = list(dict.fromkeys(map(name, row.folders or locations[-1:])))
    listed = ", ".join(names[:MOST_FOLDERS] + ["…"] * (len(names) > MOST_FOLDERS))
    return (tr("In {where}.") if row.folders else tr("No longer in {where}.")).format(where=listed)


def _move(move: LoggedMove) -> str:
    if move.rule:
        why = tr("because of your rule for {sender}").format(sender=move.rule)
    else:
        why = {
            "label": tr("because you labelled it spam"),
            "verdict": tr("because it was judged spam"),
            "ham": tr("because you labelled it ham"),
            "undo": tr("because you asked"),
            "unlabelled": tr("because its spam label was taken off"),
        }[move.reason]
    if move.reason not in INTO_JUNK:
        text = tr("Hamlight put it back on {time}, {why}.")
    elif any(each.role == "junk" for each in move.message.folders) or not move.message.folders:
        text = tr("Hamlight moved it to Junk on {time}, {why}.")
    else:
        text = tr("Hamlight moved it to Junk on {time}, {why}, and another program took it out.")
    return text.format(time=long_date(move.time), why=why)
