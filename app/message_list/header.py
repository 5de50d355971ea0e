"""The strip above the list: the view's name and size, and how it is sorted."""

from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QToolButton, QVBoxLayout

from nbcore.results import Order
from ..preferences import Preference
from ..theme.painting import font, icon
from ..widgets.basic import ElidedLabel, button
from ..wording import tr

# The order and its direction are kept apart for the views that go by arrival.
SORTINGS = {
    False: (Preference("list/order", "date"), Preference("list/descending", True)),
    True: (Preference("folders/order", "arrived"), Preference("folders/descending", True)),
}


class ListHeader(QFrame):
    sort_changed = Signal()
    update_pressed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "masthead")
        self.title = ElidedLabel("heading")
        self.title.setFont(font(1.15, bold=True))
        self.count = ElidedLabel("muted")
        self.count.setFont(font(0.9))
        self.update_button = button(tr("Update List"), self.update_pressed.emit, "link")
        self.update_button.setToolTip(tr("The list has been kept still while you work in it"))
        self.update_button.hide()
        self._names: dict[str, str] = {
            "date": tr("Date"),
            "arrived": tr("Arrival"),
            "score": tr("Chance of Spam"),
            "sender": tr("Sender"),
            "subject": tr("Subject"),
            "label": tr("Label"),
        }
        self.sort_menu = self._make_sort_menu()
        self.sort_button = QToolButton()
        self.sort_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.sort_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.sort_button.setMenu(self.sort_menu)
        self.sort_button.setAccessibleName(tr("Sort by"))
        names = QVBoxLayout()
        names.setSpacing(0)
        names.addWidget(self.title)
        names.addWidget(self.count)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 8, 8, 8)
        layout.setSpacing(2)
        layout.addLayout(names, 1)
        layout.addWidget(self.update_button)
        layout.addWidget(self.sort_button)
        self.recall_sorting(by_arrival=False)

    def recall_sorting(self, by_arrival: bool) -> None:
        order, descending = self._sorting = SORTINGS[by_arrival]
        self.order = cast(Order, order.get() if order.get() in self._names else order.default)
        self.descending = descending.get()
        self._choices[self.order].setChecked(True)
        self._reverse.setChecked(self.descending)
        self._show_sorting()

    def _show_sorting(self) -> None:
        direction = tr("Descending") if self.descending else tr("Ascending")
        self.sort_button.setText(self._names[self.order])
        self.sort_button.setIcon(icon("descending" if self.descending else "ascending"))
        self.sort_button.setAccessibleDescription(direction)
        self.sort_button.setToolTip(tr("Sort by ({direction})").format(direction=direction))

    def _make_sort_menu(self) -> QMenu:
        menu = QMenu(tr("&Sort By"), self)
        group = QActionGroup(menu)
        self._choices: dict[str, QAction] = {}
        for order, name in self._names.items():
            action = group.addAction(menu.addAction(name, partial(self._sort_by, order)))
            action.setCheckable(True)
            self._choices[order] = action
        menu.addSeparator()
        self._reverse = menu.addAction(tr("Descending"))
        self._reverse.setCheckable(True)
        self._reverse.triggered.connect(self._sorted)
        return menu

    def _sort_by(self, order: str) -> None:
        self.order = cast(Order, order)
        self._reverse.setChecked(order not in ("sender", "subject"))
        self._sorted()

    def _sorted(self) -> None:
        self.descending = self._reverse.isChecked()
        order, descending = self._sorting
        order.set(self.order)
        descending.set(self.descending)
        self._show_sorting()
        self.sort_changed.emit()
