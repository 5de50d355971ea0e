"""An account says what it is doing and has done, and no slip is costly."""

import json
import subprocess
from dataclasses import replace

from nbcore.results import Action
from tests import mailbag
from tests.dovecot import JUNK, PASSWORD, free_ports
from tests.nbcore.imap.syncing import ham, row_of, spam


def subjects(library, **view):
    return sorted(row.subject for row in library.rows(library.ids(**view)))


def test_the_views_and_the_counts_follow_the_work(account):
    library, mail = account.library, account.mail
    account.start_moving()
    mail.deliver(spam("Caught"), spam("Mistake"), ham("Missed"), ham("Fine"), flags=["\\Seen"])
    account.sync()
    assert subjects(library, only="moved") == ["Caught", "Mistake"]
    mail.move("Mistake", JUNK, "INBOX")
    mail.move("Missed", "INBOX", JUNK)
    account.sync()
    assert subjects(library, only="moved") == ["Caught"]
    assert subjects(library, only="inbox", order="arrived") == ["Fine", "Mistake"]
    (junk,) = [each for each in library.accounts.folder_views() if each.role == "junk"]
    assert subjects(library, folder=junk.id) == ["Caught", "Missed"]
    assert library.accounts.workload(account.id) == (4, 2, 1, 1)
    (move,) = library.accounts.log(account.id, message=row_of(library, "Caught").id)
    assert (move.reason, move.target) == ("verdict", JUNK)


def test_status_says_what_is_in_the_way(account, hamlight):
    def state_after_sync(password=PASSWORD):
        hamlight("sync", "--password-stdin", input=password)
        return json.loads(hamlight("status", "--json").stdout)["state"]

    accounts, server = account.library.accounts, account.mail.server
    assert state_after_sync("wrong") == "sign-in"
    accounts.change(account.id, replace(server, port=free_ports(1)[0]))
    assert state_after_sync() == "offline"
    accounts.change(account.id, server)
    assert state_after_sync() == "reading"
    account.start_moving()
    assert "filtering: 0 seen" in hamlight("status").stdout


def test_a_bulk_mark_says_first_what_it_overturns_and_moves(account):
    account.start_moving()
    account.mail.deliver(ham("One"), ham("Two"))
    account.sync()
    library = account.library
    assert library.preview_mark(library.ids(), "spam") == (72, 30, 2)
    assert library.preview_mark(library.ids("inbox"), "ham") == (2, 0, 0)


def test_a_rule_is_undone_and_what_it_moved_can_be_brought_back(account, hamlight):
    library = account.library
    account.start_moving()
    account.mail.deliver(mailbag.message("Note", " ".join(mailbag.HAM_WORDS), "ana@club.example"))
    account.sync()
    library.mark([61], "spam")
    assert library.rules.set("club.example", "spam") == 1
    assert library.undo() == Action("rule", "spam", 1)
    assert (library.rules.all(), library.labels([61])) == ({}, ["spam"])
    library.redo()
    assert account.sync().moved == 1 and account.log()[0].rule == "club.example"
    assert "moved 1 message to Junk" in hamlight("rule", "set", "club.example", "none").stdout
    assert account.sync().returned == 0
    hamlight("rule", "set", "club.example", "none", "--bring-back")
    assert account.sync().returned == 1


def test_deleting_clears_mail_from_view_and_keeps_what_it_taught(trained):
    probe = mailbag.spam(1, start=90)[0]
    before, ids = trained.classify(probe), trained.ids("spam")
    assert trained.delete(ids) == Action("delete", None, len(ids))
    assert (trained.messages("spam"), trained.messages(search="lottery")) == ([], [])
    assert (trained.classify(probe), trained.stats().spam) == (before, 30)
    assert sorted(trained.ids("deleted")) == sorted(ids) and trained.check() == []
    trained.undo()
    assert sorted(trained.ids("spam")) == sorted(ids)
    trained.redo()
    trained.undelete(ids[:5])
    assert len(trained.ids("spam")) == 5


def test_follow_filters_with_no_window_until_it_is_stopped(account, command_line):
    account.start_moving()
    command = [*command_line, "sync", "--follow", "--json", "--password-stdin"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        try:
            process.stdin.write(f"{PASSWORD}\n")
            process.stdin.close()
            passes = map(json.loads, process.stdout)
            assert next(passes)["moved"] == 0
            account.mail.deliver(spam("Prize"))
            assert any(each["moved"] for each in passes)
            account.mark("Prize", "ham")
            assert any(each["returned"] for each in passes)
        finally:
            process.terminate()
    assert process.returncode == 0 and account.mail.subjects() == ["Prize"]
