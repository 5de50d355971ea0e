"""The middle pane. It decides when the list may change, so that no row moves under the pointer."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Literal

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QVBoxLayout, QWidget

from nbcore.query import problem_in
from nbcore.results import Change
from ..core.overview import Overview
from ..core.session import LibrarySession
from ..core.views import goes_by_arrival, preview_of
from ..widgets.placeholder import Placeholder
from ..wording import counted, messages, number, tr
from .header import ListHeader
from .preview_banner import PreviewBanner
from .query import Listing, ListQuery
from .view import MessageList

# Why the ids were read: the user chose other mail, asked for an update, mail arrived, or
# verdicts moved. The last two may not disturb the user.
Reason = Literal["chosen", "asked", "mail", "verdicts"]


class ListPane(QWidget):
    selected = Signal()

    def __init__(self, session: LibrarySession, overview: Overview) -> None:
        super().__init__()
        self._session = session
        self._view, self._search = "all", ""
        self._listed: ListQuery | None = None
        self._overview = overview
        self._listing = Listing((), None, None, 0)
        self._total = 0
        self._mail_waiting = self._replacing = False
        self.header = ListHeader()
        self.banner = PreviewBanner(session)
        self.list = MessageList(session)
        self._nothing = Placeholder()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.list)
        self._stack.addWidget(self._nothing)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.header)
        layout.addWidget(self.banner)
        layout.addWidget(self._stack, 1)
        self.setMinimumWidth(260)
        self.header.sort_changed.connect(lambda: self._read("chosen"))
        self.header.update_pressed.connect(self.update_list)
        self.list.pointer_left.connect(self._catch_up)
        self.list.selectionModel().selectionChanged.connect(self._selection_changed)
        self.banner.outdated.connect(self.update_list)
        overview.changed.connect(self._ask_about_moving)
        session.leaving.connect(self._empty)
        session.opened.connect(self.list.messages.forget)
        session.changed.connect(self._changed)

    def show_view(self, view: str, search: str) -> None:
        if view != self._view:
            self._end_look()
        self._view, self._search = view, search
        self.list.messages.score_without_labels(view == "check")
        self.header.recall_sorting(goes_by_arrival(view))
        self._read("chosen")
        if self.is_behind:
            self.selected.emit()

    @property
    def is_behind(self) -> bool:
        """Whether the rows are still those of the view or the search that has just been left."""
        listed = self._listed
        return listed is not None and (listed.view, listed.search) != (self._view, self._search)

    def update_list(self) -> None:
        self._read("asked")

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isActiveWindow():
            self._end_look()

    def event(self, event: QEvent) -> bool:
        has_left = event.type() == QEvent.Type.WindowDeactivate
        if has_left and self.isVisible() and not QApplication.activeModalWidget():
            self._end_look()
        return super().event(event)

    def _end_look(self) -> None:
        """What was new stays marked until the user leaves the view or the window."""
        if self._listed and not self._listed.search and (news := self._listing.news):
            self._overview.note_look(self._listed.view, news.mark)
            self.list.messages.new = frozenset()
            self.list.viewport().update()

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
        if self._total < total or (self._view == "deleted" and change & Change.MESSAGES):
            self._read("asked")  # removed mail must not linger
        elif change & Change.MESSAGES or (change & Change.SOURCES and goes_by_arrival(self._view)):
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
        keep_at = self.list.open_row() if reason == "mail" else None
        last_look = self._overview.last_look(query.view)
        self._session.read(
            lambda library: query.run(library, open_id if same_view else None, keep_at, last_look),
            partial(self._arrived, query, reason, open_id),
            owner=self,
            key=f"ids, {reason}",
            can_wait=reason in ("mail", "verdicts"),
        )

    def _arrived(
        self, query: ListQuery, reason: Reason, open_id: int | None, listing: Listing
    ) -> None:
        if query != self.query() or self._session.state is None:
            return
        old = self.list.messages.ids
        reason = "asked" if listing.is_open_gone and reason != "chosen" else reason
        if query == self._listed and listing.ids == old:
            self._offer_update(False)
            self._mark_news(query, listing)
            self._describe(query, len(listing.ids))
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
            old, at = self.list.messages.ids, max(self.list.open_row(), 0)
            row = _nearest_left(old, at, listing.ids) if same_query else 0
        self._mark_news(query, listing)
        self._replacing = True
        self.list.list_ids(listing.ids, row, keep_place=same_query)
        self._replacing = False
        self._offer_update(False)
        self._describe(query, len(listing.ids))
        self.selected.emit()

    def _mark_news(self, query: ListQuery, listing: Listing) -> None:
        self._listing, model = listing, self.list.messages
        marks = listing.news.ids if listing.news else frozenset(), query.order == "arrived"
        if marks != (model.new, model.shows_arrival):
            model.new, model.shows_arrival = marks
            self.list.viewport().update()
        self._ask_about_moving()

    def _ask_about_moving(self) -> None:
        view = self._listed.view if self._listed and not self._listed.search else ""
        account = next((each for each in self._overview.accounts if preview_of(each) == view), None)
        self.banner.ask(account, self._listing.ids, self._listing.returning)

    def _selection_changed(self) -> None:
        if not self._replacing:
            self.selected.emit()

    def _describe(self, query: ListQuery, count: int) -> None:
        view = self._overview.views.get(query.view) or self._overview.views["all"]
        self.header.title.setText(view.name)
        self.header.sort_button.setVisible(not query.has_own_order)
        if problem := problem_in(query.search):
            self.header.count.setText(tr("Not searched"))
            self._nothing.say("search", tr("This search cannot be read"), problem)
        elif query.search:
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
            held = messages(count)
            if guessed := self._listing.guessed:
                held = tr("{messages}, {n} guessed").format(messages=held, n=number(guessed))
            self.header.count.setText(doubted if query.view == "check" else held)
            self._nothing.say(view.icon, tr("Nothing here"), view.about)
        self._stack.setCurrentWidget(self.list if count else self._nothing)


def _nearest_left(old: Sequence[int], row: int, new: Sequence[int]) -> int:
    """The new row of the next message that is still listed, or else of the one before."""
    rows = {id_: place for place, id_ in enumerate(new)}
    return next((rows[id_] for id_ in chain(old[row:], reversed(old[:row])) if id_ in rows), 0)
