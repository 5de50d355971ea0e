"""The line that says where the open message is, and when and why Hamlight moved it."""

from __future__ import annotations

import nbcore
from nbcore.account_values import INTO_JUNK, LoggedMove
from nbcore.results import Location, Row
from ..wording import long_date, tr

MOST_FOLDERS = 4
NAME_CHARACTERS = 60


def whereabouts(library: nbcore.Library, row: Row) -> str:
    accounts = {account.id: account.server.name for account in library.accounts.all()}
    locations = library.locations(row.id)
    moves = [
        move
        for account in accounts.keys() & {each.account for each in locations}
        for move in library.accounts.log(account, 1, row.id)
    ]
    parts = [_where(row, locations, accounts), *map(_move, moves)]
    if row.is_stub:
        parts.append(tr("Only part of it was downloaded."))
    return " ".join(parts)


def _where(row: Row, locations: list[Location], accounts: dict[int, str]) -> str:
    def name(location: Location) -> str:
        is_inbox = location.account and location.role == "inbox"
        folder = tr("Inbox") if is_inbox else location.folder or location.source
        folder = "…" * (len(folder) > NAME_CHARACTERS) + " ".join(folder[-NAME_CHARACTERS:].split())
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
            "own": tr("because you wrote it"),
        }[move.reason]
    if move.reason not in INTO_JUNK:
        text = tr("Hamlight put it back on {time}, {why}.")
    elif any(each.role == "junk" for each in move.message.folders) or not move.message.folders:
        text = tr("Hamlight moved it to Junk on {time}, {why}.")
    else:
        text = tr("Hamlight moved it to Junk on {time}, {why}, and another program took it out.")
    return text.format(time=long_date(move.time), why=why)
