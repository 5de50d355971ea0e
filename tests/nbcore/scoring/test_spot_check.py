import pytest

from nbcore import Library
from tests import mailbag


def answer(library, wrong=0):
    """Agree with all but the first few verdicts."""
    for number, row in enumerate(library.rows(library.spot_check().unanswered)):
        is_spam = row.subject.split()[0] in mailbag.SPAM_WORDS
        library.mark([row.id], "spam" if is_spam == (number >= wrong) else "ham")
    return library.spot_check()


@pytest.mark.parametrize(
    ("wrong", "limits"), [(0, (0, 0.1157)), (3, (0.0211, 0.2653)), (30, (0.8843, 1))]
)
def test_the_interval_is_clopper_and_pearsons(trained, wrong, limits):
    assert trained.spot_check() is None
    trained.start_spot_check()
    check = answer(trained, wrong)
    assert (check.size, check.lost + check.missed) == (30, wrong)  # whatever the answers taught
    assert (check.lowest, check.highest) == pytest.approx(limits, abs=1e-4)


def test_unanswered_verdicts_count_neither_way(trained):
    check = trained.start_spot_check()
    assert (check.lowest, check.highest) == (0, 1)
    assert set(trained.labels(check.unanswered)) == {None}


def test_it_is_kept_and_can_be_extended_undone_and_erased_from(trained):
    first, *_ = trained.start_spot_check().unanswered
    answer(trained)
    trained.undo()
    trained.remove([first])
    with Library(trained.path) as reopened:
        reopened.extend_spot_check()
        check = reopened.spot_check()
    assert (check.size, len(check.unanswered), check.can_extend) == (39, 11, False)


def test_unsure_mail_is_no_verdict_to_check(library):
    mailbag.add(library, mailbag.ham(5))
    assert library.start_spot_check() is None
