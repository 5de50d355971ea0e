"""The open message beside its evidence, kept current as the filter learns."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from ..core.selection import Selection
from ..core.session import LibrarySession
from ..evidence.panel import EvidencePanel
from ..widgets.splitter import PaneSplitter
from .loading import Assessment, DisplayedMessage, load
from .message_view import MessageView


class Reader(PaneSplitter):
    loaded = Signal()  # it shows the message that was last asked for

    def __init__(self, session: LibrarySession, selection: Selection) -> None:
        self.message = MessageView()
        self.evidence = EvidencePanel()
        super().__init__("reader", self.message, self.evidence, right=304)
        self._session = session
        self._selection = selection
        self._stale = False
        self._wanted: int | None = None
        self._displayed: DisplayedMessage | None = None
        self.evidence.model_chosen.connect(self._load)
        self.evidence.list.chosen.connect(self.message.reveal)
        session.changed.connect(self._refresh)
        session.leaving.connect(self._forget)

    def open(self, message_id: int | None) -> None:
        self._wanted = message_id
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._load()

    def _forget(self) -> None:
        self._wanted = self._displayed = None

    def _refresh(self) -> None:
        self._stale = True
        if self.isVisible():
            self._load()

    def _load(self) -> None:
        self._stale = False
        if self._wanted is not None:
            job = partial(
                load, message_id=self._wanted, model=self.evidence.model, displayed=self._displayed
            )
            self._session.read(job, self._show, owner=self, key=f"reader {id(self)}")

    def _show(self, loaded: tuple[DisplayedMessage, Assessment] | None) -> None:
        state = self._session.state
        if loaded is None or state is None or loaded[0].id != self._wanted:
            return
        displayed, assessment = loaded
        same = self._displayed is not None and self._displayed.id == displayed.id
        if not same:
            self.message.show_message(displayed)
        self._displayed = displayed
        self.message.show_assessment(assessment)
        self.evidence.show_verdict(assessment.row, state.stats.needs, assessment.reason)
        self.evidence.show_thresholds(*assessment.thresholds)
        self.evidence.show_chances(assessment.chances, gliding=same)
        self.evidence.show_explanation(assessment.explanation)
        self._selection.name_sender(displayed.id, displayed.sender_address, assessment.row.rule)
        self.loaded.emit()
