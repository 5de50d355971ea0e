"""Mail that the user wants stays in the inbox or returns to it, and no label is made up."""

import pytest

from nbcore import Library
from nbcore.imap import listing
from nbcore.operations import move_planning
from tests import mailbag
from tests.dovecot import JUNK
from tests.nbcore.imap.syncing import Synced, ham, row_of, spam

ROUTE = "from mx.example by imap.example.org; Monday"


def filtering(library, mail):
    account = Synced(library, mail)
    account.sync()
    account.start_moving()
    return account


def copy(mail, subject, source, target):
    mail.imap.copy(mail.find(subject, source), target)


@pytest.mark.parametrize("subjects", ["Slip", "Slip Later", "Earlier Slip Later"])
def test_undeleting_older_mail_that_was_junked_rescues_it(trained, mail, monkeypatch, subjects):
    monkeypatch.setattr(listing, "_RECENT", 2)
    mail.deliver(*map(ham, subjects.split()), flags=["\\Seen"])
    account = filtering(trained, mail)
    copy(mail, "Slip", "INBOX", JUNK)
    mail.flag("Slip", "\\Deleted")
    account.sync()
    assert account.label("Slip") == "spam"
    mail.imap.remove_flags(mail.find("Slip", "INBOX"), ["\\Deleted"])
    mail.delete("Slip", JUNK)
    account.sync()
    assert (account.label("Slip"), mail.subjects(JUNK)) == ("ham", [])


@pytest.mark.parametrize("folder", ["INBOX", JUNK])
@pytest.mark.parametrize("junked_by", ["verdict", "click", "provider"])
def test_a_rescue_outlasts_a_renumbering(account, junked_by, folder):
    mail = account.mail
    mail.deliver(spam("Wanted"), folder=JUNK if junked_by == "provider" else "INBOX")
    account.sync()
    if junked_by == "click":
        account.mark("Wanted", "spam")
    account.start_moving()
    account.sync()
    mail.move("Wanted", JUNK, "INBOX")
    mail.renumber(folder)
    account.sync()
    assert mail.subjects() == ["Wanted"]
    # What was never seen to leave the inbox may have had a copy there all along.
    is_in_doubt = (junked_by, folder) == ("provider", "INBOX")
    assert account.label("Wanted") == (None if is_in_doubt else "ham")


@pytest.mark.parametrize("flags", [["HamlightMoved"], []])
def test_mail_dragged_from_junk_to_another_accounts_inbox_stays(account, dovecot, flags):
    account.start_moving()
    account.mail.deliver(spam("Wanted", received=ROUTE), spam("Both", received=ROUTE))
    assert account.sync().moved == 2
    with dovecot.new_user() as mail:
        other = filtering(account.library, mail)
        mail.deliver(spam("Wanted", received=ROUTE), flags=flags)
        mail.deliver(spam("Both", received="from elsewhere; Monday"))
        account.mail.delete("Wanted", JUNK)
        other.sync()
        assert (mail.subjects(), mail.subjects(JUNK)) == (["Wanted"], ["Both"])


def test_one_delivery_to_two_accounts_is_no_rescue(account, dovecot):
    account.start_moving()
    with dovecot.new_user() as mail:
        other = filtering(account.library, mail)
        for each, address in ((account, "me@example.org"), (other, "info@example.org")):
            each.mail.deliver(spam("Both", received=ROUTE, delivered_to=address))
            assert each.sync().moved == 1


def test_mail_rescued_from_another_librarys_move_stays(account, tmp_path):
    account.start_moving()
    account.library.backup(tmp_path / "other.db")
    account.mail.deliver(spam("Wanted"))
    account.sync()
    account.mail.move("Wanted", JUNK, "INBOX")
    account.mail.deliver(spam("Filtered", x_hamlight="spam; p=1.0"))
    with Library(tmp_path / "other.db") as account.library:
        account.sync()
        assert (account.mail.subjects(), account.label("Wanted")) == (["Wanted"], None)


@pytest.mark.parametrize("how", ["undo", "mark"])
def test_taking_off_an_imported_label_takes_its_move_back(account, how):
    account.start_moving()
    account.mail.deliver(ham("Wanted"))
    account.sync()
    mailbag.add(account.library, [ham("Wanted")], "spam")
    assert account.sync().moved == 1
    assert [(move.reason, move.rule) for move in account.log()] == [("verdict", None)]
    if how == "undo":
        account.library.undo()
    else:
        account.mark("Wanted", None)
    assert account.sync().returned == 1
    assert account.mail.contents() == [("Wanted", [])]
    account.mark("Wanted", "spam")
    assert account.sync().moved == 1


def test_moves_on_imported_labels_count_towards_a_burst(account):
    account.start_moving()
    notes = [ham(f"Note {n}") for n in range(move_planning.BURST_FLOOR + 1)]
    account.mail.deliver(*notes)
    account.sync()
    mailbag.add(account.library, notes[:1], "spam")
    assert account.sync().moved == 1
    mailbag.add(account.library, notes[1:], "spam")
    assert (account.sync().moved, account.moving) == (0, "paused")


@pytest.mark.parametrize("clicked", [False, True])
def test_labelling_ham_fetches_mail_that_was_ham_when_it_went_to_junk(account, clicked):
    account.start_moving()
    account.mail.deliver(ham("Wanted"), flags=["\\Answered"])
    account.sync()
    if clicked:
        account.mark("Wanted", "ham")
    account.mail.move("Wanted", "INBOX", JUNK)
    assert account.sync().returned == 0
    library = account.library
    assert library.preview_mark([row_of(library, "Wanted").id], "ham") == (0, 0, 1)
    library.changes()
    account.mark("Wanted", "ham")
    assert library.changes() and account.sync().returned == 1


@pytest.mark.parametrize("renumbered", [["INBOX"], [JUNK], ["INBOX", JUNK]])
@pytest.mark.parametrize(("first", "second"), [("INBOX", JUNK), (JUNK, "INBOX")])
def test_renumbering_gives_no_label_to_mail_on_both_sides(account, first, second, renumbered):
    account.mail.deliver(spam("Twice"), folder=first, flags=["\\Seen"])
    account.sync()
    copy(account.mail, "Twice", first, second)
    account.sync()
    for folder in renumbered:
        account.mail.renumber(folder)
    account.sync()
    assert account.label("Twice") is None
    if first == JUNK:  # it was half way through a rescue
        account.mail.delete("Twice", JUNK)
        account.start_moving()
        assert account.sync().moved == 0


def test_renumbering_gives_no_label_to_mail_in_junk_and_in_an_archive(account):
    account.mail.deliver(ham("Twice"), flags=["\\Seen"])
    account.sync()
    copy(account.mail, "Twice", "INBOX", JUNK)
    account.mail.move("Twice", "INBOX", "Archive")
    account.sync()
    account.mail.renumber("Archive")
    account.sync()
    assert account.label("Twice") is None


def test_the_users_own_mail_moves_only_on_a_click(account):
    account.start_moving()
    account.mail.deliver(spam("Mine"), folder="Outgoing")
    account.mail.deliver(spam("Mine", received=ROUTE))
    assert account.sync().moved == 0
    assert account.library.accounts.preview(account.id) == []
    account.mark("Mine", "spam")
    assert account.sync().moved == 1


def test_own_mail_that_outran_its_copy_in_sent_comes_back(account):
    account.start_moving()
    account.mail.deliver(spam("Mine", received=ROUTE))
    assert account.sync().moved == 1
    account.mail.deliver(spam("Mine"), folder="Outgoing")
    account.sync()
    account.sync()
    assert (account.mail.subjects(), account.label("Mine")) == (["Mine"], None)
    assert account.library.accounts.log(account.id)[0].reason == "own"


@pytest.mark.parametrize(("flags", "moved"), [([], 1), (["\\Flagged"], 0)])
def test_delivered_mail_that_the_server_shows_in_sent_may_be_forged(account, flags, moved):
    account.start_moving()
    raw = spam("From you", received=ROUTE, **{"from": account.server.username})
    account.mail.deliver(raw, folder="Outgoing")
    account.mail.deliver(raw, flags=flags)
    assert (account.sync().moved, account.sync().returned) == (moved, 0)
