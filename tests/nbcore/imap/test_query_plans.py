"""A day's work on a few messages reads no more of the database when the account is large."""

import re
from collections import Counter

import apsw

from nbcore import Library
from tests.nbcore.imap.syncing import Synced, ham, spam


def a_day(account, day):
    library, mail = account.library, account.mail
    mail.deliver(spam(f"Prize {day}"), ham(f"Lunch {day}"), ham(f"Offer {day}"))
    prize, lunch, offer = sorted(
        library.rows(account.sync().arrived), key=lambda row: "PLO".index(row.subject[0])
    )
    assert library.accounts.log(account.id, message=prize.id)
    mail.flag(lunch.subject, "\\Flagged")
    library.mark([offer.id], "spam")
    account.sync()
    library.undo()
    account.sync()
    library.explain(lunch.id)
    library.locations(lunch.id)
    library.delete([lunch.id])
    library.accounts.all()


def test_no_statement_grows_with_the_account(trained, mail, monkeypatch):
    instructions = Counter()

    def count(event):
        sql, done = event["sql"], event["stmt_status"]["SQLITE_STMTSTATUS_VM_STEP"]
        instructions[sql] = max(instructions[sql], done)

    def trace(connection):
        connection.trace_v2(apsw.SQLITE_TRACE_PROFILE, count, id=trace)

    monkeypatch.setattr(apsw, "connection_hooks", [trace])
    with Library(trained.path) as library:
        account = Synced(library, mail)
        account.sync()
        account.start_moving()
        a_day(account, 1)
        small = instructions.copy()
        mail.deliver_in_bulk(ham(f"Note {n}.") for n in range(1000))
        account.sync()
        instructions.clear()
        a_day(account, 2)
    assert len(instructions) > 20
    grown = [sql for sql, count in (instructions - small).items() if count > 1000]
    # These read everything by nature: FTS5's merges, a changed folder's UIDs, and a label backup.
    expected = re.compile(r"'main'\.'search_|^SELECT uid, starred FROM|hex\(identity\)")
    assert not "\n".join(sql for sql in grown if not expected.search(sql))
