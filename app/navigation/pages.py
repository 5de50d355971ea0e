"""Shows the page for a view, building each page only when it is first wanted."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QWidget

from ..core.overview import Overview
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..core.views import views
from ..message_list.page import MailPage
from ..widgets.basic import frame


class PageStack(QStackedWidget):
    def __init__(
        self,
        session: LibrarySession,
        selection: Selection,
        overview: Overview,
        make: Callable[[str], QWidget],
    ) -> None:
        super().__init__()
        self._session = session
        self._selection = selection
        self._overview = overview
        self._make = make
        self.view, self._search = "all", ""
        self.mail = MailPage(session, selection, overview)
        self._pages: dict[str, QWidget] = {"opening": frame("paper"), "mail": self.mail}
        for page in self._pages.values():
            self.addWidget(page)
        session.leaving.connect(self._turn)
        session.upgrading.connect(self._turn)
        session.open_failed.connect(self._turn)
        session.changed.connect(self._turn)
        overview.changed.connect(self._turn)

    @property
    def page_name(self) -> str:
        """Of the page that shows the chosen view, once there is mail."""
        return views()[self.view].page if self.view in views() else "mail"

    def go_to(self, view: str) -> None:
        self.view = view
        self._turn(afresh=True)

    def search(self, text: str) -> None:
        self._search = text.strip()
        self._turn(afresh=True)

    def _turn(self, _: object = None, *, afresh: bool = False) -> None:
        name = self._page_to_show()
        if name not in self._pages:
            self._pages[name] = self._make(name)
            self.addWidget(self._pages[name])
        page = self._pages[name]
        turning = page is not self.currentWidget()
        if turning:
            self._selection.select([])
            self.setCurrentWidget(page)
        if page is self.mail and (turning or afresh):
            self.mail.pane.show_view(self.view, self._search)

    def _page_to_show(self) -> str:
        name, state = self.page_name, self._session.state
        if name == "textbook":
            return name
        if self._session.is_upgrading:
            return "upgrading"
        if state is None:
            return "unopened" if self._session.failure else "opening"
        has_mail = state.stats.messages or self._overview.counts.get("deleted")
        return name if has_mail or self._overview.accounts or name == "statistics" else "welcome"
