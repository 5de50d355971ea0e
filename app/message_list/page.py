"""The mail page: the list beside the reader."""

from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from nbcore.results import Contents
from .. import preferences
from ..core.overview import Overview
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..reader.reader import Reader
from ..senders import summary
from ..widgets.placeholder import Placeholder
from ..widgets.splitter import PaneSplitter
from ..wording import number, tr
from .doubt_banner import DoubtBanner
from .pane import ListPane


class MailPage(PaneSplitter):
    def __init__(self, session: LibrarySession, selection: Selection, overview: Overview) -> None:
        self.reader = Reader(session, selection)
        session.changed.connect(self.reader.refresh)  # first, so that the bars move first
        self.pane = ListPane(session, overview)
        self._summary = Placeholder()
        self._right = QStackedWidget()
        self._right.addWidget(self._summary)
        self._right.addWidget(self.reader)
        self.doubt, beside = DoubtBanner(session), QWidget()
        layout = QVBoxLayout(beside)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.doubt)
        layout.addWidget(self._right, 1)
        super().__init__("mail", self.pane, beside, left=320)
        self._session = session
        self._selection = selection
        self.pane.selected.connect(self._show_selection)
        self.reader.loaded.connect(self._show_reader)
        session.changed.connect(self._read_contents)
        session.leaving.connect(lambda: self.doubt.ask_about(None))
        selection.marked.connect(self._advance)

    def _show_selection(self) -> None:
        if self.isHidden():
            return
        if self.pane.is_behind:  # a key must not act on the rows that are about to go
            self._selection.select([])
            return
        ids = self.pane.list.selected_ids()
        self._selection.select(ids)
        self.reader.open(ids[0] if len(ids) == 1 else None, self.pane.query().search)
        is_doubted = len(ids) == 1 and self.pane.query().view == "check"
        self.doubt.ask_about(ids[0] if is_doubted else None)
        if len(ids) == 1:
            return
        self._right.setCurrentWidget(self._summary)
        if ids:
            heading = tr("{n} messages selected").format(n=number(len(ids)))
            self._summary.say("all", heading, "")
            self._read_contents()
        else:
            self._summary.say("mail", tr("No message selected"), "")

    def _read_contents(self) -> None:
        ids = self._selection.ids

        def show(contents: Contents) -> None:
            if ids is self._selection.ids:
                keys = tr("Press S to label them all spam, or H for ham.")
                self._summary.explain(f"{summary.selection(contents)}\n\n{keys}")

        if len(ids) > 1 and self.isVisible():
            self._session.read(
                lambda library: library.contents(ids), show, owner=self, key="contents"
            )

    def _show_reader(self) -> None:
        self._right.setCurrentWidget(self.reader)

    def _advance(self) -> None:
        if self.isVisible() and len(self._selection.ids) == 1 and preferences.ADVANCE.get():
            self.pane.list.step(1)
