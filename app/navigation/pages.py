"""Shows the page for a place, building each page only when it is first wanted."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QWidget

from app.control.controller import Controller
from app.control.selection import Selection
from app.inbox.page import MailPage
from app.navigation.places import places
from app.widgets.basic import frame


class Pages(QStackedWidget):
    def __init__(
        self, controller: Controller, selection: Selection, make: Callable[[str], QWidget]
    ) -> None:
        super().__init__()
        self._controller = controller
        self._selection = selection
        self._make = make
        self.place, self._search = "all", ""
        self.mail = MailPage(controller, selection)
        self._pages: dict[str, QWidget] = {"opening": frame("paper"), "mail": self.mail}
        for page in self._pages.values():
            self.addWidget(page)
        controller.leaving.connect(self._turn)
        controller.open_failed.connect(self._turn)
        controller.changed.connect(self._turn)

    def go_to(self, place: str) -> None:
        self.place = place
        self._turn(afresh=True)

    def search(self, text: str) -> None:
        self._search = text.strip()
        self._turn(afresh=True)

    def _turn(self, _: object = None, *, afresh: bool = False) -> None:
        name = self._page_name()
        if name not in self._pages:
            self._pages[name] = self._make(name)
            self.addWidget(self._pages[name])
        page = self._pages[name]
        turning = page is not self.currentWidget()
        if turning:
            self._selection.select([])
            self.setCurrentWidget(page)
        if page is self.mail and (turning or afresh):
            self.mail.pane.show_view(self.place, self._search)

    def _page_name(self) -> str:
        name, state = places()[self.place].page, self._controller.state
        if name == "textbook":
            return name
        if state is None:
            return "unopened" if self._controller.failure else "opening"
        return name if state.stats.messages or name == "statistics" else "welcome"
