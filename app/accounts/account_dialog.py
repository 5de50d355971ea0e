"""Connects an account, changes it, or renews its sign-in. Nothing is saved until it signs in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from nbcore import Library
from nbcore.account_values import Account, FolderChoice, PasswordError, Server
from nbcore.imap import passwords, providers
from nbcore.imap.folders import RemoteFolder
from ..core.session import LibrarySession
from ..core.threads import run_on_thread
from ..widgets.basic import button, label
from ..widgets.dialogs import MessageDialog
from ..wording import tr
from .folder_table import FolderTable
from .password import where_secrets_go
from .server_form import ServerForm
from .sign_in_attempt import SignInAttempt

Role = QDialogButtonBox.ButtonRole


class AccountDialog(MessageDialog):
    """`renewal` says why an account must sign in again. Its folders are then left as they are."""

    def __init__(
        self,
        session: LibrarySession,
        parent: QWidget,
        account: Account | None,
        saved: Callable[[Account, str], object],
        renewal: str = "",
    ) -> None:
        heading = tr("Edit Account") if account else tr("Connect an Account")
        heading = tr("Sign In Again") if renewal else heading
        text = tr("Hamlight marks no mail as read, and moves none until you say so.")
        super().__init__(parent, heading, renewal or text)
        self.setWindowTitle(heading)
        self._session = session
        self._account = account
        self._saved = saved
        self._is_renewal = bool(renewal)
        self._attempt: SignInAttempt | None = None
        self._signed_in: tuple[Server, str] | None = None
        self._url = ""
        self.form = ServerForm(account.server if account else None)
        self.folders = FolderTable()
        self._outcome = label(wrap=True)
        for part in self.form, self._outcome:
            self.details.addWidget(part)
        self.folders.put_in(self)
        self.folders.hide()
        self._next = self.buttons.addButton("", Role.AcceptRole)
        self._next.setDefault(True)
        self._copy = button(
            tr("Copy &Link"), lambda: QGuiApplication.clipboard().setText(self._url)
        )
        self.buttons.addButton(self._copy, Role.ResetRole)
        refusal = tr("Not Now") if renewal else tr("Cancel")
        self.buttons.addButton(refusal, Role.RejectRole).setAutoDefault(False)
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 86)
        self.form.changed.connect(self._start_over)
        self.finished.connect(self._give_up)
        self._start_over()
        has_password = self.form.password.isVisibleTo(self)
        first = self.form.password if has_password else self._next
        (first if account else self.form.username).setFocus()

    def accept(self) -> None:
        if self._signed_in:
            self._save(*self._signed_in, self.folders.choices())
            return
        self._give_up()
        server, form = self.form.server(), self.form
        typed = form.password.text() if server.sign_in == "password" else ""
        if providers.needs_client_secret(server):
            typed = form.client_secret.text().strip()
        self._attempt = attempt = SignInAttempt(self)
        attempt.browser_needed.connect(self._open_browser)
        attempt.browser_done.connect(partial(self._say, tr("Connecting…"), busy=True))
        attempt.succeeded.connect(self._succeed)
        attempt.failed.connect(self._fail)
        self._say(tr("Connecting…"), busy=True)
        attempt.start(server, typed, self._account.server if self._account else None)

    def _give_up(self) -> None:
        if self._attempt:
            self._attempt.cancel()
            self._attempt = None

    def _start_over(self) -> None:
        self._give_up()
        server = self.form.server()
        needs_browser = server.sign_in == "oauth" and (self._is_renewal or not self._account)
        verb = tr("Sign In") if self._is_renewal or not self._account else tr("Continue")
        self._next.setText(tr("Sign In with Browser") if needs_browser else verb)
        self._say(where_secrets_go(server), "muted")

    def _open_browser(self, url: str) -> None:
        self._url = url
        if QDesktopServices.openUrl(QUrl(url)):
            self._say(tr("Waiting for you to sign in, in your browser…"))
        else:
            self._say(tr("No browser opened. Copy the link into a browser on this computer."))
        self._copy.show()

    def _succeed(self, server: Server, secret: str, folders: list[RemoteFolder]) -> None:
        account = self._account

        def offer(chosen: dict[str, FolderChoice]) -> None:
            self._signed_in = server, secret
            self.form.hide()
            self.folders.offer(folders, chosen)
            self.folders.show()
            self.folders.setFocus()
            self._next.setText(tr("Save") if account else tr("Add Account"))
            self._say(_about(folders))

        if self._is_renewal:
            self._save(server, secret, {})
        elif account:
            self._session.read(
                lambda library: library.accounts.folders(account.id), offer, owner=self
            )
        else:
            offer({})

    def _fail(self, error: Exception) -> None:
        server = self.form.server()
        if server.host and not providers.of_server(server) and not isinstance(error, PasswordError):
            self.form.show_more()  # the port or the certificate may be at fault
        self._say(str(error), "error")

    def _save(self, server: Server, secret: str, chosen: dict[str, FolderChoice]) -> None:
        old = self._account

        def store(library: Library) -> Account:
            if old is None:
                return library.accounts.add(server, chosen)
            library.accounts.change(old.id, server)
            library.accounts.choose_folders(old.id, chosen)
            return library.accounts.get(old.id)

        def keep_secret() -> None:
            if old and old.server != server:
                passwords.forget(old.server)
            passwords.remember(server, secret)

        def finish(account: Account) -> None:
            run_on_thread(self, keep_secret)
            self._saved(account, secret)
            self.done(self.DialogCode.Accepted)

        def failed(error: Exception) -> None:
            self._say(str(error), "error")

        self._next.setEnabled(False)
        self._session.run(store, finish, failed=failed, owner=self)

    def _say(self, text: str, role: str = "body", busy: bool = False) -> None:
        self._outcome.setText(text)
        self._outcome.setProperty("role", role)
        self._outcome.style().polish(self._outcome)
        self._copy.hide()
        if busy and self._next.hasFocus():
            self.setFocus()  # or Qt would pass it on to Cancel
        self._next.setEnabled(not busy)
        QTimer.singleShot(0, self, self._fit)  # once the form has laid out its rows

    def _fit(self) -> None:
        self.resize(self.width(), self.heightForWidth(self.width()))


def _about(folders: list[RemoteFolder]) -> str:
    text = tr(
        "Signed in. Choose the folders to read. Tick “All ham” for any, such as Archive, "
        "that holds only mail that you want: Hamlight will learn from it."
    )
    if any(folder.role == "junk" for folder in folders):
        return text
    return f"{text} {tr('To move spam, first make a Junk folder in your mail program.')}"
