"""Asks for a password that the keyring lacks, or that the server has refused."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from nbcore.account_values import Server
from nbcore.imap import passwords
from ..core.threads import run_on_thread
from ..widgets.dialogs import MessageDialog
from ..wording import tr


def password_field() -> QLineEdit:
    field = QLineEdit()
    field.setEchoMode(QLineEdit.EchoMode.Password)
    field.setAccessibleName(tr("Password"))
    return field


def where_secrets_go(server: Server) -> str:
    if server.sign_in == "oauth":
        return tr(
            "Hamlight never sees your password. Its access is kept in the system keyring. "
            "Without one, you sign in each time that it starts."
        )
    return tr(
        "The password is kept in the system keyring. "
        "Without one, Hamlight asks for it each time that it starts."
    )


class PasswordDialog(MessageDialog):
    def __init__(
        self, parent: QWidget, server: Server, refusal: str, entered: Callable[[str], object]
    ) -> None:
        heading = tr("Password for {account}").format(account=server.name)
        super().__init__(parent, heading, refusal or where_secrets_go(server))
        self._server = server
        self._entered = entered
        self.password = password_field()
        self.details.addWidget(self.password)
        sign_in = self.buttons.addButton(tr("Sign In"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(tr("Not Now"), QDialogButtonBox.ButtonRole.RejectRole)
        sign_in.setDefault(True)
        sign_in.setEnabled(False)
        self.password.textChanged.connect(lambda text: sign_in.setEnabled(bool(text)))
        self.password.setFocus()

    def accept(self) -> None:
        server, password = self._server, self.password.text()
        run_on_thread(self, lambda: passwords.remember(server, password))
        self._entered(password)
        super().accept()
