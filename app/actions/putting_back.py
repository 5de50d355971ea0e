"""Takes back Hamlight's moves of the selected messages, without labelling them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

import nbcore
from ..core.session import LibrarySession
from ..widgets.dialogs import ask
from ..wording import messages, tr


def put_back(
    session: LibrarySession, window: QWidget, ids: list[int], sync_now: Callable[[], object]
) -> None:
    def asked(count: int) -> None:
        text = tr("{messages} will go back to the inbox.")
        session.notify(text.format(messages=messages(count)))
        sync_now()

    start = partial(session.run, partial(_undo_moves, ids), asked)
    if len(ids) == 1:
        start()
    else:
        question = tr("Put {messages} back in the inbox?").format(messages=messages(len(ids)))
        text = tr("They will never be moved to Junk again. The filter learns nothing from this.")
        ask(window, question, text, tr("Put Back"), start)


def _undo_moves(ids: list[int], library: nbcore.Library) -> int:
    accounts, count = library.accounts, 0
    for account in accounts.all():
        moves = [move.id for id in ids for move in accounts.log(account.id, message=id)]
        count += accounts.undo_moves(account.id, moves)
    return count
