"""Views, orders, what the filter still needs, and caution."""

import pytest

from nbcore import Library
from nbcore.errors import HamlightError
from nbcore.mail import parse
from nbcore.models import combined
from nbcore.results import Needs
from nbcore.scoring import views
from tests import mailbag
from tests.nbcore.looking import receive, sql

VERDICTS = ("spam", "ham", "unsure")


@pytest.fixture
def graded(trained):
    """It also holds unlabelled mail that runs from all ham to all spam."""
    blends = [" ".join(mailbag.SPAM_WORDS[:n] + mailbag.HAM_WORDS[n:]) for n in range(21)]
    receive(trained, [mailbag.message(body=blend) for blend in blends])
    return trained


def test_views_go_by_the_label_and_else_by_the_current_verdict(graded):
    graded.mark([61, 62], "ham")
    with Library(graded.path) as reopened:
        listed = {view: reopened.messages(view) for view in (*VERDICTS, "unlabelled")}
    rows = graded.messages()
    for view in VERDICTS:
        assert listed[view] == [row for row in rows if (row.label or row.verdict) == view] != []
    assert listed["unlabelled"] == [row for row in rows if row.label is None]
    graded.rescore()
    stats = graded.stats()
    assert (stats.messages, stats.spam, stats.ham, stats.updating) == (121, 30, 32, False)
    assert stats.views == {view: len(rows) for view, rows in listed.items()}


@pytest.mark.parametrize("order", ["date", "score", "subject"])
@pytest.mark.parametrize("view", VERDICTS)
def test_a_limit_gives_the_start_of_the_whole_view(graded, monkeypatch, view, order):
    monkeypatch.setattr(views, "_LEAST_REACH", 1)
    for limit, label in ((0, "ham"), (2, "spam"), (7, "ham"), (500, "spam")):
        graded.mark([61, 62, 110], label)
        first = graded.messages(view, order=order, limit=limit)
        assert first == graded.messages(view, order=order)[:limit]


def test_a_limit_spares_the_rest_of_the_mail_from_being_scored(graded, monkeypatch):
    monkeypatch.setattr(views, "_LEAST_REACH", 1)
    graded.mark([61], "ham")
    scored, log_odds = [], combined.log_odds
    monkeypatch.setattr(
        combined, "log_odds", lambda table, some: scored.extend(some) or log_odds(table, some)
    )
    assert len(graded.messages("ham", limit=1)) == 1
    assert 0 < len(scored) < len(graded.ids("unlabelled")) / 2


def test_the_score_order_follows_the_latest_click(graded):
    graded.mark([61], "ham")
    rows = graded.messages(order="score")
    log_odds = [row.log_odds for row in rows]
    assert log_odds == pytest.approx(sorted(log_odds, reverse=True), abs=1e-4)
    assert graded.messages(order="score", limit=3) == rows[:3]
    assert graded.messages(limit=0) == graded.messages(order="teach", limit=0) == []


def test_the_other_orders(library):
    mail = [
        ("beta", "Cy <c@x.test>", 5),
        ("Gamma", "al <a@x.test>", 9),
        ("alpha", "Bo <b@x.test>", 1),
    ]
    receive(library, [mailbag.message(subject, "", *rest) for subject, *rest in mail])
    receive(library, [b"From: Di <d@x.test>\nSubject: undated\n\nHello\n"])
    orders = {
        order: [row.id for row in library.messages(order=order)]
        for order in ("date", "sender", "subject")
    }
    assert orders == {"date": [2, 1, 3, 4], "sender": [2, 3, 1, 4], "subject": [3, 1, 2, 4]}
    assert [row.date for row in library.rows([3, 4, 99])] == ["2026-03-02T10:00:00+00:00", None]


def test_a_few_messages_and_all_of_them_go_by_arrival_or_else_by_date(trained):
    late, undated, early = (
        *receive(trained, [mailbag.message("Parcel one", hour=1)], arrived=1_790_000_000),
        *receive(trained, [b"Subject: Parcel two\n\nNo date."]),
        *receive(trained, [mailbag.message("Parcel three", hour=2)]),
    )
    assert trained.ids(search="subject:parcel", order="arrived").tolist() == [late, early, undated]
    rows = sorted(trained.messages(), key=lambda row: (row.arrived or row.date or "", row.id))
    assert trained.ids(order="arrived", descending=False).tolist() == [row.id for row in rows]


def test_teach_offers_unlabelled_mail_and_can_skip(graded):
    first, second = graded.teach(2)
    assert first.label is second.label is None
    assert graded.teach(skip=[first.id])[0].id != first.id
    everything = [row.id for row in graded.messages(order="teach")]
    assert sorted(everything) == sorted(graded.ids("unlabelled"))


def test_teach_finds_the_rare_class_quickly(library):
    receive(library, mailbag.ham(95) + mailbag.spam(5))
    for _ in range(6):
        (row,) = library.teach()
        library.mark([row.id], "spam" if row.id > 95 else "ham")
    assert library.stats().spam > 0 < library.stats().ham


def test_teach_does_not_serve_near_copies_in_a_row(trained):
    blend = " ".join(mailbag.SPAM_WORDS[:10] + mailbag.HAM_WORDS[:10])
    copies = receive(trained, [mailbag.message(body=f"{blend} {n}") for n in range(5)])
    assert [row.id in copies for row in trained.teach(3)] == [True, False, False]
    assert trained.teach(skip=copies[:1])[0].id not in copies


def test_a_slip_heads_the_labels_to_check(trained):
    trained.mark([61], "ham")
    assert trained.doubtful_labels()[0].id == 61


def test_a_doubtful_label_is_scored_without_itself(trained):
    trained.mark([61], "ham")
    with_label, order = trained.rows([61]), trained.ids(order="score").tolist()
    (row,) = trained.messages("doubtful")
    assert (row.id, row.label) == (61, "ham")
    assert row.log_odds > max(2, with_label[0].log_odds)
    assert trained.ids(order="score").tolist() == order
    assert trained.rows([61]) == with_label
    assert trained.check() == []


def test_by_label_wanted_mail_in_junk_is_checked_first(trained):
    (elsewhere,) = receive(trained, mailbag.ham(1, 500))
    (in_junk,) = receive(trained, mailbag.ham(1, 501), role="junk")
    trained.mark([elsewhere, in_junk], "spam")
    trained.mark([61], "ham")
    assert trained.ids("doubtful", order="label").tolist() == [in_junk, elsewhere, 61]


def test_a_confirmed_label_is_not_doubted_again_unless_that_is_undone(trained):
    trained.mark([61], "ham")
    assert trained.confirm([61]).messages == 1
    assert trained.confirm([61]) is None
    trained.undo()
    assert trained.ids("doubtful").tolist() == [61]
    trained.redo()
    sql(trained.path, "UPDATE settings SET value = 0 WHERE name = 'features'")
    with Library(trained.path) as parsed_again:
        assert parsed_again.doubtful_labels() == []
        assert parsed_again.labels([61]) == ["ham"]


def test_confirming_one_label_says_nothing_of_the_other(trained):
    trained.confirm([61])
    trained.mark([61], "ham")
    assert trained.ids("doubtful").tolist() == [61]


def test_every_verdict_is_unsure_until_both_classes_are_known(library):
    spam, ham = receive(library, mailbag.spam(40)), receive(library, mailbag.ham(40))
    at_first = library.stats().needs
    library.mark(spam[:30], "spam")
    for given, id in enumerate(ham[: at_first.ham]):
        assert library.stats().needs == Needs(0, at_first.ham - given, 0)
        assert {row.verdict for row in library.rows([spam[-1], ham[-1]])} == {"unsure"}
        library.mark([id], "ham")
    assert library.stats().needs == Needs(0, 0, 0, variety=True)
    assert [row.verdict for row in library.rows([spam[-1], ham[-1]])] == ["spam", "ham"]
    library.undo()
    assert library.stats().needs == Needs(0, 1, 0)


def test_caution_moves_the_verdicts_as_previewed_and_never_the_scores(graded):
    graded.rescore()
    log_odds, unsure = [row.log_odds for row in graded.messages("unlabelled")], []
    for caution in (0, 0.5, 1):
        preview = graded.preview_caution(caution)
        graded.caution = caution
        rows = graded.messages("unlabelled")
        assert preview == {each: [row.verdict for row in rows].count(each) for each in VERDICTS}
        assert [row.log_odds for row in rows] == log_odds
        assert 0 < -graded.thresholds().ham < graded.thresholds().spam  # losing ham is worse
        unsure.append(preview["unsure"])
    assert unsure[0] <= unsure[1] <= unsure[2] > unsure[0]
    with Library(graded.path) as reopened:
        assert reopened.caution == 1


@pytest.mark.parametrize("caution", [-0.1, 1.1, float("nan")])
def test_caution_out_of_range_is_refused(library, caution):
    with pytest.raises(HamlightError, match="0 to 1"):
        library.caution = caution


def test_a_second_library_sees_what_the_first_does(trained):
    with Library(trained.path) as other:
        before = other.rows([62])[0]
        assert not other.changes()
        trained.mark([61], "ham")
        assert other.changes()
        assert other.rows([62]) == trained.rows([62]) != [before]


def test_the_doubtful_view_holds_the_slips_and_can_be_searched(trained):
    trained.mark([61], "ham")
    assert [row.id for row in trained.messages("doubtful", limit=1)] == [61]
    assert trained.messages("doubtful", "nowhere") == []


def test_views_follow_the_mail_labels_and_rules_of_another_process(trained):
    def views(library):
        return {view: library.ids(view).tolist() for view in ("spam", "ham", "unsure")}

    address = parse(mailbag.ham(1, start=30)[0]).sender_address
    changes = (
        lambda other: mailbag.add(other, mailbag.spam(5, start=50) + mailbag.ham(5, start=50)),
        lambda other: other.mark(other.ids("unlabelled")[:3], "ham"),
        lambda other: other.rules.set(address, "spam"),
    )
    for change in changes:
        before = views(trained)
        with Library(trained.path) as other:
            change(other)
            other.rescore()
        with Library(trained.path) as fresh:
            assert views(trained) == views(fresh) != before
