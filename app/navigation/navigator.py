"""Joins the sidebar, the search field and the pages, and remembers the place."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from app.control.controller import Controller
from app.control.selection import Selection
from app.navigation.pages import Pages
from app.navigation.places import places
from app.navigation.search import SearchField
from app.navigation.sidebar import Sidebar
from app.preferences import Preference

PLACE = Preference("place", "all")


class Navigator(QObject):
    moved = Signal()

    def __init__(
        self, controller: Controller, selection: Selection, make_page: Callable[[str], QWidget]
    ) -> None:
        super().__init__()
        self._arriving = False
        self.sidebar = Sidebar(controller)
        self.search = SearchField()
        self.pages = Pages(controller, selection, make_page)
        self.sidebar.chosen.connect(self._arrive)
        self.search.searched.connect(self._search)
        self.search.finished.connect(self.focus_page)
        self.pages.currentChanged.connect(self._page_turned)
        controller.search_requested.connect(self._search_all)
        controller.leaving.connect(lambda: self.search.search_for(""))

    def restore(self) -> None:
        self.sidebar.go_to(PLACE.get() if PLACE.get() in places() else "all")

    def go_to(self, place: str) -> None:
        self.sidebar.go_to(place)
        self.focus_page()

    def focus_page(self) -> None:
        page = self.pages.currentWidget()
        if page is self.pages.mail:
            self.pages.mail.pane.list.setFocus()
        elif page:
            page.setFocus()

    def _arrive(self, place: str) -> None:
        PLACE.set(place)
        self._arriving = True  # arrow keys in the sidebar keep the keyboard there
        self.pages.go_to(place)
        self._arriving = False

    def _page_turned(self) -> None:
        if not (self.search.hasFocus() and self.search.text()) and not self._arriving:
            self.focus_page()
        self.moved.emit()

    def _search(self, text: str) -> None:
        self.pages.search(text)
        if text and places()[self.pages.place].page != "mail":
            self.sidebar.go_to("all")

    def _search_all(self, text: str) -> None:
        self.search.search_for(text)
        self.go_to("all")
