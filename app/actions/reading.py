"""The actions that change how the open message, and the panes around it, are shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from ..preferences import Preference
from ..reader.options import HIGHLIGHTS, VERDICT_PANE, ZOOM
from ..reader.reader import Reader
from ..wording import tr

SIDEBAR = Preference("sidebar", True)
ZOOM_STEP, LEAST_ZOOM, MOST_ZOOM = 15, 70, 250


class ReadingActions:
    def __init__(self, window: QWidget, sidebar: QWidget, add: Callable[..., QAction]) -> None:
        self._window = window
        self._sidebar = sidebar
        self._add = add
        self.panes = [
            self._switch(tr("Side&bar"), "F9", SIDEBAR),
            self._switch(tr("&Verdict Pane"), "F8", VERDICT_PANE),
            self._switch(tr("&Highlights"), "Ctrl+L", HIGHLIGHTS),
        ]
        self.zooms = [
            add(tr("Zoom &In"), partial(self._zoom, ZOOM_STEP), "Ctrl++"),
            add(tr("Zoom &Out"), partial(self._zoom, -ZOOM_STEP), "Ctrl+-"),
            add(tr("Actual Si&ze"), partial(self._zoom, 0)),
        ]
        self.zooms[0].setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
        if not SIDEBAR.get():
            sidebar.hide()

    def show_source(self) -> None:
        for reader in self._window.findChildren(Reader):
            if reader.isVisible():
                reader.show_source()

    def _switch(self, text: str, shortcut: str, preference: Preference[bool]) -> QAction:
        action = self._add(text, None, shortcut)
        action.setCheckable(True)
        action.setChecked(preference.get())
        action.toggled.connect(preference.set)
        action.toggled.connect(lambda: self._apply())
        return action

    def _zoom(self, step: int) -> None:
        ZOOM.set(min(max(ZOOM.get() + step, LEAST_ZOOM), MOST_ZOOM) if step else ZOOM.default)
        self._apply()

    def _apply(self) -> None:
        self._sidebar.setVisible(SIDEBAR.get())
        for reader in self._window.findChildren(Reader):
            reader.apply_options()
