"""What the filter says while its labels are few, or of one kind."""

import pytest

from tests import mailbag


@pytest.mark.parametrize("label", ["spam", "ham"])
def test_one_class_alone_gives_no_confidence(library, label):
    mailbag.add(library, getattr(mailbag, label)(40), label)
    mailbag.add(library, mailbag.spam(2, start=50) + mailbag.ham(2, start=50))
    rows = library.messages("unlabelled")
    assert {(row.verdict, row.p_spam, row.held) for row in rows} == {("unsure", 0.5, "one-class")}


def test_the_first_label_of_the_other_class_moves_the_bars_but_gives_no_verdict(library):
    mailbag.add(library, mailbag.spam(1), "spam")
    mailbag.add(library, mailbag.ham(1), "ham")
    spam, ham = (library.classify(*mail(1, start=5)) for mail in (mailbag.spam, mailbag.ham))
    assert spam.p_spam > 0.5 > ham.p_spam
    assert {(each.verdict, each.held) for each in (spam, ham)} == {("unsure", "few-labels")}
