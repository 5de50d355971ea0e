"""Lays out the panes, and joins them to the session."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from .accounts.prompts import AccountPrompts
from .accounts.staying_on import handle_close, offer_to_stay
from .actions import menus
from .actions.definitions import Actions
from .actions.rule_menu import RuleMenu
from .core.selection import Selection
from .core.session import LibrarySession
from .core.switcher import LibrarySwitcher
from .importing.drops import accept_files
from .navigation.navigator import Navigator
from .preferences import Preference
from .services.running import Services
from .status.activity_strip import ActivityStrip
from .status.failures import FailureReporter
from .status.sample_banner import SampleBanner
from .widgets.placeholder import Placeholder
from .widgets.splitter import PaneSplitter
from .wording import tr

GEOMETRY = Preference("geometry", QByteArray())
FIRST_SIZE = QSize(1320, 820)
TITLE_BAR = QSize(2, 28)  # about what the system adds around a window
_COMINGS_AND_GOINGS = {QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.WindowStateChange}


class MainWindow(QMainWindow):
    def __init__(self, library_path: Path) -> None:
        super().__init__()
        self.setWindowTitle("Hamlight")
        self.setAcceptDrops(True)
        self.session = session = LibrarySession(self)
        self.selection = Selection()
        self.switcher = LibrarySwitcher(session, library_path)
        self.switcher.open_own()  # first, so that it opens while the panes are built
        self._services = services = Services(session, self, library_path)
        self.navigator = Navigator(session, self.selection, services.sync, self._make_page)
        self.commands = Actions(
            self, session, self.selection, self.navigator, self.switcher, services
        )
        self.failures = FailureReporter(self, self.commands.dialogs.recover)
        self._add_menus()
        self._lay_out()
        AccountPrompts(session, services.sync, self)
        services.tray.window_wanted.connect(self.come_forward)
        self.navigator.moving_started.connect(partial(offer_to_stay, services, self))
        session.failed.connect(self.failures.show)
        self.navigator.restore()
        self._restore_geometry()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def start_in_tray(self) -> None:
        if not self._services.tray.holds_window():
            self.showMinimized()

    def event(self, event: QEvent) -> bool:
        if event.type() in _COMINGS_AND_GOINGS:
            self._services.resting.look()
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        handle_close(self._services, self, event)

    def shut_down(self) -> None:
        self.session.close()  # first, so that nothing can come between a click and the disk
        self._services.stop()
        GEOMETRY.set(self.saveGeometry())
        self.switcher.discard_sample()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.session.state:
            accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.commands.dialogs.import_mail(accept_files(event))

    def _add_menus(self) -> None:
        pane = self.navigator.pages.mail.pane
        rules = RuleMenu(self, self.selection, self.commands.labelling)
        menus.fill_menu_bar(self.menuBar(), self.commands, pane.header.sort_menu, rules)
        self.addToolBar(menus.toolbar(self.commands, self.navigator.search))
        self._context_menu = menus.context_menu(self, self.commands, rules)
        pane.list.menu_wanted.connect(self._context_menu.popup)

    def _lay_out(self) -> None:
        centre = QWidget()
        self.setCentralWidget(centre)
        layout = QVBoxLayout(centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(SampleBanner(self.session, self.switcher.open_own))
        layout.addWidget(
            PaneSplitter("main", self.navigator.sidebar, self.navigator.pages, left=212), 1
        )
        layout.addWidget(ActivityStrip(self.session))

    def _restore_geometry(self) -> None:
        if not self.restoreGeometry(GEOMETRY.get()):
            room = self.screen().availableSize() - TITLE_BAR
            self.resize(FIRST_SIZE.boundedTo(room))

    def _make_page(self, name: str) -> QWidget:
        """Pages are imported when first wanted, to keep the launch quick."""
        commands = self.commands
        if name == "teach":
            from .teach.page import TeachPage

            teach = TeachPage(
                self.session, self.selection, commands.spam, commands.ham, commands.skip
            )
            self.navigator.spot_check_wanted.connect(teach.start_spot_check)
            return teach
        if name == "senders":
            from .senders.page import SendersPage

            page = SendersPage(self.session, self.selection, commands.labelling.set_rule)
            page.search(self.navigator.search.text())
            self.navigator.search.searched.connect(page.search)
            return page
        if name == "statistics":
            from .statistics.page import StatisticsPage

            statistics = StatisticsPage(self.session)
            statistics.spot_check_wanted.connect(self.navigator.start_spot_check)
            return statistics
        if name == "textbook":
            from .textbook.page import TextbookPage

            return TextbookPage()
        if name == "upgrading":
            text = tr(
                "It was made by an earlier Hamlight, and this happens only once. "
                "If you quit now, nothing is lost."
            )
            return Placeholder("import", tr("Updating your library…"), text)
        if name == "unopened":
            from .backups.unopened import UnopenedPage

            dialogs = commands.dialogs
            return UnopenedPage(
                self.session, self.switcher.open_own, dialogs.recover, dialogs.restore
            )
        from .navigation.welcome import Welcome

        return Welcome(
            commands.dialogs.connect_account,
            commands.dialogs.add_to_thunderbird,
            commands.import_mail.trigger,
            commands.sample.trigger,
        )
