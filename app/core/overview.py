"""Which views there are just now, how much they hold, and what is new in them."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

import nbcore
from nbcore.account_values import Account
from nbcore.results import AccountFolder, Change
from ..preferences import Preference
from .session import LibrarySession
from .views import ViewInfo, account_views, views

_MOST_NEW_MOVES = 1000


class News(NamedTuple):
    """What has come into a view since the last look."""

    ids: frozenset[int]
    mark: int  # how far a look would now reach: a message's id, or in "moved" a move's


@dataclass(frozen=True, slots=True)
class _Contents:
    accounts: list[Account] = field(default_factory=list)
    folders: list[AccountFolder] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    moved: frozenset[int] = frozenset()
    news: dict[str, News] = field(default_factory=dict)


class Overview(QObject):
    changed = Signal()

    def __init__(self, session: LibrarySession) -> None:
        super().__init__(session)
        self._session = session
        self._show(None)
        session.changed.connect(self._library_changed)
        session.leaving.connect(lambda: self._show(None))

    def last_look(self, view: str) -> int:
        return self._look(view).get()

    def note_look(self, view: str, mark: int) -> None:
        if self._session.state and mark != self.last_look(view):
            self._look(view).set(mark)
            self._read()

    def is_offered(self, view: str) -> bool:
        """Views that most people never fill stay out of the sidebar until they have a use."""
        if view in ("inbox", "moved") and self.accounts:
            return True
        return self.views[view].is_usual or bool(self.counts.get(view))

    def _look(self, view: str) -> Preference[int]:
        library = hashlib.sha256(os.fsencode(self._session.path or "")).hexdigest()[:16]
        return Preference(f"looked/{library}/{view}", -1)

    def _library_changed(self, change: Change) -> None:
        state = self._session.state
        # A run of clicks is not held up: the rescoring that follows it comes here too.
        if state and (change & (Change.SOURCES | Change.MESSAGES) or not state.stats.updating):
            self._read()

    def _read(self) -> None:
        looks = {view: self.last_look(view) for view in ("inbox", "moved")}
        # Counting doubtful labels is slow, so it waits while labels are still changing.
        is_waiting = self._session.state and self._session.state.stats.updating
        doubted = self.counts.get("check", 0) if is_waiting else None
        self._session.read(
            lambda library: _contents(library, looks, doubted),
            self._show,
            key="overview",
            can_wait=True,
        )

    def _show(self, contents: _Contents | None) -> None:
        if self._session.state is None:
            contents = None
        self.is_known = contents is not None
        contents = contents or _Contents()
        self.accounts, self.counts, self.moved = contents.accounts, contents.counts, contents.moved
        self.new = {view: len(news.ids) for view, news in contents.news.items()}
        self.views: dict[str, ViewInfo] = views() | account_views(self.accounts, contents.folders)
        synced = [each.synced for each in self.accounts]
        has_inbox = any(synced) if synced else self.counts.get("inbox")
        if has_inbox and self.last_look("inbox") < 0:  # what was there at the start is no news
            self._look("inbox").set(contents.news["inbox"].mark)
        self.changed.emit()


def news_in(library: nbcore.Library, view: str, last_look: int) -> News:
    """For a view that goes by arrival."""
    if view == "moved":
        return _new_moves(library, library.ids("moved").tolist(), max(last_look, 0))
    folder = view.partition("/")[2]
    ids = library.ids(None if folder else "inbox", None, "arrived", folder=int(folder or 0))
    # Older mail that was only fetched late lies below what has been seen, and is no news.
    new = takewhile(lambda id: id > last_look >= 0, map(int, ids))
    return News(frozenset(new), int(ids.max(initial=0)))


def _new_moves(library: nbcore.Library, ids: Sequence[int], last_look: int) -> News:
    new, mark = set[int](), 0
    for account in library.accounts.all():
        for latest in library.accounts.log(account.id, 1):
            mark, most = max(mark, latest.id), min(latest.id - last_look, _MOST_NEW_MOVES)
            log = library.accounts.log(account.id, max(most, 0))
            new.update(move.message.id for move in log if move.id > last_look)
    return News(frozenset(new.intersection(ids)), mark)


def _contents(library: nbcore.Library, looks: dict[str, int], doubted: int | None) -> _Contents:
    inbox, moved = library.ids("inbox"), library.ids("moved").tolist()
    accounts = library.accounts.all()
    folders = [  # less an account's inbox that is all of Inbox
        folder
        for folder in library.accounts.folder_views()
        if folder.role != "inbox"
        or len(accounts) > 1
        or len(library.ids(folder=folder.id)) != len(inbox)
    ]
    counts = {
        "inbox": len(inbox),
        "moved": len(moved),
        "learned": len(library.ids("learned")),
        "check": len(library.ids("doubtful")) if doubted is None else doubted,
        "deleted": len(library.ids("deleted")),
    }
    news = {view: news_in(library, view, look) for view, look in looks.items()}
    return _Contents(accounts, folders, counts, frozenset(moved), news)
