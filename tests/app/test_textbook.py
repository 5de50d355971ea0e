import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit

from app.textbook.page import TextbookPage
from tests.app.driver import click, dialog, shown_text
from tests.app.looking import named, rows


@pytest.fixture
def page(qtbot):
    page = TextbookPage()
    qtbot.addWidget(page)
    page.show()
    return page


def open_csv(qtbot, page, path):
    click(page, "Open CSV…")
    chooser = dialog(page)
    assert isinstance(chooser, QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()


def test_it_opens_on_the_worked_example(page):
    assert rows(named(page, "Calculation")) == [
        ["Prior", "4/7", "−0.560", "3/7", "−0.847"],
        ["“my”", "(0 + 1)/(4 + 7) = 1/11", "−2.398", "(0 + 1)/(3 + 7) = 1/10", "−2.303"],
        ["“meeting”", "(0 + 1)/(4 + 7) = 1/11", "−2.398", "(1 + 1)/(3 + 7) = 2/10", "−1.609"],
        ["Product", "4/847 ≈ 0.00472", "−5.355", "3/350 ≈ 0.00857", "−4.759"],
    ]
    assert rows(named(page, "Word counts"))[0] == ["you", "2", "0", "2", "0"]
    assert "200/563" in shown_text(page)
    assert named(page, "Chance of spam").accessibleDescription() == "36% chance of spam"


def test_the_undo_key_leaves_the_users_labels_alone(user, trained):
    trained.mark([61], "spam")
    user.go_to("Textbook")
    user.press("Ctrl+Z")
    assert trained.labels([61]) == ["spam"]
    user.go_to("All Mail")
    user.press("Ctrl+Z")
    assert trained.labels([61]) == [None]


def test_typing_changes_the_answer_and_reset_brings_it_back(qtbot, page):
    qtbot.keyClicks(named(page, "Spam lines"), "my meeting my meeting ")
    assert "2 messages, 8 words" in shown_text(page)
    assert "Verdict: spam" in shown_text(page)
    qtbot.keyClicks(named(page, "Message to classify"), " late late late absence")
    assert "Verdict: ham" in shown_text(page)
    click(page, "Reset")
    assert "200/563" in shown_text(page)


@pytest.mark.parametrize(("key", "spam"), [("m", "1/20 = 0.05"), ("b", "9/2048 ≈ 0.00439")])
def test_the_other_models_leave_out_unknown_words(qtbot, page, key, spam):
    qtbot.keyClick(named(page, "Model"), key)
    assert rows(named(page, "Calculation"))[-1][1] == spam
    assert "no training line holds them: my" in shown_text(page)


def test_without_smoothing_it_says_what_collapsed(qtbot, page):
    qtbot.keyClick(page.findChild(QCheckBox), Qt.Key.Key_Space)
    assert "Both classes have collapsed to zero" in shown_text(page)
    named(page, "Message to classify").setText("you")
    assert "100% chance of spam" in shown_text(page)
    assert "wiped out a class" in shown_text(page)


def test_a_csv_replaces_the_lines_and_a_bad_one_leaves_them(qtbot, page, tmp_path):
    (tmp_path / "good.csv").write_text('"free\nprize";spam\nmy meeting;no spam\n')
    open_csv(qtbot, page, tmp_path / "good.csv")
    assert named(page, "Spam lines").toPlainText() == "free prize"
    (tmp_path / "bad.csv").write_text("cash,spam\nlunch,hma\n")
    open_csv(qtbot, page, tmp_path / "bad.csv")
    assert "line 2" in shown_text(dialog(page))
    assert named(page, "Spam lines").toPlainText() == "free prize"
