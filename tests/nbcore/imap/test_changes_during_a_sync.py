"""The user changes an account, here or in another process, while it is being synced."""

import itertools

import pytest

from nbcore import Library
from nbcore.account_values import AccountError
from nbcore.imap import account_sync, fetching
from nbcore.imap.connection import Connection
from nbcore.operations.mirror import Mirror
from tests.dovecot import JUNK
from tests.nbcore.imap.syncing import Synced, ham, row_of, spam


def just_before(monkeypatch, owner, name, change):
    """Once."""
    original = getattr(owner, name)

    def changed(*arguments, **options):
        monkeypatch.setattr(owner, name, original)
        change()
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, changed)


def test_a_folder_that_is_chosen_as_ham_is_read_again(library, mail, hamlight, monkeypatch):
    mail.deliver(*(ham(f"Note {n}") for n in range(120)), folder="Archive")
    account = Synced(library, mail)
    choose = ["account", "folders", account.id, "--ham", "Archive"]
    just_before(monkeypatch, Connection, "fetch", lambda: hamlight(*choose))
    summary = account.sync()
    assert (len(summary.arrived), summary.waiting, library.stats().ham) == (120, 0, 120)
    assert library.accounts.get(account.id).state == "reading" and library.check() == []


def test_a_folder_that_is_skipped_is_left_after_its_turn(library, mail, monkeypatch):
    monkeypatch.setattr(fetching, "_TURN", 1)
    monkeypatch.setattr(fetching, "BACKLOG_SECONDS", -1)
    mail.deliver(ham("One"), ham("Two"), folder="Archive")
    account = Synced(library, mail)
    skip = account.id, {"Archive": "skip"}
    just_before(monkeypatch, Connection, "fetch", lambda: library.accounts.choose_folders(*skip))
    assert len(account.sync().arrived) == 1


def test_removing_the_account_between_any_two_jobs_ends_the_sync_plainly(library, mail):
    mail.deliver(ham("Lunch"))
    for moment in itertools.count(0, 3):
        account, jobs = Synced(library, mail), itertools.count()

        def call(job, account=account, jobs=jobs, moment=moment):
            if next(jobs) == moment:
                library.accounts.remove(account.id)
            return job(library)

        try:
            with account.connect() as line:
                account_sync.sync(account.id, line, call)
        except AccountError as error:
            assert "There is no account" in str(error)
        else:
            break
    assert moment > 20 and library.check() == []


@pytest.mark.parametrize("name", ["skipped_folders", "start_folder", "star", "store", "intend"])
def test_another_process_removes_the_account_just_before_a_write(account, monkeypatch, name):
    account.start_moving()
    account.mail.deliver(ham("Lunch"))
    account.sync()
    account.mail.flag("Lunch", "\\Flagged")
    account.mail.deliver(spam("Prize"))
    account.mail.imap.create_folder("New")
    with Library(account.library.path) as other:
        just_before(monkeypatch, Mirror, name, lambda: other.accounts.remove(account.id))
        with pytest.raises(AccountError, match="There is no account"):
            account.sync()
    assert account.mail.subjects(JUNK) == []


def test_mail_that_is_erased_just_before_its_move_stays(account, monkeypatch):
    account.start_moving()
    account.mail.deliver(spam("Erased"), spam("Prize"))
    library = account.library
    just_before(
        monkeypatch, Mirror, "intend", lambda: library.remove([row_of(library, "Erased").id])
    )
    account.sync()
    assert account.mail.subjects(JUNK) == ["Prize"]
