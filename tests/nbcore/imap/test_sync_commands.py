import json

from tests import mailbag
from tests.dovecot import JUNK, PASSWORD
from tests.nbcore.imap.syncing import ham, row_of, spam


def test_an_account_from_adding_to_undoing_with_no_keyring(trained, hamlight, mail):
    def signed_in(*arguments, password=PASSWORD):
        return hamlight(*arguments, "--password-stdin", input=f"{password}\n")

    server = mail.server
    add = ["account", "add", server.host, server.username, "--port", server.port]
    add += ["--certificate", server.certificate]
    mail.deliver(spam("Prize"), ham("Lunch"))
    assert signed_in(*add, password="wrong").returncode == 1
    assert "no system keyring" in signed_in(*add).stdout
    unasked = hamlight("sync")
    assert unasked.returncode == 1 and "--password-stdin" in unasked.stderr
    assert json.loads(signed_in("sync", "--json").stdout)["added"] == 2
    preview = hamlight("account", "moving", 1, "on")
    assert preview.returncode == 1 and "Prize" in preview.stdout and "Lunch" not in preview.stdout
    hamlight("account", "moving", 1, "on", "--yes")
    assert "1 moved" in signed_in("sync").stdout
    assert mail.subjects(JUNK) == ["Prize"]
    hamlight("account", "undo", 1, hamlight("account", "log", 1).stdout.split()[0])
    assert "1 returned" in signed_in("sync").stdout
    assert hamlight("account", "remove", 1).returncode == 0
    assert trained.accounts.all() == []


def test_a_watch_and_a_rule(trained, hamlight, tmp_path):
    (tmp_path / "Inbox").write_bytes(mailbag.mbox([spam("Prize")]))
    hamlight("watch", "add", "Inbox", cwd=tmp_path)
    assert "1 added" in hamlight("sync").stdout
    hamlight("rule", "set", "casino.example", "ham")
    assert hamlight("rule", "list").stdout == "ham   casino.example\n"
    assert row_of(trained, "Prize").verdict == "ham"
