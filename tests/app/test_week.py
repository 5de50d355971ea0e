"""A week of mail on Dovecot, followed from the window alone."""

# ruff: noqa: F811
from datetime import UTC, datetime

import pytest
from PySide6.QtCore import Qt

from app.services import account_sync
from app.services.login_item import LoginItem
from nbcore.imap import passwords
from tests import mailbag
from tests.app import driver
from tests.dovecot import JUNK, PASSWORD, dovecot, mail, memory_keyring  # noqa: F401
from tests.nbcore.imap.provider import Provider
from tests.nbcore.imap.syncing import Synced, ham, spam


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(account_sync, "MOVE_AFTER_MILLISECONDS", 10)


@pytest.fixture
def provider(trained, mail):
    mail.deliver(ham("Old news"), spam("Old prize"))
    provider = Provider(mail)
    passwords.remember(provider.server, PASSWORD)
    yield provider
    provider.close()


@pytest.fixture
def filtering(trained, mail, open_window):
    account = Synced(trained, mail)
    account.sync()
    account.start_moving()
    passwords.remember(mail.server, PASSWORD)
    return open_window(trained.path)


def sees(user, text):
    driver.wait_until(lambda: text in user.sees)
    user.wait()


def counts(user, view, text):
    driver.wait_until(lambda: user.count_of(view) == text)
    user.wait()


def open_in(user, view, subject):
    user.go_to(view)
    user.search(subject)
    assert user.subject == subject


def cut(line):
    raise OSError


def test_the_window_tells_the_whole_week(trained, mail, provider, open_window):
    trained.accounts.add(provider.server)
    user = open_window(trained.path)
    sees(user, "Move Spam…")
    assert "Reading only" in user.sees
    user.click("Move Spam…")
    sees(user, "1 message would move now")
    assert user.subject == "Old prize"
    user.click("Turn Moving On")
    assert "Keep filtering?" in user.answer("OK")
    assert LoginItem(trained.path, "linux").is_on()
    sees(user, "because it was judged spam")
    assert f"In {JUNK} at {mail.server.name}. Hamlight moved it to Junk on" in user.sees
    assert "Filtering" in user.sees

    # New mail is marked until it has been looked at.
    user.go_to("All Mail")
    mail.deliver(spam("Voucher"), ham("Lunch"), ham("Sly offer"))
    counts(user, "Inbox", "3 messages, 2 new")
    counts(user, "Moved to Junk", "2 messages, 1 new")
    user.go_to("Inbox")
    assert ["New." in row for row in user.rows] == [True, True, False]
    assert "Old news" in user.rows[2]
    user.go_to(JUNK)
    assert user.listed == 2
    counts(user, "Inbox", "3 messages")

    # An outage, in which mail arrives and the user corrects both kinds of mistake elsewhere.
    provider.on_command = cut
    user.press("Ctrl+R")
    sees(user, "Offline")
    mail.deliver(spam("Jackpot"))
    mail.move("Voucher", JUNK, "INBOX")
    mail.flag("Sly offer", "\\Seen")
    mail.move("Sly offer", "INBOX", JUNK)
    user.quit()
    user = open_window(trained.path)
    sees(user, "Offline")
    provider.on_command = lambda line: line
    user.click("Try Now")
    sees(user, "Filtering")
    counts(user, "Learned Elsewhere", "2 messages")
    sees(user, "Learned from what you did with 2 messages elsewhere.")
    open_in(user, "Inbox", "Voucher")
    sees(user, "and another program took it out")
    user.go_to("Statistics")
    for figure in ("4\nSeen", "1\nRescued", "1\nMissed"):
        assert figure in user.sees

    open_in(user, "Moved to Junk", "Old prize")
    user.choose("Message", "Put Back in Inbox")
    sees(user, "Hamlight put it back on")
    assert "Old prize" in mail.subjects()


def test_older_mail_that_comes_late_is_not_new(filtering, mail):
    mail.deliver(ham("Seen"))
    counts(filtering, "Inbox", "1 message, 1 new")
    filtering.go_to("Inbox")
    filtering.go_to("Spam")
    mail.imap.append("INBOX", ham("Old"), msg_time=datetime(2026, 3, 2, 12, tzinfo=UTC))
    mail.deliver(ham("Fresh"))
    counts(filtering, "Inbox", "3 messages, 1 new")


def test_marking_many_says_how_many_would_move(filtering, mail):
    mail.deliver(ham("One"), ham("Two"))
    counts(filtering, "Inbox", "2 messages, 2 new")
    filtering.go_to("Inbox")
    filtering.press("Ctrl+A", "S")
    assert "2 messages will move from your inbox to Junk." in filtering.answer("Cancel")
    assert mail.subjects() == ["One", "Two"]


@pytest.mark.parametrize(
    "removal",
    [("Edit", "Undo"), ("Message", "Rule for This Sender", "Remove the Rule for garden.example")],
)
def test_ending_a_rule_offers_back_what_it_moved(filtering, mail, removal):
    mail.deliver(ham("One"), ham("Two"))
    counts(filtering, "Inbox", "2 messages, 2 new")
    filtering.go_to("Inbox")
    filtering.choose("Message", "Rule for This Sender", "Always Spam from Anyone at garden.example")
    sees(filtering, "because of your rule for garden.example")
    filtering.choose(*removal)
    assert "Bring 2 messages back from Junk?" in filtering.answer("Bring Back")
    sees(filtering, "Put 2 messages back in the inbox.")
    assert mail.subjects() == ["One", "Two"]


def test_closing_asks_before_it_stops_the_filtering(filtering):
    sees(filtering, "Filtering")
    assert not filtering.window.close()
    assert "Stop filtering?" in filtering.answer("Cancel")
    assert filtering.window.isVisible()


def test_mail_that_the_preview_did_not_show_is_not_agreed_to(trained, mail, open_window):
    mail.deliver(spam("Shown"))
    passwords.remember(Synced(trained, mail).server, PASSWORD)
    user = open_window(trained.path)
    sees(user, "Move Spam…")
    user.click("Move Spam…")
    user.named("Messages").setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    mail.deliver(*mailbag.spam(1, start=100))
    sees(user, "Update List")
    user.click("Turn Moving On")
    sees(user, "2 messages would move now")
    assert trained.accounts.all()[0].moving == "off"


def test_the_view_of_a_removed_account_gives_way(filtering, trained, mail):
    mail.deliver(spam("Prize"))
    sees(filtering, "Moved 1 message")
    counts(filtering, JUNK, "")
    filtering.go_to(JUNK)
    trained.accounts.remove(trained.accounts.all()[0].id)
    sees(filtering, "All Mail")
    assert "Filtering" not in filtering.sees
