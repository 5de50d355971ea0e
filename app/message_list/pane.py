"""The middle pane. It decides when the list may change, so that no row moves under the pointer."""

from functools import partial
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from nbcore.results import Change
from ..core.session import LibrarySession
from ..core.views import views
from ..widgets.placeholder import Placeholder
from ..wording import counted, messages, tr
from .header import ListHeader
from .query import Listing, ListQuery
from .view import MessageList

# Why the ids were read: the user chose other mail, asked for an update, mail arrived, or
# verdicts moved. The last two may not disturb the user.
Reason = Literal["chosen", "asked", "mail", "verdicts"]


class ListPane(QWidget):
    selected = Signal()

    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self._session = session
        self._view, self._search = "all", ""
        self._listed: ListQuery | None = None
        self._total = 0
        self._mail_waiting = self._replacing = False
        self.header = ListHeader()
        self.list = MessageList(session)
        self._nothing = Placeholder()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.list)
        self._stack.addWidget(self._nothing)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.header)
        layout.addWidget(self._stack)
        self.setMinimumWidth(260)
        self.header.sort_changed.connect(lambda: self._read("chosen"))
        self.header.update_pressed.connect(self.update_list)
        self.list.pointer_left.connect(self._catch_up)
        self.list.selectionModel().selectionChanged.connect(self._selection_changed)
        session.leaving.connect(self._empty)
        session.opened.connect(self.list.messages.forget)
        session.changed.connect(self._changed)

    def show_view(self, view: str, search: str) -> None:
        self._view, self._search = view, search
        self._read("chosen")

    def update_list(self) -> None:
        self._read("asked")

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def query(self) -> ListQuery:
        return ListQuery(self._view, self._search, self.header.order, self.header.descending)

    def _empty(self) -> None:
        self._listed = None
        self.list.list_ids((), None, keep_place=False)
        self.selected.emit()

    def _changed(self, change: Change) -> None:
        state = self._session.state
        total, self._total = self._total, state.stats.messages if state else 0
        self.list.messages.mark_stale()
        if not self.isVisible():
            self._mail_waiting = True
            return
        self.list.fetch_visible()
        if self._total < total:
            self._read("asked")  # removed mail must not linger
        elif change & Change.MESSAGES:
            self._read("mail")
        elif state and not state.stats.updating:
            self._read("verdicts")

    def _catch_up(self) -> None:
        if self._mail_waiting:
            self._read("mail")

    def _read(self, reason: Reason) -> None:
        if self._session.state is None:
            return
        query, open_id = self.query(), self.list.current_id()
        if query != self._listed:
            reason = "chosen"
        same_view = self._listed is not None and self._listed.view == query.view
        keep_at = self.list.currentIndex().row() if reason == "mail" else None
        self._session.read(
            lambda library: query.run(library, open_id if same_view else None, keep_at),
            partial(self._arrived, query, reason, open_id),
            owner=self,
            key=f"ids, {reason}",
        )

    def _arrived(
        self, query: ListQuery, reason: Reason, open_id: int | None, listing: Listing
    ) -> None:
        if query != self.query() or self._session.state is None:
            return
        old = self.list.messages.ids
        if query == self._listed and listing.ids == old:
            self._offer_update(False)
            self.list.fetch_visible()
            if reason == "chosen":
                self.selected.emit()  # another page may have had the selection meanwhile
        elif reason in ("chosen", "asked") or not old or (reason == "mail" and self._at_rest()):
            if open_id == self.list.current_id():
                self._replace(query, listing)
            else:
                self._read(reason)  # the user opened another message meanwhile
        else:
            self._offer_update(True)
            self._mail_waiting |= reason == "mail"

    def _at_rest(self) -> bool:
        return not self.list.underMouse() and len(self.list.selected_ids()) < 2

    def _offer_update(self, offered: bool) -> None:
        self._mail_waiting &= offered
        self.header.update_button.setVisible(offered)

    def _replace(self, query: ListQuery, listing: Listing) -> None:
        same_query, self._listed = query == self._listed, query
        row = listing.row
        if row is None and listing.ids:
            row = min(self.list.currentIndex().row(), len(listing.ids) - 1) if same_query else 0
        self._replacing = True
        self.list.list_ids(listing.ids, None if row is None else max(row, 0), keep_place=same_query)
        self._replacing = False
        self._offer_update(False)
        self._describe(query, len(listing.ids))
        self.selected.emit()

    def _selection_changed(self) -> None:
        if not self._replacing:
            self.selected.emit()

    def _describe(self, query: ListQuery, count: int) -> None:
        view = views()[query.view]
        self.header.title.setText(view.name)
        self.header.sort_button.setVisible(query.view != "check")
        if query.search:
            self.header.count.setText(counted(count, tr("{n} match"), tr("{n} matches")))
            advice = tr("Search looks at senders, subjects and text. Try fewer words.")
            if query.view != "all":
                advice = tr("Only this view was searched. Try All Mail, or fewer words.")
            self._nothing.say("search", tr("No matches"), advice)
        else:
            doubted = counted(
                count,
                tr("{n} label that your other labels contradict"),
                tr("{n} labels that your other labels contradict"),
            )
            self.header.count.setText(doubted if query.view == "check" else messages(count))
            self._nothing.say(view.icon, tr("Nothing here"), view.about)
        self._stack.setCurrentWidget(self.list if count else self._nothing)
