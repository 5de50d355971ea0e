"""The open message beside its evidence, kept current as the filter learns."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QApplication

from ..core.selection import Selection
from ..core.session import LibrarySession
from ..evidence.panel import EvidencePanel
from ..widgets.dialogs import present
from ..widgets.splitter import PaneSplitter
from .loading import Asked, Assessment, DisplayedMessage, load
from .message_view import MessageView
from .options import VERDICT_PANE
from .source import SourceDialog, read_source


class Reader(PaneSplitter):
    loaded = Signal()  # it shows the message that was last asked for

    def __init__(self, session: LibrarySession, selection: Selection) -> None:
        self.message = MessageView()
        self.evidence = EvidencePanel()
        super().__init__("reader", self.message, self.evidence, right=304)
        self._session = session
        self._selection = selection
        self._stale = False
        self._wanted: Asked | None = None
        self._search = ""
        self._displayed: DisplayedMessage | None = None
        self.evidence.models_changed.connect(self._load)
        self.evidence.list.chosen.connect(self.message.reveal)
        self.message.footer.pictures_toggled.connect(partial(self._ask_for, pictures=True))
        self.message.footer.hidden_toggled.connect(partial(self._ask_for, hidden=True))
        for keys, pages in (("Space", 1), ("PgDown", 1), ("Shift+Space", -1), ("PgUp", -1)):
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self._page, keys, pages))
        self.apply_options()
        session.leaving.connect(self._forget)

    def open(self, message_id: int | None, search: str = "") -> None:
        if not self._wanted or self._wanted.id != message_id:
            self._wanted = None if message_id is None else Asked(message_id)
        self._search = search
        self._load()

    def refresh(self) -> None:
        self._stale = True
        if self.isVisible():
            self._load()

    def apply_options(self) -> None:
        self.message.apply_options()
        self.evidence.setVisible(VERDICT_PANE.get())

    def show_source(self) -> None:
        if self._wanted:
            job = partial(read_source, message_id=self._wanted.id)
            self._session.read(job, lambda texts: present(SourceDialog(self, *texts)), owner=self)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._load()

    def _page(self, keys: str, pages: int) -> None:
        """The keys work wherever the keyboard is, but Space still presses a button."""
        focused = QApplication.focusWidget()
        if keys == "Space" and isinstance(focused, QAbstractButton):
            focused.click()
        else:
            self.message.body.turn_page(pages)

    def _ask_for(self, pictures: bool = False, hidden: bool = False) -> None:
        """Asking again takes it back."""
        if now := self._wanted:
            self._wanted = Asked(now.id, now.pictures ^ pictures, now.hidden ^ hidden)
            self._load()

    def _forget(self) -> None:
        self._wanted = self._displayed = None

    def _load(self) -> None:
        self._stale = False
        if self._wanted is not None:
            job = partial(
                load,
                asked=self._wanted,
                model=self.evidence.model,
                every_model=self.evidence.shows_every_model,
                search=self._search,
                displayed=self._displayed,
            )
            self._session.read(job, self._show, owner=self, key=f"reader {id(self)}")

    def _show(self, loaded: tuple[DisplayedMessage, Assessment] | None) -> None:
        state = self._session.state
        if loaded is None or state is None or loaded[0].asked != self._wanted:
            return
        displayed, assessment = loaded
        same = self._displayed is not None and self._displayed.id == displayed.id
        if self._displayed is None or self._displayed.asked != displayed.asked:
            self.message.show_message(displayed, same)
        if same and self._displayed and displayed.asked.hidden > self._displayed.asked.hidden:
            self.message.body.reveal_hidden()
        self._displayed = displayed
        self.message.show_assessment(assessment)
        self.evidence.show_verdict(assessment.row, state.stats.needs, assessment.reason)
        self.evidence.show_thresholds(*assessment.thresholds)
        self.evidence.show_chances(assessment.chances, gliding=same)
        self.evidence.show_explanation(assessment.explanation)
        self._selection.name_sender(
            displayed.id, displayed.sender_address, assessment.row.rule, assessment.can_unsubscribe
        )
        self.loaded.emit()
