"""Teach, Check These Labels, and the setting from cautious to bold."""

from tests import mailbag
from tests.app import driver


def test_each_answer_brings_a_new_question_and_the_pile_shrinks(open_window, library):
    mailbag.add(library, mailbag.spam(30) + mailbag.ham(30))
    user = open_window(library.path)
    user.go_to("Teach")
    assert "60 unsure" in user.sees
    assert "has had enough" not in user.sees
    asked = set()
    for _ in range(24):
        asked.add(user.subject)
        user.press("S" if user.subject.split()[0] in mailbag.SPAM_WORDS else "H")
    user.wait_for_counts()
    assert len(asked) == 24
    assert "24 answers so far" in user.sees
    assert user.named("Unsure messages left").value() == library.stats().views["unsure"] < 36


def test_a_deleted_question_gives_way_to_the_next(user):
    user.go_to("Teach")
    first = user.subject
    user.press("Del")
    assert user.subject != first
    user.press("Ctrl+Z")
    assert user.subject == first


def test_undo_goes_back_to_the_question(user):
    user.go_to("Teach")
    first = user.subject
    user.click("Spam (S)")
    assert user.subject != first
    user.press("Ctrl+Z")
    assert user.subject == first


def test_skipped_mail_stays_unlabelled_and_can_be_asked_again(open_window, library):
    mailbag.add(library, mailbag.ham(2))
    user = open_window(library.path)
    user.go_to("Teach")
    skipped = user.subject
    user.press("N", "H")
    assert "Nothing left to ask" in user.sees
    assert library.stats().ham == 1
    user.click("Ask About Skipped Mail")
    assert user.subject == skipped


def test_teach_has_enough_and_a_spot_check_gives_an_estimate(user, trained):
    user.go_to("Teach")
    user.wait_for_counts()
    assert "has had enough" in user.sees
    user.click("Spot Check")
    for _ in range(30):
        user.press("S" if user.subject.split()[0] in mailbag.SPAM_WORDS else "H")
    estimate = "you found none wrong. So, with 95% confidence, between 0% and 12%"
    assert estimate in user.sees
    user.click("Check More")
    assert "30 of 40 answered" in user.sees
    user.go_to("Statistics")
    assert "allows for 10 that you have not answered" in user.sees
    user.click("Spot Check")
    assert "30 of 40 answered" in user.sees
    user.click("Stop Checking")
    assert "Spot check:" not in user.sees
    user.press("H")
    assert trained.stats().views["unlabelled"] == 9  # the keys still reach Teach


def test_a_contradicted_label_is_offered_for_checking(open_window, trained):
    (mistake,) = [row for row in trained.messages("unlabelled", limit=2) if row.verdict == "spam"]
    trained.mark([mistake.id], "ham")
    user = open_window(trained.path)
    user.go_to("Check These Labels")
    assert user.subject == mistake.subject


def test_caution_is_previewed_and_changes_only_when_applied(user, trained):
    user.wait_for_counts()
    user.press("Ctrl+,")
    settings = driver.dialog(user.window)
    settings.tabs.setCurrentIndex(1)
    user.wait()
    usual = driver.shown_text(settings)
    user.named("From cautious to bold").setValue(0)
    user.wait()
    shown = driver.shown_text(settings)
    assert shown != usual
    for verdict, count in trained.preview_caution(1).items():
        assert f"{verdict.capitalize()}\n{count}\n" in shown
    assert trained.caution == 0.5
    user.click("Apply")
    assert trained.caution == 1
