"""The fields that say where an account is and how to sign in. An address fills in most of them."""

from contextlib import suppress

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QHBoxLayout, QLineEdit, QWidget

from nbcore.account_values import USUAL_PORTS, AccountError, Server, SignIn
from nbcore.imap import provider_table, providers
from ..widgets.basic import button, label
from ..wording import tr
from .password import password_field


class ServerForm(QWidget):
    changed = Signal()

    def __init__(self, stored: Server | None) -> None:
        super().__init__()
        self._found = ""  # the key of the provider that the address named
        server = stored or Server("", "")
        self.username = QLineEdit(server.username, placeholderText=tr("Your address, or user name"))
        self.provider = _choice({"": tr("Other")} | _provider_names())
        self.host = QLineEdit(server.host, placeholderText="imap.example.org")
        self.sign_in = _choice({"password": tr("An app password"), "oauth": tr("Your browser")})
        self.password = password_field()
        self.client_id = QLineEdit(server.client_id)
        self.client_secret = QLineEdit()
        self.security = _choice({"tls": "TLS", "starttls": "STARTTLS"})
        self.port = QLineEdit(str(server.port))
        numbers = QIntValidator(1, 65535, self)
        numbers.setLocale(QLocale.c())
        self.port.setValidator(numbers)
        self.certificate = QLineEdit(server.certificate)
        self.certificate.setPlaceholderText(tr("Only for a server of your own"))
        self._advice = label(wrap=True)
        self._advice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._lay_out()
        self._has_more = bool(server.certificate) or server.port != USUAL_PORTS["tls"]
        if stored:
            self._show_stored(stored)
        self.username.textChanged.connect(self._find_provider)
        self.provider.currentIndexChanged.connect(self._fill_in_server)
        self.security.currentIndexChanged.connect(self._suggest_port)
        for signal in (
            self.host.textChanged,
            self.client_id.textChanged,
            self.sign_in.currentIndexChanged,
        ):
            signal.connect(self._arrange)
        self._arrange()

    def server(self) -> Server:
        server = Server(
            self.host.text().strip(),
            self.username.text().strip(),
            int(self.port.text()) if self.port.text().isdecimal() else 0,
            self.security.currentData(),
            self.certificate.text().strip(),
        )
        provider = providers.of_server(server)
        if not provider or not provider.authority:
            return server
        sign_in: SignIn = self.sign_in.currentData() if provider.password else "oauth"
        return providers.signing_in(server, sign_in, self.client_id.text().strip())

    def show_more(self) -> None:
        self._has_more = True
        self._arrange()

    def _lay_out(self) -> None:
        self._more = button(tr("&More Settings"), self.show_more, "link")
        self._chooser = QHBoxLayout()
        self._chooser.addWidget(self.certificate)
        self._chooser.addWidget(button(tr("Ch&oose…"), self._choose_certificate))
        certificate = label(tr("Cer&tificate:"))
        certificate.setBuddy(self.certificate)
        letter = self.fontMetrics().averageCharWidth()
        margin = label()  # so that the fields keep their place as rows come and go
        margin.setMinimumWidth(letter * 16)
        self._advice.setMinimumWidth(letter * 58)
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setSpacing(8)
        form.addRow(tr("&Address:"), self.username)
        form.addRow(tr("Pro&vider:"), self.provider)
        form.addRow(tr("&Server:"), self.host)
        form.addRow(tr("Sign in &with:"), self.sign_in)
        form.addRow("", self._advice)
        form.addRow(tr("&Password:"), self.password)
        form.addRow(tr("Client &id:"), self.client_id)
        form.addRow(tr("&Client secret:"), self.client_secret)
        form.addRow(tr("S&ecurity:"), self.security)
        form.addRow(tr("Po&rt:"), self.port)
        form.addRow(certificate, self._chooser)
        form.addRow(margin, self._more)
        form.setAlignment(self._more, Qt.AlignmentFlag.AlignLeft)

    def _show_stored(self, server: Server) -> None:
        provider = providers.of_server(server)
        _choose(self.provider, provider.key if provider else "")
        _choose(self.sign_in, server.sign_in)
        _choose(self.security, server.security)
        for field in self.username, self.provider, self.host:
            field.setEnabled(False)
        for field in self.password, self.client_secret:
            field.setPlaceholderText(tr("Unchanged"))

    def _find_provider(self) -> None:
        """A provider or server that the user chose is left alone."""
        found = ""
        with suppress(AccountError):
            found = providers.find(self.username.text()).key
        is_ours = self.host.text() == (providers.named(self._found).host if self._found else "")
        if is_ours and self.provider.currentData() == self._found:
            _choose(self.provider, found)
            self._found = found
        self._arrange()

    def _fill_in_server(self) -> None:
        key = self.provider.currentData()
        server = providers.named(key).server("") if key else Server("", "")
        _choose(self.sign_in, server.sign_in)
        self.host.setText(server.host)
        self._arrange()

    def _arrange(self) -> None:
        server = self.server()
        provider = providers.of_server(server)
        authority = provider.authority if provider else None
        is_oauth = server.sign_in == "oauth"
        is_built_in = authority and server.client_id and server.client_id == authority.client_id
        self._advice.setText(self._advise(server))
        rows: list[tuple[QWidget, object]] = [
            (self.sign_in, provider and provider.password and authority),
            (self._advice, self._advice.text()),
            (self.password, not is_oauth),
            (self.client_id, is_oauth and (self._has_more or not is_built_in)),
            (self.client_secret, providers.needs_client_secret(server)),
            (self.security, self._has_more),
            (self.port, self._has_more),
            (self._more, not self._has_more),
        ]
        for field, is_wanted in rows:
            self._form.setRowVisible(field, bool(is_wanted))
        self._form.setRowVisible(self._chooser, self._has_more)
        self.changed.emit()

    def _advise(self, server: Server) -> str:
        if not server.host and "." in server.username.partition("@")[2][:-1]:
            try:
                providers.find(server.username)
            except AccountError as error:
                return str(error)
        return providers.advice(server)

    def _suggest_port(self) -> None:
        if self.port.text() in ("", *map(str, USUAL_PORTS.values())):
            self.port.setText(str(USUAL_PORTS[self.security.currentData()]))

    def _choose_certificate(self) -> None:
        kinds = tr("Certificates (*.pem *.crt);;All files (*)")
        if path := QFileDialog.getOpenFileName(self, tr("Certificate to Trust"), "", kinds)[0]:
            self.certificate.setText(path)


def _provider_names() -> dict[str, str]:
    return {provider.key: provider.name for provider in provider_table.PROVIDERS}


def _choice(names: dict[str, str]) -> QComboBox:
    choice = QComboBox()
    for value, name in names.items():
        choice.addItem(name, value)
    return choice


def _choose(choice: QComboBox, value: str) -> None:
    choice.setCurrentIndex(choice.findData(value))
