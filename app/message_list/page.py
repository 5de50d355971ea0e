"""The mail page: the list beside the reader."""

from PySide6.QtWidgets import QStackedWidget

from .. import preferences
from ..core.overview import Overview
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..reader.reader import Reader
from ..widgets.placeholder import Placeholder
from ..widgets.splitter import PaneSplitter
from ..wording import number, tr
from .pane import ListPane


class MailPage(PaneSplitter):
    def __init__(self, session: LibrarySession, selection: Selection, overview: Overview) -> None:
        self.pane = ListPane(session, overview)
        self.reader = Reader(session, selection)
        self._summary = Placeholder()
        self._right = QStackedWidget()
        self._right.addWidget(self._summary)
        self._right.addWidget(self.reader)
        super().__init__("mail", self.pane, self._right, left=320)
        self._selection = selection
        self.pane.selected.connect(self._show_selection)
        self.reader.loaded.connect(self._show_reader)
        selection.marked.connect(self._advance)

    def _show_selection(self) -> None:
        if self.isHidden():
            return
        ids = self.pane.list.selected_ids()
        self._selection.select(ids)
        self.reader.open(ids[0] if len(ids) == 1 else None, self.pane.query().search)
        if len(ids) == 1:
            return
        self._right.setCurrentWidget(self._summary)
        if ids:
            heading = tr("{n} messages selected").format(n=number(len(ids)))
            self._summary.say("all", heading, tr("Press S to label them all spam, or H for ham."))
        else:
            self._summary.say("mail", tr("No message selected"), "")

    def _show_reader(self) -> None:
        self._right.setCurrentWidget(self.reader)

    def _advance(self) -> None:
        if self.isVisible() and len(self._selection.ids) == 1 and preferences.ADVANCE.get():
            self.pane.list.step(1)
