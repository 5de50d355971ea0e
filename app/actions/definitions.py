"""Each user action once: its text, shortcut and icon, and when it is enabled."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QTextEdit

from ..core.selection import Selection
from ..core.session import LibrarySession
from ..core.switcher import LibrarySwitcher
from ..core.views import views
from ..navigation.navigator import Navigator
from ..senders.actions import SenderActions
from ..services.running import Services
from ..theme.painting import icon
from ..wording import tr
from .clearing import Clearing
from .dialogs import Dialogs
from .labelling import Labelling
from .putting_back import put_back
from .reading import ReadingActions

Key = QKeySequence.StandardKey
Condition = Callable[[], object]


class Actions(QObject):
    def __init__(
        self,
        window: QMainWindow,
        session: LibrarySession,
        selection: Selection,
        navigator: Navigator,
        switcher: LibrarySwitcher,
        services: Services,
    ) -> None:
        super().__init__(window)
        self._session = session
        self._selection = selection
        self._navigator = navigator
        self._conditions: dict[QAction, Condition] = {}
        self.labelling = Labelling(session, selection, window, services.sync_now)
        self._clearing = Clearing(session, selection, self.labelling, window)
        self.dialogs = Dialogs(session, selection, switcher, services, window)
        self.reading = ReadingActions(window, navigator.sidebar, self._add)
        self._define_file(window, switcher, services)
        self.by_sender = SenderActions(window, session, selection).all
        self._define_edit()
        self._define_view()
        self._define_message()
        self._define_whereabouts(window, services)
        self._define_help()
        for signal in (session.changed, session.leaving, selection.changed, navigator.moved):
            signal.connect(self._enable)
        navigator.overview.changed.connect(self._enable)
        navigator.sidebar.chosen.connect(self._enable)
        self._enable()

    def _define_file(
        self, window: QMainWindow, switcher: LibrarySwitcher, services: Services
    ) -> None:
        add, dialogs = self._add, self.dialogs
        self.import_mail = add(
            tr("&Import Mail…"), dialogs.import_mail, "Ctrl+I", "import", self._is_open
        )
        self.import_mail.setIconText(tr("Import"))
        overview = self._navigator.overview
        self.sample = add(
            tr("Try Sa&mple Mail"),
            switcher.open_sample,
            # Leaving the user's own library would stop the filtering.
            when=lambda: self._is_own() and all(each.moving == "off" for each in overview.accounts),
        )
        pane = self._navigator.pages.mail.pane
        self.export_view = add(
            tr("&Export This View…"),
            lambda: dialogs.export_view(pane.query()),
            when=self._is_listing,
        )
        self.export_selection = add(
            tr("E&xport Selection…"), dialogs.export_selection, when=self._has_selection
        )
        self.accounts = add(
            tr("&Accounts…"), partial(dialogs.settings, at_accounts=True), when=self._is_own
        )
        self.sync = add(tr("&Sync Now"), services.sync_now, "Ctrl+R", when=self._is_own)
        self.back_up = add(tr("&Back Up Library…"), dialogs.back_up, when=self._is_own)
        self.restore = add(tr("&Restore from Backup…"), dialogs.restore, when=self._is_own)
        self.restore_labels = add(
            tr("Put &Labels Back…"), dialogs.restore_labels, when=self._is_own
        )
        self.settings = add(tr("&Settings…"), dialogs.settings, "Ctrl+,", "settings")
        self.settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.close = add(tr("&Close Window"), window.close, "Ctrl+W")
        self.quit = add(tr("&Quit"), QApplication.quit, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

    def _define_edit(self) -> None:
        add, labelling, session = self._add, self.labelling, self._session
        pages = self._navigator.pages
        # In the textbook, a person who presses these keys means its text, and not their labels.
        self.undo = add(
            tr("&Undo"),
            labelling.undo,
            Key.Undo,
            "undo",
            lambda: session.state and session.state.undo and pages.view != "textbook",
        )
        self.redo = add(
            tr("&Redo"),
            labelling.redo,
            Key.Redo,
            "redo",
            lambda: session.state and session.state.redo and pages.view != "textbook",
        )
        self.copy = add(tr("&Copy"), _copy, Key.Copy)
        messages = pages.mail.pane.list
        self.select_all = add(
            tr("Select &All"), messages.selectAll, Key.SelectAll, when=self._is_listing
        )
        self.find = add(tr("&Find"), self._navigator.search.begin, Key.Find, when=self._is_open)
        self.reset = add(tr("Reset &Training…"), labelling.reset, when=self._is_open)

    def _define_view(self) -> None:
        add, pane = self._add, self._navigator.pages.mail.pane
        usual = [key for key, view in views().items() if view.is_usual and key != "senders"]
        keys = {key: f"Ctrl+{digit}" for key, digit in zip(usual, range(1, 10), strict=False)}
        keys |= {"inbox": "Ctrl+0", "senders": "Ctrl+E"}
        self.views = [
            add(view.name, partial(self._navigator.go_to, key), keys.get(key, ""), view.icon)
            for key, view in views().items()
        ]
        self.update_list = add(tr("&Update List"), pane.update_list, "F5", when=self._is_listing)
        self.next = add(tr("&Next Message"), partial(pane.list.step, 1), "J", when=self._is_listing)
        self.previous = add(
            tr("&Previous Message"), partial(pane.list.step, -1), "K", when=self._is_listing
        )

    def _define_message(self) -> None:
        add, mark, chosen = self._add, self.labelling.mark, self._has_selection
        self.spam = add(tr("&Spam"), partial(mark, "spam"), "S", "spam", chosen)
        self.ham = add(tr("&Ham"), partial(mark, "ham"), "H", "ham", chosen)
        self.no_label = add(tr("&No Label"), partial(mark, None), "U", "unlabelled", chosen)
        self.source = add(
            tr("Headers and S&ource"),
            self.reading.show_source,
            "Ctrl+U",
            when=lambda: chosen() and len(self._selection.ids) == 1,
        )
        pages = self._navigator.pages
        self.confirm = add(
            tr("&Confirm Label"),
            self.labelling.confirm,
            "C",
            "check",
            lambda: chosen() and pages.view == "check",
        )
        pages.mail.doubt.confirmed.connect(self.confirm.trigger)
        self.skip = add(tr("Sk&ip"), None, "N", "skip", lambda: chosen() and pages.view == "teach")
        self.spam.setToolTip(tr("Label as spam: mail that you do not want (S)"))
        self.ham.setToolTip(tr("Label as ham: mail that you want (H)"))
        for action in (self.spam, self.ham, self.no_label, self.confirm, self.skip):
            action.setAutoRepeat(False)  # a key held down must not label mail that nobody saw

    def _define_whereabouts(self, window: QMainWindow, services: Services) -> None:
        add, clearing, chosen = self._add, self._clearing, self._has_selection
        pages, overview = self._navigator.pages, self._navigator.overview

        def moved() -> list[int]:
            return [id for id in self._selection.ids if id in overview.moved]

        self.put_back = add(
            tr("&Put Back in Inbox"),
            lambda: put_back(self._session, window, moved(), services.sync_now),
            when=lambda: not overview.moved.isdisjoint(self._selection.ids),
        )
        self.delete = add(
            tr("De&lete"), clearing.delete, "Del", when=lambda: chosen() and pages.view != "deleted"
        )
        self.undelete = add(
            tr("&Undelete"), clearing.undelete, when=lambda: chosen() and pages.view == "deleted"
        )
        self.erase = add(tr("&Erase and Forget…"), clearing.erase, "Shift+Del", when=chosen)

    def _define_help(self) -> None:
        add, dialogs = self._add, self.dialogs
        self.manual = add(tr("Hamlight &Manual"), dialogs.manual, "F1")
        self.shortcuts = add(tr("&Keyboard Shortcuts"), dialogs.shortcuts, "Ctrl+/")
        self.about = add(tr("&About Hamlight"), dialogs.about)
        self.about.setMenuRole(QAction.MenuRole.AboutRole)

    def _add(
        self,
        text: str,
        run: Callable[[], object] | None,
        shortcut: str | Key = "",
        icon_name: str = "",
        when: Condition | None = None,
    ) -> QAction:
        action = QAction(text, self)
        if isinstance(shortcut, str):
            action.setShortcut(shortcut)
        else:
            action.setShortcuts(shortcut)
        if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            action.setToolTip(f"{action.iconText()} ({keys})")
        if icon_name:
            action.setIcon(icon(icon_name))
        if run:
            action.triggered.connect(lambda: run())
        if when:
            self._conditions[action] = when
        return action

    def _enable(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def _is_open(self) -> bool:
        return self._session.state is not None

    def _is_own(self) -> bool:
        return self._is_open() and not self._session.is_sample

    def _is_listing(self) -> bool:
        pages = self._navigator.pages
        return pages.currentWidget() is pages.mail

    def _has_selection(self) -> bool:
        return self._is_open() and bool(self._selection.ids)


def _copy() -> None:
    focused = QApplication.focusWidget()
    if isinstance(focused, QLineEdit | QTextEdit):
        focused.copy()
