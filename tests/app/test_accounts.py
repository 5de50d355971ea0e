# ruff: noqa: F811
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from app.services import account_sync as sync
from app.services import folder_watching as watching
from app.services import tray
from nbcore.imap import account_sync, passwords
from nbcore.operations import move_planning
from nbcore.sources import RawMessage
from tests import mailbag
from tests.app import driver
from tests.dovecot import JUNK, PASSWORD, dovecot, mail, memory_keyring  # noqa: F401
from tests.nbcore.imap.syncing import Synced, ham, row_of, spam


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(sync, "MOVE_AFTER_MILLISECONDS", 10)
    monkeypatch.setattr(watching, "SETTLE_MILLISECONDS", 10)


@pytest.fixture
def account(trained, mail):
    """One that is moving spam, with its password in the keyring."""
    synced = Synced(trained, mail)
    synced.sync()
    synced.start_moving()
    passwords.remember(mail.server, PASSWORD)
    return synced


def wait_for(widget, text):
    driver.wait_until(lambda: text in driver.shown_text(widget))


def dialog_saying(user, text):
    driver.wait_until(lambda: text in driver.shown_text(driver.dialog(user.window)))
    return driver.dialog(user.window)


def open_settings(user, tab):
    user.choose("Edit", "Settings…")
    settings = driver.dialog(user.window)
    names = [settings.tabs.tabText(number) for number in range(settings.tabs.count())]
    settings.tabs.setCurrentIndex(names.index(tab))
    return settings


def column(table, number):
    return [table.topLevelItem(row).text(number) for row in range(table.topLevelItemCount())]


def fill_in(form, server, password):
    driver.click(form, "More Settings")
    form.username.setText(server.username)
    form.password.setText(password)
    form.host.setText(server.host)
    form.port.setText(str(server.port))
    form.certificate.setText(server.certificate)


def test_an_account_from_adding_to_putting_a_message_back(user, mail, trained):
    mail.deliver(
        spam("<b>Prize</b>"),
        mailbag.message("Wanted", " ".join(mailbag.SPAM_WORDS[:12] * 2)),
        ham("Lunch"),
    )
    mail.deliver(ham("Hello", to="ana@example.org"), folder="Outgoing")
    settings = open_settings(user, "Accounts")
    driver.click(settings, "Add Account…")
    dialog = dialog_saying(user, "Connect an Account")
    fill_in(dialog.form, mail.server, "wrong")
    driver.click(dialog, "Sign In")
    wait_for(dialog, "refused the user name or password")
    dialog.form.password.setText(PASSWORD)
    driver.click(dialog, "Sign In")
    wait_for(dialog, "Signed in.")
    assert trained.accounts.all() == []
    driver.click(dialog, "Add Account")
    wait_for(user.window, "Trust People I Have Written To…")
    driver.wait_until(lambda: passwords.recall(mail.server) == PASSWORD)
    user.wait()
    assert mail.subjects(JUNK) == []

    driver.click(settings, "Move Spam to Junk…")
    wait_for(user.window, "2 messages would move")
    user.activate()
    if user.subject != "Wanted":
        user.press("J")
    user.press("H")
    user.click("Turn Moving On")
    user.answer("Not Now")
    wait_for(user.window, "Moved 1 message to Junk.")
    assert mail.subjects(JUNK) == ["<b>Prize</b>"]
    driver.wait_until(lambda: user.count_of("Moved to Junk") == "1 message, 1 new")

    settings = open_settings(user, "Accounts")
    driver.click(settings, "Remove…")
    driver.click(dialog_saying(user, "No mail or label is removed"), "Remove")
    driver.wait_until(lambda: not passwords.recall(mail.server) and not trained.accounts.all())


def test_a_click_is_stored_while_a_server_is_silent(account, open_window, monkeypatch):
    def never_answer(id, connection, *rest):
        waiting.append(id)
        connection._client.socket().recv(1)

    waiting = []
    monkeypatch.setattr(account_sync, "sync", never_answer)
    user = open_window(account.library.path)
    driver.wait_until(lambda: waiting)
    user.go_to("Unlabelled")
    user.press("J", "S")
    assert account.library.stats().spam == 31


def test_a_click_moves_its_message(account, open_window):
    account.mail.deliver(ham("Tiresome", date="Mon, 1 Jun 2026 09:00:00 +0000"))
    account.sync()
    user = open_window(account.library.path)
    user.search("Tiresome")
    user.press("J", "S")
    wait_for(user.window, "Moved 1 message to Junk.")
    assert account.mail.subjects(JUNK) == ["Tiresome"]


def test_a_password_is_asked_for_until_it_is_right(account, open_window):
    passwords.forget(account.mail.server)
    account.mail.deliver(spam("Prize"))
    user = open_window(account.library.path)
    for said, typed in [("system keyring", "wrong"), ("refused", PASSWORD)]:
        prompt = dialog_saying(user, said)
        prompt.password.setText(typed)
        driver.click(prompt, "Sign In")
    wait_for(user.window, "Moved 1 message to Junk.")


def test_a_burst_asks_before_it_moves(account, open_window):
    account.mail.deliver(*mailbag.spam(move_planning.BURST_FLOOR + 5, start=100))
    user = open_window(account.library.path)
    wait_for(user.window, "Paused")
    user.click("Review…")
    wait_for(user.window, "25 messages would move")
    assert account.mail.subjects(JUNK) == []
    user.click("Move These and Go On")
    driver.wait_until(lambda: account.mail.subjects() == [])


def test_trouble_with_an_account_is_said_and_can_be_put_right(account, open_window):
    server = account.mail.server
    account.library.accounts.change(account.id, replace(server, certificate=""))
    user = open_window(account.library.path)
    settings = open_settings(user, "Accounts")
    wait_for(settings, "cannot be trusted")
    driver.click(settings, "Edit…")
    dialog = dialog_saying(user, "Edit Account")
    dialog.form.certificate.setText(server.certificate)
    account.mail.deliver(spam("Prize"))
    driver.click(dialog, "Continue")
    wait_for(dialog, "Signed in.")
    driver.click(dialog, "Save")
    wait_for(user.window, "Moved 1 message to Junk.")
    driver.wait_until(lambda: passwords.recall(server) == PASSWORD)


def test_a_watched_mailbox_is_followed_through_a_rewrite(user, tmp_path, monkeypatch):
    def wait_for_new(count):
        driver.wait_until(lambda: user.window.session.state.stats.messages == 100 + count)

    (folder := tmp_path / "Mail").mkdir()
    (folder / "Inbox").write_bytes(mailbag.mbox([ham("First")]))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    settings = open_settings(user, "Watched Folders")
    driver.click(settings, "Watch a Folder…")
    wait_for_new(1)
    (tmp_path / "compacted").write_bytes(mailbag.mbox([ham("Second")]))
    (tmp_path / "compacted").replace(folder / "Inbox")
    wait_for_new(2)
    with (folder / "Inbox").open("ab") as file:
        file.write(mailbag.mbox([ham("Third")]))
    wait_for_new(3)
    driver.click(settings, "Stop Watching")
    user.wait()
    assert column(user.named("Watched folders"), 0) == []


def test_rules_are_made_removed_and_offered(trained, open_window, tmp_path):
    (tmp_path / "Sent").write_bytes(mailbag.mbox([ham("Hello", to="ana@example.org")]))
    trained.import_mail([tmp_path / "Sent"])
    user = open_window(trained.path)
    settings = open_settings(user, "Sender Rules")
    user.wait()
    for sender in ("not a sender", "casino.example"):
        user.named("Address or domain").setText(sender)
        driver.click(settings, "Always Spam")
        user.wait()
        assert ("neither an address" in driver.shown_text(settings)) == (" " in sender)
    driver.click(settings, "Trust People I Have Written To…")
    driver.click(dialog_saying(user, "Trust 1 person?"), "Trust")
    user.wait()
    assert column(user.named("Sender rules"), 0) == ["ana@example.org", "casino.example"]
    driver.click(settings, "Remove")
    user.wait()
    assert trained.rules.all() == {"casino.example": "spam"}


def test_a_view_is_exported_less_its_stubs(trained, open_window, tmp_path, monkeypatch):
    trained.receive([RawMessage(ham("Cut short"), "stub.eml", stub=True)])
    user = open_window(trained.path)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (f"{tmp_path}/Out", ""))
    user.go_to("Unlabelled")
    user.choose("File", "Export This View…")
    driver.click(
        driver.dialog(user.window), "A folder of .eml files, for Outlook or any other program"
    )
    user.answer("Export…")
    wait_for(user.window, "Left out 1 message that had been only partly downloaded. Exported 40")
    assert len(list(tmp_path.glob("Out/*.eml"))) == 40


def test_the_tray_mentions_only_unsure_mail(trained, open_window, tmp_path, monkeypatch):
    notices = []
    monkeypatch.setattr(tray.Tray, "isSystemTrayAvailable", staticmethod(lambda: True))
    monkeypatch.setattr(tray.Tray, "showMessage", lambda _, title, text, icon: notices.append(text))
    (inbox := tmp_path / "Inbox").touch()
    trained.watches.add(inbox)
    user = open_window(trained.path)
    settings = open_settings(user, "General")
    option = "Keep sorting from the tray when the window is closed"
    driver.click(settings, option)
    assert not QApplication.quitOnLastWindowClosed()
    monkeypatch.setattr(user.window, "isActiveWindow", lambda: False)
    inbox.write_bytes(mailbag.mbox([spam("Prize"), mailbag.message("Zzz", "qqq", "x@y.test")]))
    driver.wait_until(lambda: notices)
    assert row_of(trained, "Zzz").verdict == "unsure"
    assert notices == ["Unsure about 1 new message."]
    driver.click(settings, option)
    assert QApplication.quitOnLastWindowClosed()
