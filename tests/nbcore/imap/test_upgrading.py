"""An account's first sync after its library has been updated from format 1."""

from dataclasses import astuple

from nbcore import Library
from nbcore.imap import account_sync
from nbcore.imap.connection import Connection
from tests.dovecot import PASSWORD
from tests.nbcore.looking import sql
from tests.nbcore.recovery import format1_mail, harm


def test_mail_that_comes_apart_from_a_wanted_message_waits_for_a_preview(mail, tmp_path):
    path = harm.sample(tmp_path / "library.db", "format-1-used")
    mail.deliver(*format1_mail.SCANS)
    validity = mail.imap.select_folder("INBOX")[b"UIDVALIDITY"]
    ((scan,),) = sql(path, "SELECT id FROM messages WHERE subject = 'Scan'")
    sql(path, "INSERT INTO accounts VALUES (1, ?, ?, ?, ?, ?, 'on', 1)", astuple(mail.server)[:5])
    sql(
        path,
        "INSERT INTO remote_folders VALUES (1, 1, 'INBOX', 'inbox', ?, 1, '', '[]')",
        [validity],
    )
    sql(path, "INSERT INTO deliveries VALUES (1, 1, ?, 0, 'inbox', 0, 0, 0)", [scan])
    sql(path, "INSERT INTO remote_copies VALUES (1, 1, 1, 0), (1, 2, 1, 0), (1, 3, 1, 0)")
    with Library(path) as library, Connection(mail.server, PASSWORD) as connection:
        library.rules.set("example.org", "spam")
        summary = account_sync.sync(1, connection, lambda job: job(library))
        assert (len(summary.arrived), summary.moved) == (2, 0)
        assert len(library.accounts.preview(1)) == 2
