"""Joins the sidebar, the search field and the pages, and remembers the view."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nbcore.account_values import Account
from ..core.overview import Overview
from ..core.selection import Selection
from ..core.session import LibrarySession
from ..core.views import views
from ..preferences import Preference
from ..services.account_sync import AccountSync
from .pages import PageStack
from .search import SearchField
from .sidebar import Sidebar

LAST_VIEW = Preference("place", "all")


class Navigator(QObject):
    moved = Signal()
    moving_started = Signal(object)  # the Account as it was before
    spot_check_wanted = Signal()

    def __init__(
        self,
        session: LibrarySession,
        selection: Selection,
        sync: AccountSync,
        make_page: Callable[[str], QWidget],
    ) -> None:
        super().__init__()
        self._arriving = False
        self._sync = sync
        self.overview = Overview(session)
        self.sidebar = Sidebar(session, self.overview, sync)
        self.search = SearchField()
        self.pages = PageStack(session, selection, self.overview, make_page)
        self.sidebar.chosen.connect(self._arrive)
        self.search.searched.connect(self._search)
        self.search.finished.connect(self.focus_page)
        self.pages.currentChanged.connect(self._page_turned)
        self.pages.mail.pane.banner.agreed.connect(self._moving_started)
        sync.view_wanted.connect(self._show_whole)
        session.search_requested.connect(self._search_all)
        session.leaving.connect(lambda: self.search.search_for(""))

    def restore(self) -> None:
        self.sidebar.go_to(LAST_VIEW.get() if LAST_VIEW.get() in views() else "all")

    def go_to(self, view: str) -> None:
        self.sidebar.go_to(view)
        self.focus_page()

    def start_spot_check(self) -> None:
        self.go_to("teach")
        self.spot_check_wanted.emit()

    def focus_page(self) -> None:
        page = self.pages.currentWidget()
        if page is self.pages.mail:
            self.pages.mail.pane.list.setFocus()
        elif page:
            page.setFocus()

    def _arrive(self, view: str) -> None:
        LAST_VIEW.set(view)
        self._arriving = True  # arrow keys in the sidebar keep the keyboard there
        self.pages.go_to(view)
        self._arriving = False

    def _page_turned(self) -> None:
        if not (self.search.hasFocus() and self.search.text()) and not self._arriving:
            self.focus_page()
        self.moved.emit()

    def _search(self, text: str) -> None:
        self.pages.search(text)
        if text and self.pages.page_name not in ("mail", "senders"):
            self.sidebar.go_to("all")

    def _show_whole(self, view: str) -> None:
        self.search.search_for("")
        self.go_to(view)

    def _moving_started(self, before: Account) -> None:
        self._sync.sync_now()
        self.go_to("moved")
        self.moving_started.emit(before)

    def _search_all(self, text: str) -> None:
        self.search.search_for(text)
        self.go_to("all")
