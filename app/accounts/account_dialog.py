"""Adds an account, or changes how one is reached. Nothing is saved until it has signed in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import (
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QWidget,
)

from nbcore import Library
from nbcore.account_values import USUAL_PORTS, Account, NoPasswordError, Server
from nbcore.imap import account_sync, passwords
from ..core.session import LibrarySession
from ..core.threads import run_on_thread
from ..widgets.basic import button, label
from ..widgets.dialogs import MessageDialog
from ..wording import tr
from .password import password_field, where_passwords_go

Role = QDialogButtonBox.ButtonRole


class AccountDialog(MessageDialog):
    def __init__(
        self,
        session: LibrarySession,
        parent: QWidget,
        account: Account | None,
        saved: Callable[[Account, str], object],
    ) -> None:
        heading = tr("Edit Account") if account else tr("Add an IMAP Account")
        text = tr("Hamlight reads mail without marking it read, and moves none until you say so.")
        super().__init__(parent, heading, text)
        self.setWindowTitle(heading)
        self._session = session
        self._account = account
        self._saved = saved
        self._add_fields(account.server if account else Server("", ""))
        self._outcome = label(where_passwords_go(), "muted", wrap=True)
        self._outcome.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.details.addWidget(self._outcome)
        test = button(tr("&Test Connection"), partial(self._test, self._show_success))
        save = self.buttons.addButton(tr("Save") if account else tr("Add"), Role.AcceptRole)
        save.setDefault(True)
        self.buttons.addButton(test, Role.ResetRole)
        self.buttons.addButton(tr("Cancel"), Role.RejectRole).setAutoDefault(False)
        self._actions = test, save
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 80)
        (self.password if account else self.username).setFocus()

    def accept(self) -> None:
        self._test(self._save)

    def _add_fields(self, server: Server) -> None:
        self.username = QLineEdit(server.username, placeholderText=tr("Usually your address"))
        self.password = password_field()
        self.host = QLineEdit(server.host, placeholderText="imap.example.org")
        self.security = QComboBox()
        self.security.addItem("TLS", "tls")
        self.security.addItem("STARTTLS", "starttls")
        self.security.setCurrentIndex(self.security.findData(server.security))
        self.security.currentIndexChanged.connect(self._suggest_port)
        self.port = QLineEdit(str(server.port))
        numbers = QIntValidator(1, 65535, self)
        numbers.setLocale(QLocale.c())
        self.port.setValidator(numbers)
        self.certificate = QLineEdit(server.certificate)
        self.certificate.setPlaceholderText(tr("Only for a server of your own"))
        chooser = QHBoxLayout()
        chooser.addWidget(self.certificate)
        chooser.addWidget(button(tr("Ch&oose…"), self._choose_certificate))
        if self._account:
            self.username.setEnabled(False)
            self.host.setEnabled(False)
            self.password.setPlaceholderText(tr("Unchanged"))
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setSpacing(8)
        form.addRow(tr("&User name:"), self.username)
        form.addRow(tr("&Password:"), self.password)
        form.addRow(tr("&Server:"), self.host)
        form.addRow(tr("S&ecurity:"), self.security)
        form.addRow(tr("Po&rt:"), self.port)
        name = label(tr("&Certificate:"))
        name.setBuddy(self.certificate)
        form.addRow(name, chooser)
        self.details.addLayout(form)

    def _suggest_port(self) -> None:
        if self.port.text() in ("", *map(str, USUAL_PORTS.values())):
            self.port.setText(str(USUAL_PORTS[self.security.currentData()]))

    def _choose_certificate(self) -> None:
        kinds = tr("Certificates (*.pem *.crt);;All files (*)")
        if path := QFileDialog.getOpenFileName(self, tr("Certificate to Trust"), "", kinds)[0]:
            self.certificate.setText(path)

    def _test(self, then: Callable[[Server, str, str | None], object]) -> None:
        server = Server(
            self.host.text().strip(),
            self.username.text().strip(),
            int(self.port.text()) if self.port.text().isdecimal() else 0,
            self.security.currentData(),
            self.certificate.text().strip(),
        )
        typed, account = self.password.text(), self._account

        def test() -> tuple[str, str | None]:
            password = typed or (account and passwords.recall(account.server))
            if not password:
                raise NoPasswordError(tr("Enter the password."))
            return password, account_sync.find_junk(server, password)

        self._say(tr("Connecting…"), busy=True)
        run_on_thread(self, test, lambda found: then(server, *found), self._show_failure)

    def _show_success(self, server: Server, password: str, junk: str | None) -> None:
        if junk:
            self._say(tr("Signed in. The Junk folder is “{name}”.").format(name=junk))
        else:
            self._say(tr("Signed in. To move spam, first make a Junk folder in your mail program."))

    def _show_failure(self, error: Exception) -> None:
        self._say(str(error), "error")

    def _save(self, server: Server, password: str, junk: str | None) -> None:
        old = self._account

        def store(library: Library) -> Account:
            if old is None:
                return library.accounts.add(server)
            library.accounts.change(old.id, server)
            return library.accounts.get(old.id)

        def keep_password() -> None:
            if old:
                passwords.forget(old.server)
            passwords.remember(server, password)

        def finish(account: Account) -> None:
            run_on_thread(self, keep_password)
            self._saved(account, password)
            self.done(self.DialogCode.Accepted)

        self._session.run(store, finish, failed=self._show_failure, owner=self)

    def _say(self, text: str, role: str = "body", busy: bool = False) -> None:
        self._outcome.setText(text)
        self._outcome.setProperty("role", role)
        self._outcome.style().polish(self._outcome)
        if busy and self.focusWidget() in self._actions:
            self.password.setFocus()  # or Qt would pass it on to Cancel
        for action in self._actions:
            action.setEnabled(not busy)
