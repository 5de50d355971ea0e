"""The open message beside its evidence, kept current as the filter learns."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from app.control.controller import Controller
from app.control.selection import Selection
from app.evidence.panel import EvidencePanel
from app.reader.loading import Assessment, Letter, load
from app.reader.message_view import MessageView
from app.widgets.splitter import Splitter


class Reader(Splitter):
    loaded = Signal()  # it shows the message that was last asked for

    def __init__(self, controller: Controller, selection: Selection) -> None:
        self.message = MessageView()
        self.evidence = EvidencePanel()
        super().__init__("reader", self.message, self.evidence, right=304)
        self._controller = controller
        self._selection = selection
        self._stale = False
        self._wanted: int | None = None
        self._letter: Letter | None = None
        self.evidence.model_chosen.connect(self._load)
        self.evidence.list.chosen.connect(self.message.reveal)
        controller.changed.connect(self._refresh)
        controller.leaving.connect(self._forget)

    def open(self, message_id: int | None) -> None:
        self._wanted = message_id
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._load()

    def _forget(self) -> None:
        self._wanted = self._letter = None

    def _refresh(self) -> None:
        self._stale = True
        if self.isVisible():
            self._load()

    def _load(self) -> None:
        self._stale = False
        if self._wanted is not None:
            job = partial(
                load, message_id=self._wanted, model=self.evidence.model, letter=self._letter
            )
            self._controller.run(job, self._show, owner=self, key=f"reader {id(self)}")

    def _show(self, loaded: tuple[Letter, Assessment] | None) -> None:
        state = self._controller.state
        if loaded is None or state is None or loaded[0].id != self._wanted:
            return
        letter, assessment = loaded
        same = self._letter is not None and self._letter.id == letter.id
        if not same:
            self.message.show_letter(letter)
        self._letter = letter
        self.message.show_assessment(assessment)
        self.evidence.show_verdict(assessment.row, state.stats.needs)
        self.evidence.show_chances(assessment.chances, gliding=same)
        self.evidence.show_explanation(assessment.explanation)
        self._selection.name_sender(letter.id, letter.sender_address, assessment.row.rule)
        self.loaded.emit()
