"""The Thunderbird tab of Settings."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget

from nbcore import default_library_path
from nbcore.thunderbird import installing
from ..core.session import LibrarySession
from ..widgets.basic import button, label
from ..widgets.dialogs import MessageDialog, ask, present, tell
from ..wording import tr


class ThunderbirdSection(QWidget):
    def __init__(self, session: LibrarySession) -> None:
        super().__init__()
        self._session = session
        about = tr(
            "The add-on shows verdicts in Thunderbird, marks spam there, and learns from what you"
            " do. It reaches every account that Thunderbird has, with no password, and works"
            " while this window is closed."
        )
        self._state = label(wrap=True)
        self._uninstall = button(tr("&Uninstall…"), self._ask_to_uninstall)
        buttons = QHBoxLayout()
        buttons.addWidget(button(tr("&Add to Thunderbird…"), self._install))
        buttons.addWidget(self._uninstall)
        buttons.addStretch()
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addWidget(label(tr("Hamlight in Thunderbird"), "heading"))
        layout.addWidget(label(about, "muted", wrap=True))
        layout.addWidget(self._state)
        layout.addLayout(buttons)
        layout.addStretch()
        self._show()

    def _show(self) -> None:
        is_installed = installing.is_installed()
        installed = tr("Installed. Once the add-on runs, its accounts are listed under Accounts.")
        self._state.setText(installed if is_installed else tr("Not installed."))
        self._uninstall.setEnabled(is_installed)

    def _install(self) -> None:
        install(self._session, self)
        self._show()

    def _ask_to_uninstall(self) -> None:
        def uninstall() -> None:
            self._session.run(installing.uninstall)
            self._session.read(lambda _: None, lambda _: self._show(), owner=self)

        text = tr(
            "Its accounts and their logs of moves are forgotten. No mail or label is removed."
            " If Thunderbird is closed now, remove the add-on there later."
        )
        ask(self, tr("Uninstall the add-on?"), text, tr("Uninstall"), uninstall)


def install(session: LibrarySession, parent: QWidget) -> None:
    try:
        addon = installing.install(session.path or default_library_path())
    except OSError as error:
        tell(parent, tr("The add-on could not be installed"), str(error))
        return
    text = tr("In Thunderbird, open Add-ons and Themes, and drop this file on it:\n\n{file}")
    if kind := installing.sandbox():
        warning = tr("A {kind} Thunderbird cannot start Hamlight. Use one outside a sandbox.")
        text += "\n\n" + warning.format(kind=kind)
    dialog = MessageDialog(parent, tr("Now give Thunderbird the add-on"), text.format(file=addon))
    dialog.buttons.addButton(tr("Show the File"), QDialogButtonBox.ButtonRole.AcceptRole)
    dialog.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
    dialog.accepted.connect(partial(QDesktopServices.openUrl, QUrl.fromLocalFile(addon.parent)))
    present(dialog)
