import itertools

import filelock
import pytest

from nbcore.account_values import AccountError
from nbcore.imap import account_sync
from nbcore.operations import move_planning
from tests import mailbag
from tests.dovecot import JUNK, Dovecot, line_cut_at
from tests.nbcore.imap.syncing import Synced, ham, row_of, spam
from tests.nbcore.looking import sql


@pytest.fixture
def moved(account):
    """An account in which Hamlight has moved "Prize" on its verdict."""
    account.start_moving()
    account.mail.deliver(spam("Prize"))
    assert account.sync().moved == 1
    return account


def test_nothing_moves_until_it_is_turned_on_and_then_only_spam(account):
    unsure = mailbag.message("Zzz", "qqq", "x@y.example")
    account.mail.deliver(spam("Prize"), spam("Unticked"), ham("Lunch"), ham("Clicked"), unsure)
    account.sync()
    account.mark("Clicked", "spam")
    account.sync()
    assert account.mail.subjects(JUNK) == []
    preview = {row.subject: why for row, why in account.library.accounts.preview(account.id)}
    assert preview == {"Prize": "verdict", "Unticked": "verdict", "Clicked": "label"}
    account.library.accounts.start_moving(account.id, [], [row_of(account.library, "Unticked").id])
    assert (account.sync().moved, account.sync().moved) == (2, 0)
    assert account.mail.subjects(JUNK) == ["Clicked", "Prize"]
    assert account.mail.subjects() == ["Lunch", "Unticked", "Zzz"]
    assert account.label("Prize") is None


def test_marking_ham_moves_it_back_once_even_with_moving_off(moved):
    moved.library.accounts.stop_moving(moved.id)
    moved.mark("Prize", "ham")
    assert (moved.sync().returned, moved.sync().returned) == (1, 0)
    assert moved.mail.contents() == [("Prize", [])]
    assert [move.reason for move in moved.log()] == ["ham", "verdict"]


def test_an_undone_move_gives_no_label_and_is_not_made_again(moved):
    (move,) = moved.log()
    assert move.undoable and move.target == JUNK
    assert moved.library.accounts.undo_moves(moved.id, [move.id]) == 1
    moved.sync()
    moved.sync()
    assert (moved.mail.subjects(), moved.mail.subjects(JUNK)) == (["Prize"], [])
    assert moved.label("Prize") is None
    assert not any(move.undoable for move in moved.log())


def test_rescued_mail_is_ham_and_never_moves_again(moved):
    moved.mark("Prize", "spam")
    moved.mail.move("Prize", JUNK, "INBOX")
    moved.sync()
    assert moved.label("Prize") == "ham"
    moved.library.reset()
    moved.library.accounts.remove(moved.id)
    again = Synced(moved.library, moved.mail)
    again.sync()
    again.mark("Prize", "spam")
    again.start_moving()
    again.sync()
    assert moved.mail.subjects() == ["Prize"]


def test_undoing_a_click_takes_its_move_back(account):
    account.start_moving()
    account.mail.deliver(ham("Slip"))
    account.sync()
    account.mark("Slip", "spam")
    assert account.sync().moved == 1
    account.library.undo()
    assert account.sync().returned == 1
    assert account.mail.subjects() == ["Slip"] and account.label("Slip") is None


def test_ham_is_fetched_from_junk_unless_the_user_put_it_there(account):
    account.start_moving()
    account.mail.deliver(ham("Provider's mistake"), folder=JUNK)
    account.mail.deliver(ham("Tired of it"))
    account.sync()
    account.mark("Provider's mistake", "ham")
    account.mark("Tired of it", "ham")
    account.mail.move("Tired of it", "INBOX", JUNK)
    account.sync()
    assert account.mail.subjects() == ["Provider's mistake"]


def test_a_message_answered_just_before_its_move_stays(account, monkeypatch):
    account.start_moving()
    account.mail.deliver(spam("Answered"))
    plan = move_planning.next_moves

    def answer_meanwhile(*arguments):
        account.mail.flag("Answered", "\\Answered")
        return plan(*arguments)

    monkeypatch.setattr(move_planning, "next_moves", answer_meanwhile)
    assert account.sync().moved == 0
    assert account.label("Answered") == "ham"


def test_a_burst_pauses_moving_until_the_user_agrees(moved):
    moved.mail.deliver(*(spam(f"Burst {n}") for n in range(move_planning.BURST_FLOOR)))
    assert moved.sync().moved == 0
    assert moved.moving == "paused"
    moved.mark("Prize", "ham")
    assert moved.sync().returned == 1
    moved.mark("Prize", None)
    moved.start_moving()
    moved.mail.deliver(spam("One more"))
    assert moved.sync().moved == move_planning.BURST_FLOOR + 1
    assert moved.moving == "on"


def test_an_account_that_always_gets_much_spam_is_not_paused(moved):
    def let_a_day_pass():
        sql(moved.library.path, "UPDATE moves SET time = time - 90000")

    let_a_day_pass()
    moved.mail.deliver(*(spam(f"Monday {n}") for n in range(15)))
    moved.sync()
    let_a_day_pass()
    moved.mail.deliver(*(spam(f"Tuesday {n}") for n in range(30)))
    assert moved.sync().moved == 30


def test_one_process_syncs_an_account_at_a_time(account, monkeypatch):
    monkeypatch.setattr(account_sync, "_WAIT_FOR_OTHER_PROCESS_SECONDS", 0)
    other = filelock.FileLock(f"{account.library.path}-sync-{account.id}", is_singleton=False)
    with other, pytest.raises(AccountError, match="Another Hamlight"):
        account.sync()


@pytest.fixture(scope="module", params=["MOVE UIDPLUS", "MOVE", "UIDPLUS"])
def any_server(request):
    with Dovecot(f"IMAP4rev1 {request.param}") as server:
        yield server


@pytest.mark.parametrize("answered", [False, True], ids=["unsent", "obeyed"])
@pytest.mark.parametrize("back", [False, True], ids=["to_junk", "back"])
def test_wherever_the_line_is_cut_each_message_exists_once(trained, any_server, back, answered):
    flags = ["Work", "\\Seen"]
    for step in itertools.count(1):
        with any_server.new_user() as mail:
            subject = f"Prize {step}"
            mail.deliver(spam(subject), flags=flags)
            for folder in ("INBOX", JUNK):
                mail.deliver(ham("Theirs"), folder=folder, flags=["\\Deleted"])
            account = Synced(trained, mail)
            account.sync()
            account.start_moving()
            if back:
                account.sync()
                trained.accounts.undo_moves(account.id, [account.log()[0].id])
            with account.connect() as line, line_cut_at(line, step, answered) as sent:
                try:
                    account.sync_over(line)
                except AccountError as error:
                    assert "was lost" in str(error)
            account.sync()
            theirs = ("Theirs", ["\\Deleted"])
            ours = (subject, flags if back else ["HamlightMoved", *flags])
            expected = [[theirs], [ours, theirs]]
            assert [mail.contents(), mail.contents(JUNK)] == expected[:: -1 if back else 1], sent
            assert account.label(subject) is None
            assert len(account.log()) == 1 + back
        if len(sent) < step:
            assert step > 2
            return


def test_a_copy_that_the_server_refuses_costs_nothing(trained, any_server):
    with any_server.new_user() as mail:
        account = Synced(trained, mail)
        account.sync()
        account.start_moving()
        mail.deliver(spam("Prize"))
        with account.connect() as line, pytest.raises(AccountError, match="refused a request"):
            move = line.move
            line.move = lambda uids, target: move(uids, "Vanished")
            account.sync_over(line)
        assert mail.subjects() == ["Prize"] and account.log() == []
        assert account.sync().moved == 1


def test_mail_rescued_while_the_line_was_down_stays_rescued(account):
    account.start_moving()
    account.mail.deliver(spam("Prize"))
    with account.connect() as line, line_cut_at(line, 2, True), pytest.raises(AccountError):
        account.sync_over(line)
    # Newer Pythons blame the cut on the thread's other connections, until its next handshake.
    with account.connect():
        account.mail.move("Prize", JUNK, "INBOX")
    account.sync()
    assert account.mail.subjects() == ["Prize"] and account.label("Prize") == "ham"
