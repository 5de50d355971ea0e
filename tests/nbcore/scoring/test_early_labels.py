"""What the filter says while its labels are few, or of one kind."""

import pytest

from tests import mailbag


def test_one_label_moves_the_bars_without_making_them_certain(library):
    mailbag.add(library, mailbag.spam(2) + mailbag.ham(1))
    first = library.messages()[0]
    library.mark([first.id], "spam")
    for row in library.messages("unlabelled"):
        assert 0.5 < row.p_spam < 0.95
        assert row.verdict == "unsure"


@pytest.mark.parametrize("junk, verdict", [(2, "spam"), (60, "unsure")])
def test_a_little_junk_does_not_silence_a_filter_taught_by_clicks(library, junk, verdict):
    for label, mail in (("spam", mailbag.spam(20)), ("ham", mailbag.ham(20))):
        mailbag.add(library, mail)
        library.mark(library.ids("unlabelled"), label)
    letters = [mailbag.message(f"Issue {n}", "News.", "news@club.example", n) for n in range(5)]
    mailbag.add(library, letters)
    mailbag.add(library, mailbag.spam(junk, start=20), "spam")
    assert library.classify(mailbag.spam(1, start=500)[0]).verdict == verdict
