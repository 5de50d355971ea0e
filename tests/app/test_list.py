"""The views, the list, and when it is allowed to change."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.services import resting
from nbcore import Library
from tests import mailbag
from tests.app import driver


def test_each_view_lists_what_its_count_says(user, trained):
    user.wait_for_counts()
    stats = trained.stats()
    for view, count in stats.views.items():
        user.go_to(view.capitalize())
        assert user.count_of(view.capitalize()).startswith(f"{count} message")
        assert user.listed == count if count else "Nothing here" in user.sees


def test_j_k_home_and_end_move_through_the_list(user, trained):
    subjects = [row.subject for row in trained.messages()]
    for key, row in [("J", 1), ("J", 2), ("K", 1), ("End", -1), ("J", -1), ("Home", 0), ("K", 0)]:
        user.press(key)
        assert user.subject == subjects[row]


def test_search_narrows_the_view_and_escape_clears_it(user, trained):
    user.search("jackpot")
    assert 0 < user.listed == len(trained.ids(search="jackpot")) < 100
    user.search("nosuchword")
    assert "No matches" in user.sees
    user.press("S", "Ctrl+F", "Esc")
    assert user.listed == 100
    assert trained.stats().spam == 30
    user.search("jackpot")
    user.press("J", "Esc")
    assert user.listed == 100


def test_keys_do_not_reach_the_view_that_was_left_while_the_library_is_busy(user, trained):
    released, commands = threading.Event(), user.window.commands
    user.window.session.run(lambda _: released.wait())
    try:
        user.window.navigator.go_to("spam")
        for command in (commands.delete, commands.select_all, commands.delete):
            command.trigger()
    finally:
        released.set()
    user.wait()
    assert not len(trained.ids("deleted"))
    user.press("Del")
    assert len(trained.ids("deleted")) == 1


def test_new_mail_keeps_the_selected_message_open_wherever_the_cursor_is(user, trained):
    messages, subject = user.named("Messages"), user.subject
    place = messages.visualRect(messages.model().index(3)).center()
    for _ in range(2):
        control = Qt.KeyboardModifier.ControlModifier
        QTest.mouseClick(messages.viewport(), Qt.MouseButton.LeftButton, control, place)
    mailbag.add(trained, mailbag.ham(1, start=90))
    user.press("F5")
    assert (user.listed, user.subject) == (101, subject)


def test_deleting_opens_the_next_message_though_labelled_rows_leave(user, trained):
    subjects = [row.subject for row in trained.messages("unlabelled")]
    user.go_to("Unlabelled")
    user.press("S", "J", "H", "J", "Del")
    assert user.subject == subjects[3]


@pytest.mark.parametrize("clear", [Library.delete, Library.remove])
def test_the_open_message_leaves_the_list_even_as_other_mail_arrives(user, trained, clear):
    subject, ids = user.subject, user.window.selection.ids
    mailbag.add(trained, mailbag.ham(2, start=90))
    user.named("Messages").setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    user.window.session.run(lambda library: clear(library, ids))
    user.wait()
    assert user.listed == 101 and user.subject != subject


def test_sorting_keeps_the_open_message(user, trained):
    subject = user.subject
    user.choose("View", "Sort By", "Subject")
    assert user.subject == subject
    user.press("Home")
    assert user.subject == min(row.subject for row in trained.messages())


def test_a_labelled_row_stays_until_the_list_is_updated(user):
    user.go_to("Unlabelled")
    subject = user.subject
    user.press("S")
    user.wait_for_counts()
    assert (user.listed, user.subject) == (40, subject)
    assert user.count_of("Unlabelled") == "39 messages"
    user.click("Update List")
    assert user.listed == 39


def test_new_mail_waits_until_the_pointer_leaves_the_list(user, trained):
    messages, subject = user.named("Messages"), user.subject
    messages.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    mailbag.add(trained, [mailbag.message("Just arrived", hour=900)])
    driver.wait_until(lambda: "Update List" in user.sees)
    assert user.listed == 100
    messages.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
    QApplication.sendEvent(messages, QEvent(QEvent.Type.Leave))
    driver.wait_until(lambda: "Just arrived" in user.rows[0])
    assert user.subject == subject


def test_keys_work_again_after_a_visit_to_another_page(user):
    user.go_to("Teach")
    user.go_to("All Mail")
    user.press("H")
    assert "Your label: Ham" in user.rows[0]


def test_a_hidden_window_catches_up_when_it_comes_forward(user, trained):
    user.window.hide()
    trained.mark([trained.messages()[0].id], "ham")
    mailbag.add(trained, [mailbag.message("Just arrived", hour=900)])
    driver.wait_until(lambda: user.window.session.state.stats.messages == 101)
    user.window.come_forward()
    driver.wait_until(lambda: "Just arrived" in user.rows[0])
    user.wait()
    assert "You labelled it ham." in user.sees


def test_an_unseen_window_gives_its_memory_back_and_goes_on(open_window, trained, monkeypatch):
    monkeypatch.setattr(resting, "QUIET_MILLISECONDS", 20)
    rests, free = [], Library.free_memory
    monkeypatch.setattr(Library, "free_memory", lambda own: rests.append(free(own)))
    user = open_window(trained.path)
    user.press("H")
    user.wait_for_counts()
    assert not rests
    user.window.hide()
    driver.wait_until(lambda: rests)
    user.window.come_forward()
    user.choose("Message", "Spam")
    assert "Your label: Spam" in user.rows[0]


def test_clicks_leave_nothing_stale_on_the_screen(user):
    """Only what has changed is painted again."""
    user.go_to("Unlabelled")
    for keys in ("S", "JH", "JJS"):
        user.press(*keys)
        user.wait_for_counts()
        QApplication.processEvents()
        shown = user.window.screen().grabWindow(user.window.winId()).toImage()
        afresh = user.window.grab().toImage().convertedTo(shown.format())
        difference = np.frombuffer(shown.bits(), np.uint8) - np.frombuffer(afresh.bits(), np.uint8)
        assert abs(difference.view(np.int8).astype(int)).max() < 16


def test_a_label_from_a_command_appears(user, trained, hamlight):
    hamlight("mark", "ham", trained.messages()[0].id, check=True)
    driver.wait_until(lambda: "Your label: Ham" in user.rows[0])


def test_a_run_of_clicks_causes_one_rescore(user, monkeypatch):
    user.go_to("Unlabelled")
    user.wait_for_counts()
    calls, rescore = [], Library.rescore_steps
    monkeypatch.setattr(Library, "rescore_steps", lambda own: calls.append(own) or rescore(own))
    for _ in range(6):
        user.window.commands.spam.trigger()
        user.window.commands.next.trigger()
    driver.wait_until(lambda: "updating" in user.count_of("Unsure"))
    user.wait_for_counts()
    assert len(calls) == 1
    assert "updating" not in user.count_of("Unsure")


def test_only_rows_near_those_in_sight_are_read(open_window, library, monkeypatch):
    mailbag.add(library, mailbag.ham(400))
    read, rows = set(), Library.rows
    monkeypatch.setattr(Library, "rows", lambda self, ids: read.update(ids) or rows(self, ids))
    user = open_window(library.path)
    user.press("End", "Ctrl+A")
    assert "400 messages selected" in user.sees
    assert 10 < len(read) < 100


def test_the_view_order_and_panes_are_remembered(open_window, trained):
    user = open_window(trained.path)
    user.go_to("Ham")
    user.choose("View", "Sort By", "Sender")
    user.window.navigator.pages.mail.moveSplitter(400, 1)
    user.press("Home")
    rows, width = user.rows, user.named("Messages").width()
    user.quit()
    again = open_window(trained.path)
    assert (again.rows, again.named("Messages").width()) == (rows, width)
