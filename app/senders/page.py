"""The Senders page. The open group is the selection, so one key labels all of it."""

from dataclasses import asdict, replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from nbcore.query import problem_in
from nbcore.results import MailCounts, SenderGroup
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..theme.painting import font
from ..widgets.basic import ElidedLabel, frame
from ..widgets.placeholder import Placeholder
from ..widgets.splitter import PaneSplitter
from ..wording import tr
from .group_list import GroupList
from .group_view import GroupView, OpenGroup, SetRule

# More are read when the list is scrolled to its end.
FIRST_GROUPS = 100


class SendersPage(PaneSplitter):
    def __init__(self, session: LibrarySession, selection: Selection, set_rule: SetRule) -> None:
        self.list = GroupList()
        self._note = ElidedLabel("muted")
        self._view = GroupView(session, set_rule)
        self._nothing = Placeholder()
        self._right = QStackedWidget()
        for page in (frame("paper"), self._view, self._nothing):
            self._right.addWidget(page)
        super().__init__("senders", _with_heading(self.list, self._note), self._right, left=320)
        self._session = session
        self._selection = selection
        self._search, self._limit = "", FIRST_GROUPS
        self._shown = ""  # the query of the group that is the selection
        self.setFocusProxy(self.list)
        self.list.currentRowChanged.connect(self._open)
        self.list.activated.connect(self._view.show_messages)
        self.list.verticalScrollBar().valueChanged.connect(self._scrolled)
        session.changed.connect(self._read)
        session.leaving.connect(self._empty)

    def search(self, text: str) -> None:
        if text.strip() != self._search:
            self._search, self._limit = text.strip(), FIRST_GROUPS
            self._empty()
            self._read()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _empty(self) -> None:
        self.list.fill(())
        self._right.setCurrentIndex(0)
        self._open()

    def _scrolled(self, position: int) -> None:
        if position == self.list.verticalScrollBar().maximum() and self.list.count() >= self._limit:
            self._limit *= 2
            self._read()

    def _read(self) -> None:
        search, limit = self._search, self._limit
        if problem := problem_in(search):
            self._say(tr("This search cannot be read"), problem)
        elif self.isVisible() and self._session.state:
            self._session.read(
                lambda library: library.senders(search, limit, current=False),
                partial(self._show, search),
                owner=self,
                key="senders",
            )

    def _show(self, search: str, groups: list[SenderGroup]) -> None:
        if search == self._search and self._session.state:
            self._note.setText(tr("Matching mail only") if search else tr("The largest first"))
            # Labels may take the open group out of a search, but no row may move under the keys.
            current = self.list.current
            if search and current and all(each.query != current.query for each in groups):
                emptied = replace(current, **asdict(MailCounts(0, 0, 0, 0, 0, 0)))
                groups.insert(self.list.currentRow(), emptied)
            self.list.fill(groups)
            self._open()
            if not groups:
                self._say(tr("No matches") if search else tr("Nothing here"), "")

    def _say(self, heading: str, text: str) -> None:
        self._nothing.say("search", heading, text)
        self._right.setCurrentWidget(self._nothing)

    def _open(self) -> None:
        if not self.isVisible():
            return
        group = self.list.current
        if not group or group.query != self._shown:
            self._selection.select([])  # a key must not label the group that has just been left
        if group:
            self._session.read(
                partial(OpenGroup.read, group), self._opened, owner=self, key="group"
            )

    def _opened(self, opened: OpenGroup) -> None:
        if self.isVisible() and opened.group == self.list.current:
            self._shown = opened.group.query
            self._view.show_group(opened)
            self._right.setCurrentWidget(self._view)
            self._selection.select(opened.ids)
            if not opened.ids:
                self._say(tr("None of its mail matches any more"), "")


def _with_heading(groups: GroupList, note: ElidedLabel) -> QWidget:
    title, heading, pane = ElidedLabel("heading"), frame("masthead"), QWidget()
    title.setText(tr("Senders"))
    title.setFont(font(1.15, bold=True))
    note.setFont(font(0.9))
    names = QVBoxLayout(heading)
    names.setContentsMargins(16, 8, 8, 8)
    names.setSpacing(0)
    names.addWidget(title)
    names.addWidget(note)
    layout = QVBoxLayout(pane)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(heading)
    layout.addWidget(groups)
    pane.setMinimumWidth(260)
    return pane
