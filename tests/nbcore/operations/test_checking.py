"""`check` notices tampering, and repairs it from the messages and labels."""

from contextlib import closing

import apsw
import pytest

from nbcore import Library
from nbcore.errors import DamagedLibraryError
from tests import mailbag
from tests.nbcore.looking import counts, labels


def tamper(path, sql):
    with closing(apsw.Connection(str(path))) as connection:
        connection.execute(sql)
        assert connection.changes() > 0


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE words SET in_spam = in_spam + 1 WHERE word = 'winner'",
        "UPDATE words SET ham_messages = ham_messages - 1 WHERE word = 'garden'",
        "DELETE FROM words WHERE word = 'garden'",
        "INSERT INTO words VALUES ('stowaway', 1, 0, 1, 0)",
        "DELETE FROM settings WHERE name = 'vocabulary'",
        "DELETE FROM search WHERE rowid = 35",
        "DELETE FROM parsed WHERE id = 35",
    ],
)
def test_tampered_counts_are_found_and_mended(trained, sql):
    before = labels(trained), counts(trained), trained.ids(search="garden").tolist()
    assert trained.check() == []
    tamper(trained.path, sql)
    assert trained.check() == trained.check() != []
    assert trained.check(repair=True) == []
    with Library(trained.path) as reopened:
        assert reopened.check() == []
        after = labels(reopened), counts(reopened), reopened.ids(search="garden").tolist()
        assert after == before
        assert reopened.classify(mailbag.spam(1, start=90)[0]).verdict == "spam"


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE labels SET sign = -sign WHERE id = 1",
        "UPDATE labels SET coefficient = coefficient + 1 WHERE id = 1",
    ],
)
def test_a_stored_model_that_differs_from_the_labels_is_found_and_mended(library, sql):
    mailbag.add(library, mailbag.spam(501), "spam")  # enough for the model to be stored
    tamper(library.path, sql)
    assert any("model" in problem for problem in library.check())
    assert library.check(repair=True) == []


def test_an_unreadable_message_is_named_and_is_not_called_mended(trained):
    tamper(trained.path, "UPDATE bodies SET packed = x'00' WHERE id = 7")
    assert trained.check() == ["Message 7 cannot be read."]
    with pytest.raises(DamagedLibraryError):
        trained.check(repair=True)
    assert trained.stats().spam == 30
