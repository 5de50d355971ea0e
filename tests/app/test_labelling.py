"""Clicking Spam and Ham, and taking it back."""

import pytest
from PySide6.QtWidgets import QPushButton

from app import preferences
from app.status.activity_strip import ActivityStrip
from tests import mailbag
from tests.app import driver


@pytest.fixture
def doubtful(trained):
    """The newest message is like nothing that has been labelled, and so is its twin."""
    words = "quartz zebra violin harbour lantern glacier meadow compass"
    mailbag.add(trained, [mailbag.message(f"Odd {n}", words, "x@y.test", 900 + n) for n in (1, 2)])
    return trained


def label_of(library, subject):
    (row,) = [row for row in library.messages() if row.subject == subject]
    return row.label


def test_a_key_labels_the_open_message_and_moves_every_bar(open_window, doubtful):
    user = open_window(doubtful.path)
    bar = user.named("Chance of spam")
    before, twin_before, evidence_before = bar.value(), user.rows[1], user.evidence
    user.press("S")
    assert label_of(doubtful, "Odd 2") == "spam"
    assert bar.value() > before
    assert bar.value() + user.named("Chance of ham").value() == pytest.approx(100, abs=1)
    assert "Your label: Spam" in user.rows[0]
    assert user.rows[1] != twin_before
    assert user.evidence != evidence_before
    assert "Its chance of being spam went from" in user.sees
    driver.wait_until(lambda: bar.share.shown == pytest.approx(doubtful.messages()[0].p_spam))


def test_the_line_offers_undo_and_then_redo(open_window, doubtful):
    user = open_window(doubtful.path)
    before = user.named("Chance of spam").value()
    user.click("Ham")
    (undo,) = [b for b in user.window.findChildren(QPushButton) if b.text() == "Undo"]
    undo.click()
    user.wait()
    assert label_of(doubtful, "Odd 2") is None
    assert user.named("Chance of spam").value() == before
    assert "Undid labelling 1 message as ham." in user.sees
    user.choose("Edit", "Redo")
    assert label_of(doubtful, "Odd 2") == "ham"


def test_the_same_label_again_changes_nothing_and_u_takes_it_off(open_window, doubtful):
    user = open_window(doubtful.path)
    user.press("H", "H")
    assert "Already labelled ham." in user.sees
    user.press("U")
    assert label_of(doubtful, "Odd 2") is None


def test_advancing_is_a_setting_and_the_effect_stays_in_view(open_window, doubtful):
    user = open_window(doubtful.path)
    user.press("S")
    assert user.subject == "Odd 2"
    user.press("Ctrl+Z", "Ctrl+,")
    user.click("Open the next message after labelling one")
    user.answer("Close")
    assert preferences.ADVANCE.get()
    user.press("S")
    assert user.subject == "Odd 1"
    assert "Odd 2" in user.sees


def test_select_all_labels_in_one_step(user, trained):
    user.go_to("Unlabelled")
    user.press("Ctrl+A")
    assert "40 messages selected" in user.sees
    user.press("H")
    assert "Labelled 40 messages ham." in user.sees
    assert trained.stats().ham == 70
    user.press("Ctrl+Z")
    assert trained.stats().ham == 30


def test_clicks_still_waiting_at_quit_are_stored(user, trained):
    user.go_to("Unlabelled")
    for _ in range(5):
        user.window.commands.spam.trigger()
        user.window.commands.next.trigger()
    user.quit()
    assert trained.stats().spam == 35


def test_undoing_an_import_asks_first(user, trained):
    user.press("Ctrl+Z")
    assert "Undo the import of 40 messages?" in user.answer("Cancel")
    assert user.listed == 100
    user.press("Ctrl+Z")
    user.answer("Undo Import")
    assert user.listed == trained.stats().messages == 60


def test_erasing_asks_then_opens_the_next_message(open_window, doubtful):
    user = open_window(doubtful.path)
    user.press("Shift+Del")
    assert "cannot be undone" in user.answer("Cancel")
    assert doubtful.stats().messages == 102
    user.press("Shift+Del")
    user.answer("Erase")
    assert user.listed == doubtful.stats().messages == 101
    assert user.subject == "Odd 1"


def test_deleting_keeps_the_training_and_erasing_says_what_it_costs(user, trained):
    user.go_to("Spam")
    user.press("Ctrl+A", "Del")
    assert "Nothing here" in user.sees
    assert "No message selected" in user.sees
    assert trained.stats().spam == 30
    user.press("Ctrl+Z")
    assert "Undid deleting 50 messages." in user.sees
    user.choose("Edit", "Redo")
    user.go_to("Deleted")
    user.choose("Message", "Undelete")
    assert user.listed == 49
    user.press("Ctrl+A", "Shift+Del")
    assert "of its 30 spam labels. To keep that training" in user.answer("Erase")
    assert trained.stats().spam <= 1
    assert "Nothing here" in user.sees


def test_mail_that_is_all_deleted_can_be_found_again(user):
    user.press("Ctrl+A", "Del")
    user.go_to("Deleted")
    assert user.listed == 100


def test_overturning_many_labels_asks_first(user, trained):
    user.press("Ctrl+A", "S")
    said = user.answer("Cancel")
    assert "Label 70 messages as spam?" in said
    assert "overturns the ham label on 30 messages" in said
    assert (trained.stats().spam, trained.stats().ham) == (30, 30)
    user.press("S")
    user.answer("Label as Spam")
    assert trained.stats().spam == 100


def test_a_rule_counts_its_verdicts_and_is_what_undo_takes_back(open_window, doubtful):
    user = open_window(doubtful.path)
    user.choose("Message", "Rule for This Sender", "Always Spam from x@y.test")
    assert "That changes 2 verdicts." in user.sees
    user.press("Ctrl+Z")
    assert "Undid the change to a rule." in user.sees
    assert doubtful.rules.all() == {}


def test_reset_asks_and_can_be_undone(user, trained):
    user.choose("Edit", "Reset Training…")
    user.answer("Reset")
    assert trained.stats().spam == 0
    assert "Still learning" in user.sees
    user.press("Ctrl+Z")
    assert trained.stats().spam == 30
    assert "Still learning" not in user.sees


def test_a_rule_is_the_reason_beside_unchanged_bars(user, trained):
    user.go_to("Spam")
    domain = trained.messages("spam")[0].sender.rpartition("@")[2]
    chance = user.named("Chance of spam").value()
    user.choose("Message", "Rule for This Sender", f"Always Ham from Anyone at {domain}")
    assert trained.rules.all() == {domain: "ham"}
    assert "Ham, by your rule" in user.sees
    assert f"Your rule for {domain} decides" in user.sees
    assert user.named("Chance of spam").value() == chance > 90
    user.choose("Message", "Rule for This Sender", f"Remove the Rule for {domain}")
    assert "Looks like spam" in user.sees


def test_letters_typed_into_search_label_nothing(user, trained):
    user.press("Ctrl+F", "S", "H")
    assert user.named("Search mail").text().lower() == "sh"
    assert trained.stats().views["unlabelled"] == 40


def test_a_question_or_a_link_takes_back_only_the_action_that_it_names(user, trained):
    user.press("Ctrl+Z")
    trained.rules.set("example.org", "ham")
    user.answer("Undo Import")
    assert "no longer the latest change" in user.answer("OK")
    user.press("S")
    trained.rules.set("example.net", "ham")
    driver.click(user.window.findChild(ActivityStrip), "Undo")
    assert "no longer the latest change" in user.answer("OK")
    assert (len(trained.rules.all()), trained.stats().messages) == (2, 100)
