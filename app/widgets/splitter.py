"""Two panes side by side, whose division is remembered."""

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter, QWidget

from ..preferences import Preference


class PaneSplitter(QSplitter):
    """Give the first width of either the `left` or the `right` pane. The other takes the rest."""

    def __init__(
        self, name: str, first: QWidget, second: QWidget, *, left: int = 0, right: int = 0
    ) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._saved = Preference(f"panes/{name}", QByteArray())
        self.addWidget(first)
        self.addWidget(second)
        self.setStretchFactor(1 if left else 0, 1)
        self.setSizes([left or 1, right or 1])
        self.restoreState(self._saved.get())
        self.splitterMoved.connect(self._save)

    def _save(self) -> None:
        self._saved.set(self.saveState())
