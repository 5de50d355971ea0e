"""A person in front of the main window, who reads what it shows and presses keys and buttons."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from tests.app import driver

SPOKEN = Qt.ItemDataRole.AccessibleTextRole


class User:
    def __init__(self, window):
        self.window = window
        window.resize(1280, 720)
        window.show()
        self.activate()

    def activate(self):
        def is_active():
            self.window.activateWindow()  # each time, since a dialog may have come in between
            return self.window.isActiveWindow()

        driver.wait_until(is_active)
        self.wait()

    def wait(self):
        driver.settle(self.window.session)

    def wait_for_counts(self):
        driver.wait_until(lambda: not self.window.session.state.stats.updating)
        self.wait()

    def quit(self):
        if self.window:
            self.window.shut_down()
            self.window.hide()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None

    # Doing.

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            self.wait()

    def click(self, text):
        driver.click(self.window, text)
        self.wait()

    def answer(self, text):
        """Press a button in the open dialog, and return what the dialog said."""
        dialog = driver.dialog(self.window)
        said = driver.shown_text(dialog)
        driver.click(dialog, text)
        self.activate()
        return said

    def choose(self, *path):
        """Pick from the menus, such as ("Edit", "Undo")."""
        menu = self.window.menuBar()
        for name in path:
            if isinstance(menu, QMenu):
                menu.aboutToShow.emit()
            (action,) = [item for item in menu.actions() if item.text().replace("&", "") == name]
            assert action.isEnabled(), f"{name} is disabled"
            menu = action.menu()
        action.trigger()
        self.wait()

    def go_to(self, place):
        views = self.named("Views")
        (item,) = views.findItems(place, Qt.MatchFlag.MatchExactly)
        self.click_item(views, views.indexFromItem(item))
        self.window.navigator.focus_page()

    def click_item(self, view, index):
        centre = view.visualRect(index).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=centre)
        self.wait()

    def search(self, text):
        self.press("Ctrl+F")
        self.named("Search mail").setText(text)
        self.press("Return")

    # Looking.

    def named(self, name):
        parts = [part for part in self.window.findChildren(QWidget) if part.isVisible()]
        (found,) = [part for part in parts if part.accessibleName() == name]
        return found

    @property
    def sees(self):
        return driver.shown_text(self.window)

    @property
    def subject(self):
        return self.named("Subject").toPlainText()

    @property
    def listed(self):
        return self.named("Messages").model().rowCount()

    @property
    def rows(self):
        """The first few rows, as a screen reader speaks them."""
        model = self.named("Messages").model()
        return [model.index(row).data(SPOKEN) or "" for row in range(min(model.rowCount(), 8))]

    @property
    def evidence(self):
        evidence_list = self.named("Evidence")
        return [evidence_list.item(row).text() for row in range(evidence_list.count())]

    def count_of(self, place):
        (item,) = self.named("Views").findItems(place, Qt.MatchFlag.MatchExactly)
        return item.data(Qt.ItemDataRole.AccessibleDescriptionRole)
