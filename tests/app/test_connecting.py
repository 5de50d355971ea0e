# ruff: noqa: F811
import socket
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtTest import QTest

from app.accounts.folder_table import HAM, READ
from nbcore.imap import oauth, passwords
from tests.app import driver
from tests.authority import CLIENT_ID, authority, oauth_mail, oauth_servers  # noqa: F401
from tests.dovecot import PASSWORD, memory_keyring  # noqa: F401
from tests.nbcore.imap.syncing import ham


@pytest.fixture
def connecting(open_window, library):
    """The dialog that the welcome page opens."""
    user = open_window(library.path)
    user.click("Connect an Account…")
    return driver.dialog(user.window)


@pytest.fixture
def browser(authority, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: authority.browse(url.url()))


def wait_for(widget, text):
    driver.wait_until(lambda: text in driver.shown_text(widget))


def retype(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)


def enter_address(dialog, server):
    retype(dialog.form.username, server.username)
    driver.click(dialog, "More Settings")
    retype(dialog.form.port, str(server.port))
    retype(dialog.form.certificate, server.certificate)


def tick(table, name, column):
    (item,) = table.findItems(name, Qt.MatchFlag.MatchExactly)
    table.setCurrentItem(item, 0)
    for key in [Qt.Key.Key_Right] * column + [Qt.Key.Key_Space]:
        QTest.keyClick(table, key)


def test_an_address_fills_in_the_server_and_the_advice(connecting):
    form = connecting.form
    for address, host, advice, field in [
        ("ana@gmail.com", "imap.gmail.com", "myaccount.google.com/apppasswords", form.password),
        ("ana@Hotmail.co.uk", "outlook.office365.com", "this copy of Hamlight has", form.client_id),
        ("ana@hotmail.com.example", "", "does not know the server", form.password),
        ("ana@me.com", "imap.mail.me.com", "App-Specific Passwords", form.password),
    ]:
        retype(form.username, address)
        assert form.host.text() == host and advice in driver.shown_text(connecting)
        assert [each for each in (form.password, form.client_id) if each.isVisible()] == [field]


def test_a_chosen_provider_or_server_outlasts_the_address(connecting):
    form = connecting.form
    form.provider.setCurrentText("Microsoft 365")
    retype(form.username, "ana@me.com.example")
    assert (form.server().host, form.server().sign_in) == ("outlook.office365.com", "oauth")
    form.provider.setCurrentText("Other")
    retype(form.host, "mail.example.org")
    retype(form.username, "ana@gmail.com")
    assert (form.server().host, form.server().sign_in) == ("mail.example.org", "password")


def test_from_the_welcome_page_to_mail_through_the_browser(
    browser, oauth_mail, connecting, library
):
    oauth_mail.deliver(ham("Kept"), folder="Archive")
    oauth_mail.deliver(ham("Sent"), folder="Outgoing")
    oauth_mail.deliver(ham("Lunch"))
    enter_address(connecting, oauth_mail.server)
    assert "needs a client id" in driver.shown_text(connecting)
    retype(connecting.form.client_id, CLIENT_ID)
    driver.click(connecting, "Sign In with Browser")
    wait_for(connecting, "Signed in.")
    for name, column in [("Archive", READ), ("Archive", HAM), ("Outgoing", READ), ("INBOX", HAM)]:
        tick(connecting.folders, name, column)
    driver.click(connecting, "Add Account")
    driver.wait_until(lambda: any(account.synced for account in library.accounts.all()))
    assert {row.subject: row.label for row in library.messages()} == {"Kept": "ham", "Lunch": None}
    driver.wait_until(lambda: passwords.recall(library.accounts.get(1).server))


def test_a_withdrawn_sign_in_is_renewed(browser, authority, oauth_mail, open_window, library):
    server = replace(oauth_mail.server, sign_in="oauth", client_id=CLIENT_ID)
    passwords.remember(server, oauth.authorise(server, authority.browse))
    library.accounts.add(server, {"Archive": "skip"})
    authority.refresh_tokens.clear()
    oauth_mail.deliver(ham("Lunch"))
    dialog = driver.dialog(open_window(library.path).window)
    assert "was withdrawn" in driver.shown_text(dialog)
    assert library.accounts.get(1).state == "sign-in"
    driver.click(dialog, "Sign In with Browser")
    driver.wait_until(lambda: library.accounts.get(1).state == "reading" and library.messages())
    driver.wait_until(lambda: passwords.recall(server) in authority.refresh_tokens)
    assert library.accounts.folders(1)["Archive"] == "skip"


def test_editing_changes_folders_and_how_to_sign_in(
    browser, authority, oauth_mail, open_window, library, monkeypatch
):
    authority.offer(monkeypatch, "app-password", needs_secret=True)
    authority.client_secret = "not very secret"
    passwords.remember(oauth_mail.server, PASSWORD)
    library.accounts.add(oauth_mail.server, {"Archive": "ham"})
    user = open_window(library.path)
    user.choose("File", "Accounts…")
    settings = driver.dialog(user.window)
    driver.wait_until(lambda: driver.find_button(settings, "Edit…").isEnabled())
    driver.click(settings, "Edit…")
    dialog = driver.dialog(settings)
    dialog.form.sign_in.setCurrentText("Your browser")
    retype(dialog.form.client_id, CLIENT_ID)
    retype(dialog.form.client_secret, authority.client_secret)
    driver.click(dialog, "Continue")
    wait_for(dialog, "Signed in.")
    tick(dialog.folders, "Outgoing", READ)
    driver.click(dialog, "Save")
    driver.wait_until(lambda: passwords.recall(oauth_mail.server) is None)
    assert library.accounts.get(1).server.sign_in == "oauth"
    chosen = library.accounts.folders(1)
    assert (chosen["Archive"], chosen["Outgoing"]) == ("ham", "skip")


def test_the_link_can_be_copied_and_cancel_stops_the_wait(oauth_mail, connecting, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: False)
    enter_address(connecting, oauth_mail.server)
    retype(connecting.form.client_id, CLIENT_ID)
    driver.click(connecting, "Sign In with Browser")
    wait_for(connecting, "No browser opened")
    driver.click(connecting, "Copy Link")
    asked = dict(parse_qsl(urlsplit(QGuiApplication.clipboard().text()).query))

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", urlsplit(asked["redirect_uri"]).port)) == 0

    assert is_listening()
    driver.click(connecting, "Cancel")
    driver.wait_until(lambda: not is_listening())
