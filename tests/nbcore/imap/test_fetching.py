from datetime import UTC, datetime

import pytest

from nbcore import Library
from nbcore.errors import CancelledError
from nbcore.imap import connection, downloading
from tests import mailbag
from tests.dovecot import JUNK
from tests.nbcore.imap.syncing import Synced, ham, row_of, spam
from tests.nbcore.looking import sql


def labels(library):
    return {row.subject: row.label for row in library.messages()}


def test_a_first_sync_labels_as_an_import_does_and_changes_nothing(library, mail):
    mail.deliver(ham("Unread"))
    mail.deliver(ham("Answered"), flags=["\\Answered"])
    mail.deliver(ham("Passed by a filter"), flags=["$NotJunk"])
    mail.deliver(spam("Junked"), spam("Stamped", x_hamlight="spam; p=1.0"), folder=JUNK)
    mail.deliver(ham("Written", to="ana@example.org"), folder="Outgoing", flags=["\\Flagged"])
    mail.deliver(ham("Binned"), folder="Bin")
    mail.deliver(ham("Unread"), ham("Only shown"), folder="Every")
    mail.deliver(ham("Unread"), folder="Archive")
    before = mail.contents()
    Synced(library, mail).sync()
    assert labels(library) == {
        **dict.fromkeys(["Unread", "Passed by a filter", "Stamped", "Written"]),
        "Answered": "ham",
        "Junked": "spam",
    }
    assert library.stats().messages == 6
    assert mail.contents() == before
    assert library.rules.correspondents() == ["ana@example.org"]
    assert library.next_undo() is None


def test_ten_thousand_messages_arrive_once_though_the_first_sync_is_cut(library, mail, monkeypatch):
    mail.deliver_in_bulk(mailbag.message(f"Note {n}", f"Body {n}.") for n in range(10_000))
    account = Synced(library, mail)

    def stop_early(done, total):
        if done >= 1000:
            raise CancelledError

    with pytest.raises(CancelledError):
        account.sync(progress=stop_early)
    mail.deliver(spam("Came meanwhile"), folder=JUNK)
    monkeypatch.setattr(connection, "SEARCH_WINDOW", 3000)
    assert len(account.sync().arrived) == 9001
    assert (library.stats().messages, library.stats().spam) == (10_001, 0)
    mail.imap.select_folder("INBOX")
    assert mail.imap.search("SEEN") == []
    monkeypatch.delattr(connection.Connection, "fetch")
    mail.flag("Note 9999", "\\Seen")
    assert account.sync().arrived == []


def test_a_new_uidvalidity_gives_no_duplicates_and_no_labels(account):
    account.mail.deliver(ham("Kept"))
    account.mail.deliver(spam("Straight to Junk"), folder=JUNK)
    account.sync()
    before = labels(account.library)
    account.mail.renumber("INBOX")
    account.mail.renumber(JUNK)
    account.mail.deliver(ham("Later"))
    assert len(account.sync().arrived) == 1
    assert labels(account.library) == before | {"Later": None}


@pytest.mark.parametrize(
    ("source", "target", "label"),
    [
        (JUNK, "INBOX", "ham"),
        (JUNK, "Archive", None),
        ("INBOX", JUNK, "spam"),
        (JUNK, "Bin", None),
        (JUNK, f"{JUNK}/Old", None),
        (JUNK, "Archive/Spam", None),
        ("INBOX", "Bin", None),
        ("INBOX", "Archive", None),
    ],
)
def test_what_a_move_in_another_program_teaches(account, source, target, label):
    if "/" in target:
        account.mail.imap.create_folder(target)
    account.mail.deliver(ham("Moved"), folder=source, flags=["\\Seen"])
    account.sync()
    assert account.label("Moved") is None
    account.mail.move("Moved", source, target)
    assert account.sync().labelled == bool(label)
    assert account.label("Moved") == label


def test_a_move_is_seen_though_a_sync_comes_between_its_copy_and_its_delete(account):
    account.mail.deliver(ham("Slow"), flags=["\\Seen"])
    account.sync()
    account.mail.imap.copy(account.mail.find("Slow", "INBOX"), JUNK)
    account.sync()
    assert account.label("Slow") is None
    account.mail.flag("Slow", "\\Deleted")
    account.sync()
    assert account.label("Slow") == "spam"


def test_spam_that_is_sent_again_is_not_taken_for_rescued(account):
    account.mail.deliver(spam("Again", received="from a; Monday"), folder=JUNK)
    account.sync()
    account.mail.delete("Again", JUNK)
    account.mail.deliver(spam("Again", received="from b; Tuesday"))
    account.sync()
    assert account.label("Again") is None


def test_emptying_junk_does_not_rescue_a_copy_that_was_elsewhere_all_along(account):
    for folder in (JUNK, "Archive"):
        account.mail.deliver(spam("Twice"), folder=folder)
    account.sync()
    account.mail.delete("Twice", JUNK)
    account.sync()
    assert account.label("Twice") is None


def test_renaming_a_junk_folder_rescues_nothing(account):
    account.mail.deliver(spam("Old"), folder=JUNK)
    account.sync()
    account.mail.imap.rename_folder(JUNK, "Last year")
    account.sync()
    assert account.label("Old") is None


def test_stamped_mail_gives_no_label_when_it_is_moved_to_junk(account):
    account.mail.deliver(spam("Stamped", x_hamlight="spam; p=0.99"), flags=["\\Seen"])
    account.sync()
    account.mail.move("Stamped", "INBOX", JUNK)
    account.sync()
    assert account.label("Stamped") is None


def test_answering_a_message_later_makes_it_ham(account):
    account.mail.deliver(spam("Wanted"))
    account.sync()
    account.mail.flag("Wanted", "\\Answered")
    account.sync()
    assert account.label("Wanted") == "ham"


def test_a_removed_message_does_not_come_back(account):
    account.mail.deliver(ham("Unwanted"))
    account.library.remove(account.sync().arrived)
    account.mail.move("Unwanted", "INBOX", "Archive")
    assert account.sync().arrived == []
    assert account.library.check() == []


def test_a_message_past_the_limit_is_named_once_and_left(account, monkeypatch):
    monkeypatch.setattr(downloading, "MAX_MESSAGE_BYTES", 2000)
    account.mail.deliver(mailbag.message("Huge", "words " * 1000), ham("Small"))
    summary = account.sync()
    assert len(summary.arrived) == 1 and "larger than" in summary.skipped[0].reason
    assert account.sync().skipped == []


def test_another_library_learns_nothing_from_what_this_one_moved(account, tmp_path):
    account.start_moving()
    account.mail.deliver(spam("Moved"))
    assert account.sync().moved == 1
    with Library(tmp_path / "other.db") as other:
        Synced(other, account.mail).sync()
        assert labels(other) == {"Moved": None}


def test_mail_is_rescued_when_it_reaches_the_inbox_by_way_of_another_folder(account):
    account.mail.deliver(ham("Wanted"), folder=JUNK)
    for source, target, label in ((JUNK, "Archive", None), ("Archive", "INBOX", "ham")):
        account.sync()
        account.mail.move("Wanted", source, target)
        account.sync()
        assert account.label("Wanted") == label


@pytest.mark.parametrize(("waited", "label"), [(5, None), (3600, "spam")])
def test_mail_moved_to_junk_unread_and_at_once_teaches_nothing(account, waited, label):
    account.mail.deliver(ham("Unread"))
    account.sync()
    sql(account.library.path, "UPDATE deliveries SET first_seen = first_seen - ?", [waited])
    account.mail.move("Unread", "INBOX", JUNK)
    account.sync()
    assert account.label("Unread") == label


def test_it_knows_where_each_message_is_and_when_it_arrived(account):
    def where():
        return [each[1:4] for each in row_of(account.library, "Note").folders]

    arrived = datetime(2026, 3, 4, 5, 6, tzinfo=UTC)
    account.mail.imap.append("INBOX", ham("Note"), msg_time=arrived)
    account.sync()
    assert where() == [(account.id, "INBOX", "inbox")]
    assert row_of(account.library, "Note").arrived == arrived.isoformat()
    account.mail.move("Note", "INBOX", JUNK)
    account.sync()
    assert where() == [(account.id, JUNK, "junk")]
    account.mail.delete("Note", JUNK)
    account.sync()
    assert where() == []


def test_a_star_is_not_lost_when_learning_it_fails(account, monkeypatch):
    account.mail.deliver(spam("Wanted"))
    account.sync()
    account.mail.flag("Wanted", "\\Flagged")
    with monkeypatch.context() as failing, pytest.raises(TypeError):
        failing.setattr("nbcore.store.words.add", None)
        account.sync()
    account.sync()
    assert account.label("Wanted") == "ham"


def test_mail_past_a_limit_of_the_parser_is_named(account):
    account.mail.deliver(mailbag.message("Deep", "<div>" * 6000, content_type="text/html"))
    (skipped,) = account.sync().skipped
    assert "limit" in skipped.reason


def test_the_servers_junk_mark_outranks_a_folders_name(library, mail):
    mail.imap.create_folder("Bulk")
    mail.deliver(ham("Newsletter"), folder="Bulk")
    mail.deliver(spam("Offer"), folder=JUNK)
    Synced(library, mail).sync()
    assert labels(library) == {"Newsletter": None, "Offer": "spam"}


def test_what_another_program_taught_is_listed_and_can_be_taken_back(account):
    library = account.library
    account.mail.deliver(ham("Rescued"), folder=JUNK)
    account.mail.deliver(spam("Junked"), ham("Left"), flags=["\\Seen"])
    account.sync()
    account.mail.move("Rescued", JUNK, "INBOX")
    account.mail.move("Junked", "INBOX", JUNK)
    account.mark("Left", "ham")
    account.sync()
    learned = library.messages("learned")
    assert {row.subject: row.label for row in learned} == {"Rescued": "ham", "Junked": "spam"}
    library.mark([row.id for row in learned], None)
    account.mail.renumber(JUNK)
    account.sync()
    assert library.messages("learned") == [] and account.label("Junked") is None
