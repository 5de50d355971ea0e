"""Finding mail in the window: by the sender, by a search, and by a doubtful label."""

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox

from app.wording import percent
from tests import mailbag
from tests.nbcore.looking import receive
from tests.nbcore.scoring.test_senders import campaign, checked


@pytest.fixture
def mixed(library):
    news = [
        checked(
            "shop.example",
            subject=f"News {n}",
            hour=99 + n,
            list_unsubscribe="<https://shop.example/bye>",
        )
        for n in range(3)
    ]
    receive(library, [*campaign(6), *news, mailbag.message()])
    return library


def test_one_key_labels_a_group_and_one_undo_takes_it_back(open_window, mixed):
    user = open_window(mixed.path)
    user.go_to("Senders")
    assert "Near-copies from 6 addresses" in user.sees
    user.press("S")
    assert "6 messages: 6 labelled spam." in user.sees
    assert "Always spam" not in user.sees
    assert sorted(mixed.ids("spam")) == [1, 2, 3, 4, 5, 6]
    user.press("Ctrl+Z")
    assert mixed.stats().spam == 0


def test_a_labelled_group_keeps_its_row_in_a_search(open_window, mixed):
    user = open_window(mixed.path)
    user.go_to("Senders")
    user.search("is:unlabelled")
    user.press("S")
    assert "None of its mail matches any more" in user.sees
    user.press("Down", "H")
    assert (mixed.stats().spam, mixed.stats().ham) == (6, 3)


def test_labelling_a_group_asks_before_it_overturns_a_label(open_window, mixed):
    mixed.mark([1], "ham")
    user = open_window(mixed.path)
    user.go_to("Senders")
    user.press("S")
    user.answer("Cancel")
    assert (mixed.stats().spam, mixed.stats().ham) == (0, 1)


def test_a_rule_is_one_click_more(open_window, mixed):
    user = open_window(mixed.path)
    user.go_to("Senders")
    user.press("Down", "H")
    user.click("Always ham from anyone at shop.example")
    assert mixed.rules.all() == {"shop.example": "ham"}
    user.press("Ctrl+F", "Down", "Return")
    assert user.listed == 3


def test_a_search_narrows_the_senders_and_what_a_key_labels(open_window, mixed):
    user = open_window(mixed.path)
    user.go_to("Senders")
    user.search("news -subject:2")
    user.press("H")
    assert sorted(mixed.ids("ham")) == [7, 8]
    user.search("is:big")
    user.press("S")
    assert "is: needs" in user.sees
    assert mixed.stats().spam == 0


def test_unsubscribing_shows_the_address_first_and_is_never_offered_on_spam(
    open_window, mixed, monkeypatch
):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    mixed.rules.set("shop.example", "ham")
    user = open_window(mixed.path)
    user.choose("Message", "Unsubscribe…")
    assert opened == []
    assert "https://shop.example/bye" in user.answer("Open Link")
    assert opened == ["https://shop.example/bye"]
    user.go_to("Senders")
    user.press("Down")
    assert "Unsubscribe…" in user.sees
    user.press("S")
    assert "Unsubscribe…" not in user.sees


def test_a_message_leads_to_its_senders_mail_and_to_mail_like_it(open_window, mixed):
    user = open_window(mixed.path)
    user.choose("Message", "Mail from This Sender")
    assert user.listed == 3
    user.search("from:x1@")
    user.choose("Message", "Mail Like This")
    assert user.listed == 6


def test_a_search_that_cannot_be_read_lists_nothing_and_says_why(open_window, mixed):
    user = open_window(mixed.path)
    user.search("parcel before:soon")
    assert "before: needs a date" in user.sees
    user.press("Ctrl+A", "S")
    assert mixed.stats().spam == 0


def test_a_selection_says_what_it_holds(open_window, mixed):
    mixed.mark([1], "spam")
    mixed.rules.set("shop.example", "spam")
    user = open_window(mixed.path)
    user.press("Ctrl+A")
    assert "1 labelled spam, 3 guessed spam, 6 unsure." in user.sees
    assert "6 messages" in user.sees
    user.go_to("Spam")
    assert "4 messages, 3 guessed" in user.sees


def test_the_sort_button_shows_its_direction(open_window, mixed):
    user = open_window(mixed.path)
    assert user.named("Sort by").accessibleDescription() == "Descending"
    user.choose("View", "Sort By", "Sender")
    assert user.named("Sort by").accessibleDescription() == "Ascending"


def test_teach_can_take_one_answer_for_a_campaign(open_window, library):
    receive(library, campaign(6))
    user = open_window(library.path)
    user.go_to("Teach")
    (offer,) = [box for box in user.window.findChildren(QCheckBox) if "all 6" in box.text()]
    assert "Near-copies from 6 addresses: 6 unsure." in user.sees
    offer.click()
    user.press("S")
    assert (library.stats().spam, library.next_undo().messages) == (6, 6)


def test_a_doubtful_label_is_counted_explained_and_confirmed(open_window, trained):
    trained.mark([61], "ham")
    (row,) = trained.doubtful_labels()
    user = open_window(trained.path)
    user.wait_for_counts()
    assert user.count_of("Check These Labels") == "1 message"
    user.go_to("Check These Labels")
    assert f"its chance of being spam is {percent(row.p_spam)}" in user.sees
    assert f"Chance of spam: {percent(row.p_spam)}" in user.rows[0]
    user.press("C")
    assert user.count_of("Check These Labels") == "0 messages"
    assert trained.doubtful_labels() == []
