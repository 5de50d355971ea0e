"""From the open message to its sender's mail, to mail like it, and to unsubscribing."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

import nbcore
from nbcore.query import exactly
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..reader.links import offer_link
from ..wording import tr


class SenderActions(QObject):
    def __init__(self, window: QWidget, session: LibrarySession, selection: Selection) -> None:
        super().__init__(window)
        self._selection = selection
        find = session.search_requested.emit
        self._from = QAction(tr("Mail &from This Sender"), self)
        self._from.triggered.connect(lambda: find(exactly("address", selection.address)))
        self._like = QAction(tr("Mail &Like This"), self)
        self._like.triggered.connect(lambda: find(f"like:{selection.ids[0]}"))
        self._unsubscribe = QAction(tr("&Unsubscribe…"), self)
        self._unsubscribe.triggered.connect(
            lambda: offer_unsubscribing(session, window, selection.ids[0])
        )
        self.all = [self._from, self._like, self._unsubscribe]
        selection.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self._from.setEnabled(bool(self._selection.address))
        self._like.setEnabled(len(self._selection.ids) == 1)
        self._unsubscribe.setEnabled(self._selection.can_unsubscribe)


def offer_unsubscribing(session: LibrarySession, parent: QWidget, id_: int) -> None:
    """The library is asked afresh, since the message may just have been labelled spam."""

    def offer(address: str | None) -> None:
        if address:
            offer_link(parent, address)

    session.read(partial(_unsubscribe_address, id_), offer, owner=parent)


def _unsubscribe_address(id_: int, library: nbcore.Library) -> str | None:
    return library.unsubscribe_address(id_) if library.rows([id_]) else None
