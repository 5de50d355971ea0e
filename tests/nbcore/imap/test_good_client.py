"""How little a sync asks of a server, and how it copes with what providers answer."""

import base64
import random
import re
from contextlib import closing
from datetime import UTC, datetime

import pytest

from nbcore.account_values import AccountError
from nbcore.imap import downloading, fetching
from tests import mailbag
from tests.dovecot import JUNK, PASSWORD, Dovecot
from tests.nbcore.imap.provider import Provider
from tests.nbcore.imap.syncing import Synced, ham, row_of, spam


@pytest.fixture
def provider(mail):
    with closing(Provider(mail)) as running:
        yield running


@pytest.fixture
def through(trained, mail, provider):
    return Synced(trained, mail, provider.server)


def notes(count):
    return [mailbag.message(f"Note {n}", "words " * n) for n in range(count)]


def downloads(provider):
    return [line for line in provider.commands if b"BODY.PEEK[]" in line]


def with_scan(subject):
    scan = base64.encodebytes(random.Random(subject).randbytes(1_200_000)).decode()
    file = "Content-Type: application/pdf; name=scan.pdf\nContent-Transfer-Encoding: base64"
    text = "--i\n\nPlain.\n--i\nContent-Type: text/html\n\n<b>Zebra</b>\n--i--"
    inner = f"Content-Type: multipart/alternative; boundary=i\n\n{text}"
    body = f"--b\n{file}\n\n{scan}--b\n{inner}\n--b--"
    return mailbag.message(subject, body, content_type="multipart/mixed; boundary=b")


@pytest.mark.parametrize("capabilities", ["", "IMAP4rev1 MOVE"], ids=["CONDSTORE", "plain"])
def test_a_quiet_pass_costs_the_same_for_any_size(library, capabilities):
    with (
        Dovecot(capabilities) as server,
        server.new_user() as mail,
        closing(Provider(mail)) as line,
    ):
        mail.deliver_in_bulk(mailbag.message(f"Note {n}.") for n in range(2500))
        mail.imap.select_folder("INBOX")
        mail.imap.add_flags(list(range(1, 2400)), ["\\Answered"])
        account = Synced(library, mail, line.server)
        account.sync()
        for change, added in ((None, 0), ("arrival", 1), ("star", 0)):
            if change == "arrival":
                mail.deliver(ham("New"))
            elif change == "star":
                mail.flag("New", "\\Flagged")
            with account.connect() as connection:
                line.size = 0
                assert len(account.sync_over(connection).arrived) == added
                assert line.size < 6000, change  # listing every UID takes over 11,000
        assert account.label("New") == "ham"
        mail.imap.delete_messages([3])
        mail.imap.expunge()
        account.sync()
        assert len(library.ids("inbox")) == 2500


def test_junk_and_recent_mail_come_first_and_new_mail_is_filtered_meanwhile(account, monkeypatch):
    library, mail = account.library, account.mail
    library.accounts.remove(account.id)
    mail.deliver(*notes(12))
    mail.deliver(spam("Old"), folder=JUNK)
    account = Synced(library, mail)
    account.start_moving()
    monkeypatch.setattr(fetching, "BACKLOG_SECONDS", 0)
    monkeypatch.setattr(fetching, "_TURN", 3)
    waiting_when_moved = []

    def progress(done, total):
        if done == 1:
            mail.deliver(spam("New"))
        if account.log():
            waiting_when_moved.append(total - done)

    order = [row.subject for row in library.rows(account.sync(progress=progress).arrived)]
    assert order[:5] == ["Old", "Note 11", "Note 10", "Note 9", "New"] and len(order) == 14
    assert waiting_when_moved[0] > 0


def test_older_spam_that_was_in_no_preview_is_not_moved(trained, mail):
    mail.deliver(spam("Old"))
    account = Synced(trained, mail)
    trained.accounts.start_moving(account.id, [])
    assert account.sync().moved == 0
    account.start_moving()
    assert account.sync().moved == 1


def test_the_days_budget_holds_back_older_mail_and_says_so(through, provider, monkeypatch):
    through.mail.deliver(*notes(9))
    with monkeypatch.context() as small:
        small.setattr(downloading, "BACKLOG_BYTES_A_DAY", 100)
        small.setattr(fetching, "_TURN", 4)
        assert through.sync().waiting == 5
        through.mail.deliver(ham("New"))
        summary = through.sync()
        assert (len(summary.arrived), summary.waiting) == (1, 5)
    summary = through.sync()
    assert (len(summary.arrived), summary.waiting) == (5, 0)


def test_large_attachments_stay_on_the_server(through, provider, tmp_path):
    library, whole = through.library, with_scan("Scan")
    through.mail.deliver(whole)
    (id,) = through.sync().arrived
    assert provider.size < 20_000
    message = library.read(id)
    assert (message.text, message.attachments[0].name) == ("Zebra", "scan.pdf")
    assert library.export([id], tmp_path / "without") == 0
    assert mailbag.add(library, [whole]).added == 0
    assert library.raw(id) == whole and library.export([id], tmp_path / "with") == 1


def test_mail_that_was_moved_or_renumbered_is_not_fetched_again(through, provider):
    through.mail.deliver(*notes(3))
    through.sync()
    provider.commands.clear()
    through.mail.move("Note 1", "INBOX", "Archive")
    through.mail.renumber("INBOX")
    through.sync()
    assert downloads(provider) == []
    assert [each.folder for each in row_of(through.library, "Note 1").folders] == ["Archive"]


def test_another_message_of_the_same_size_and_time_is_fetched(account):
    for subject, folder in (("One", "INBOX"), ("Two", "Archive")):
        account.mail.imap.append(folder, ham(subject), msg_time=datetime(2026, 1, 1, tzinfo=UTC))
        assert len(account.sync().arrived) == 1


def test_gmail_gives_a_message_once_for_all_its_labels(through, provider):
    provider.on_command = lambda line: line.replace(b" X-GM-MSGID", b"")
    provider.on_reply = lambda line: re.sub(rb"RFC822.SIZE (\d+)", rb"\g<0> X-GM-MSGID 7\1", line)
    provider.offer(b"X-GM-EXT-1")
    through.mail.imap.create_folder("Work")
    for label in ("INBOX", "Archive", "Work"):
        through.mail.deliver(*notes(3), folder=label)
    assert len(through.sync().arrived) == 3
    assert len([line for line in provider.commands if b"BODY.PEEK" in line]) == 1
    assert len(row_of(through.library, "Note 1").folders) == 3


def test_a_server_that_is_over_quota_is_left_alone(through, provider, hamlight):
    refusal = b"NO [OVERQUOTA] Account exceeded command or bandwidth limits."
    provider.on_command = lambda line: provider.answer(line, refusal) if b".PEEK" in line else line
    through.mail.deliver(*notes(5))
    for _ in range(2):
        done = hamlight("sync", "--password-stdin", input=PASSWORD)
        assert done.returncode == 1 and "exceeded command or bandwidth" in done.stderr
        assert len(downloads(provider)) == 1
    account = through.library.accounts.get(through.id)
    assert (account.state, account.waiting) == ("offline", 5)


@pytest.mark.parametrize("says_where", [True, False])
def test_a_search_that_is_answered_in_part_is_carried_on(through, provider, says_where):
    stopped_at = []

    def limit(line):
        if line.startswith(b"* SEARCH") and len(uids := line.split()[2:]) > 4:
            stopped_at.append(uids[-4])
            return b"* SEARCH %b\r\n" % b" ".join(uids[-4:])
        if stopped_at and b" OK " in line:
            where = b" " + stopped_at.pop()
            return line.replace(b" OK ", b" OK [MESSAGELIMIT 4%b] " % (where * says_where), 1)
        return line

    provider.on_reply = limit
    through.mail.deliver(*notes(11))
    summary = through.sync()
    assert (len(summary.arrived), summary.waiting, summary.skipped) == (11, 0, [])


def test_a_folder_of_which_the_server_shows_only_the_newest_is_named(
    through, provider, monkeypatch
):
    monkeypatch.setattr("nbcore.imap.connection._MOST_SHOWN", 3)
    provider.offer(b"MESSAGELIMIT=1000")
    through.mail.deliver(*notes(3))
    assert through.sync().skipped == [("INBOX", "the server shows only its newest 3")]


@pytest.mark.parametrize(("name", "is_read"), [(b"R&D &Ag-", True), (b"Caf\xe9", False)])
def test_one_badly_encoded_folder_name_costs_no_other_folder(through, provider, name, is_read):
    through.mail.imap.create_folder("Odd")
    through.mail.deliver(ham("Inside"), folder="Odd")
    through.mail.deliver(ham("Outside"))
    provider.on_reply = lambda line: re.sub(rb"^(\* LIST .*) Odd", rb'\1 "%b"' % name, line)
    provider.on_command = lambda line: line.replace(name, b"Odd")
    summary = through.sync()
    assert (len(summary.arrived), len(summary.skipped)) == (1 + is_read, not is_read)


def test_with_neither_move_nor_uidplus_nothing_is_moved_or_expunged(trained):
    with Dovecot("IMAP4rev1") as server, server.new_user() as mail:
        account = Synced(trained, mail)
        account.sync()
        account.start_moving()
        mail.deliver(spam("Prize"))
        mail.deliver(ham("Theirs"), flags=["\\Deleted"])
        with pytest.raises(AccountError, match="neither MOVE nor UIDPLUS"):
            account.sync()
        assert mail.contents() == [("Prize", []), ("Theirs", ["\\Deleted"])]


def test_folders_can_be_left_out_or_taken_as_ham(account):
    accounts, mail = account.library.accounts, account.mail
    mail.imap.create_folder("Private")
    accounts.choose_folders(account.id, {"Private": "skip"})
    mail.deliver(ham("Secret"), folder="Private")
    mail.deliver(ham("Filed"), folder="Archive")
    assert len(account.sync().arrived) == 1 and account.label("Filed") is None
    accounts.choose_folders(account.id, {"Archive": "ham"})
    account.sync()
    assert account.label("Filed") == "ham"
    assert accounts.folders(account.id).items() >= {("Private", "skip"), ("INBOX", "read")}
    with pytest.raises(AccountError, match="always read"):
        accounts.choose_folders(account.id, {JUNK: "ham"})
