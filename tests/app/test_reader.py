"""The open message, its tints and its evidence."""

import math

import pytest
from PySide6.QtCore import QBuffer, QEvent, QPoint, Qt
from PySide6.QtGui import QDesktopServices, QHelpEvent, QImage, QTextCursor, QTextOption
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from app.evidence.bars import PosteriorBar
from app.reader.display_text import Highlight
from app.reader.loading import BODY_CHARACTERS
from app.reader.shaping import unwrapped
from app.theme.colours import colours
from tests import mailbag
from tests.app import driver
from tests.app.looking import named

HTML = "text/html; charset=utf-8"


@pytest.fixture
def reading(open_window, trained, tmp_path):
    def read(body, label="none", subject="Hello", **headers):
        (tmp_path / "new.eml").write_bytes(mailbag.message(subject, body, hour=900, **headers))
        trained.import_mail([tmp_path / "new.eml"], label)
        return open_window(trained.path)

    return read


def text_of(view, mark):
    cursor = QTextCursor(view.document())
    cursor.setPosition(mark.start)
    cursor.setPosition(mark.end, QTextCursor.MoveMode.KeepAnchor)
    return cursor.selectedText()


def box_of(view, word):
    mark = next(mark for mark in view.highlights if text_of(view, mark) == word)
    return view.boxes(mark[:2])[0].translated(0, -view.verticalScrollBar().value()).toRect()


def colour_behind(view, word):
    return view.viewport().grab().toImage().pixelColor(box_of(view, word).topLeft() + QPoint(2, 1))


def weights(user):
    return [float(line.split()[-1].replace("−", "-")) for line in user.evidence]


def test_words_are_tinted_towards_their_side(reading):
    body = reading("jackpot casino agenda minutes").named("Message text")
    spam, ham = colour_behind(body, "jackpot"), colour_behind(body, "agenda")
    assert spam.red() > spam.blue()
    assert ham.blue() > ham.red()


def test_a_click_retints_without_touching_the_document(reading):
    user = reading("quartz zebra violin")
    body = user.named("Message text")
    revision = body.document().revision()
    user.press("S")
    spam = colour_behind(body, "quartz")
    user.press("H")
    ham = colour_behind(body, "quartz")
    assert spam.red() > spam.blue()
    assert ham.blue() > ham.red()
    assert body.document().revision() == revision


def test_hovering_gives_the_weight_and_where_it_was_seen(reading, trained):
    user = reading("the jackpot")
    body = user.named("Message text")
    point = box_of(body, "jackpot").center()
    event = QHelpEvent(QEvent.Type.ToolTip, point, body.viewport().mapToGlobal(point))
    QApplication.sendEvent(body.viewport(), event)
    assert "points to spam (+" in QToolTip.text()
    assert f"seen in {trained.words('jackpot')[0].spam} spam, 0 ham" in QToolTip.text()
    user.press("J")
    driver.wait_until(lambda: not QToolTip.isVisible())


@pytest.mark.parametrize(
    "text", ["🎁🎁 win 👩‍👩‍👧 prize", "مرحبا prize بالعالم", "无料领取 prize 奖品"]
)
def test_marks_stay_on_their_words_in_any_script(reading, trained, text):
    user = reading(text, "spam", subject=text)
    evidence = trained.explain(trained.messages()[0].id).evidence
    for name, field in (("Message text", "body"), ("Subject", "subject")):
        view = user.named(name)
        spans = sorted(span for item in evidence if item.field == field for span in item.spans)
        assert [text_of(view, mark) for mark in view.highlights] == [text[a:b] for a, b in spans]
        middle = box_of(view, "prize").center()
        cursor = view.cursorForPosition(middle)
        cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        assert cursor.selectedText() == "prize"


def test_right_to_left_words_are_boxed_from_the_right(reading):
    body = reading("مرحبا بالعالم", "ham").named("Message text")
    first, second = box_of(body, "مرحبا"), box_of(body, "بالعالم")
    assert body.width() / 2 < second.left() < second.right() <= first.left()


@pytest.mark.parametrize("model", ["Combined", "Multinomial", "Bernoulli", "Logistic"])
def test_groups_and_their_rows_add_up_to_the_chosen_models_total(user, trained, model):
    assert "Bernoulli" not in user.sees
    if model != "Combined":
        user.click("Other models")
        user.click(model)
    opened, evidence_list = weights(user), user.named("Evidence")
    user.click_item(evidence_list, evidence_list.model().index(0, 0))
    wording, *parts, total = weights(user)
    expected = trained.explain(trained.messages()[0].id, model.lower()).log_odds
    assert total == pytest.approx(expected, abs=0.006)
    assert wording + sum(parts) == pytest.approx(total)
    assert sum(opened[1 : -len(parts) - 1]) == pytest.approx(wording)


def test_the_reason_and_the_thresholds_are_shown(user, trained):
    assert trained.explain(trained.messages()[0].id).reason in user.sees
    spam = 1 / (1 + math.exp(-trained.thresholds().spam))
    assert f"{spam:.1%}" in user.named("Chance of spam").toolTip()


FULL = "We walked along the river as far as the old mill and then turned"


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        (FULL, "back for tea.", True),
        (FULL, "West.", True),
        (f"{FULL}.", "Ana", False),
        ("Best wishes,", "ana", False),
        (f"> {FULL}", "quite so", False),
        (FULL, "- bread", False),
        (FULL, "a) bread", False),
        (FULL, "Phone: 555", False),
        (FULL.replace(" the ", "    "), "next row", False),
    ],
)
def test_prose_that_the_sender_wrapped_flows_again(first, second, joined):
    assert unwrapped(f"{first}\n{second}") == first + (" " if joined else "\n") + second


def test_only_an_endless_word_is_wrapped_anywhere(reading):
    user = reading("x" * BODY_CHARACTERS)
    body = user.named("Message text")
    assert body.wordWrapMode() == QTextOption.WrapMode.WrapAnywhere
    user.press("J")
    assert body.wordWrapMode() == QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere


def test_clicking_evidence_scrolls_to_it(reading):
    user = reading("the\n" * 200 + "jackpot")
    user.click("Other models")
    user.click("Multinomial")
    evidence_list, body = user.named("Evidence"), user.named("Message text")
    row = next(n for n, line in enumerate(user.evidence) if line.startswith("“jackpot"))
    assert not body.viewport().rect().contains(box_of(body, "jackpot"))
    user.click_item(evidence_list, evidence_list.model().index(row, 0))
    assert body.viewport().rect().contains(box_of(body, "jackpot"))


@pytest.mark.parametrize(
    ("url", "answer", "expected"),
    [
        ("https://pаypal.test/x", "Open Link", ["https://xn--pypal-4ve.test/x"]),
        ("https://evil.test/x", "Cancel", []),
        ("file:///etc/passwd", "OK", []),
    ],
)
def test_a_link_shows_its_address_before_it_opens(reading, monkeypatch, url, answer, expected):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda to: opened.append(to.toEncoded()))
    user = reading(f'<a href="{url}">jackpot https://bank.test</a>', content_type=HTML)
    body, address = user.named("Message text"), (expected or [url])[0]
    assert body.toPlainText().count("↗") == 1
    assert (address.split("/")[2] or "file") in body.toPlainText()
    QTest.mouseClick(
        body.viewport(), Qt.MouseButton.LeftButton, pos=box_of(body, "jackpot").center()
    )
    assert not opened
    assert address in user.answer(answer)
    assert [bytes(to.data()).decode() for to in opened] == expected


def test_markup_in_mail_stays_text(reading):
    markup = "<img src='/etc/passwd'><b>bold</b>"
    user = reading(markup, subject=markup, sender=f'"{markup}" <a@b.test>')
    assert user.subject == user.named("Message text").toPlainText().strip() == markup
    assert markup in user.sees
    tip = user.named("Messages").model().index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert "<img" not in tip


def test_attachments_are_listed(reading):
    parts = "--b\n\nSee this.\n--b\nContent-Type: application/pdf; name=plan.pdf\n\nabc\n--b--"
    assert "plan.pdf (" in reading(parts, content_type="multipart/mixed; boundary=b").sees


def test_a_huge_message_shows_its_beginning_and_says_so(reading):
    user = reading("a line of words\n" * 20_000)
    assert len(user.named("Message text").toPlainText()) == BODY_CHARACTERS
    assert "characters are not shown" in user.sees


def test_hidden_text_shows_on_request_for_this_message_only(reading):
    user = reading("<p>Hello" * 99 + '<i style="display:none">buried words</i>', content_type=HTML)
    body = user.named("Message text")
    assert "buried" not in body.toPlainText()
    user.click("Show Hidden Text")
    assert body.toPlainText().split()[-3:] == ["Hello", "buried", "words"]
    assert body.viewport().rect().contains(body.cursorRect(body.document().find("buried")))
    user.press("J", "K")
    assert "buried" not in body.toPlainText()


def test_a_carried_picture_shows_on_request(reading):
    picture = QImage(900, 90, QImage.Format.Format_RGB32)
    picture.fill("#00ff00")
    buffer = QBuffer()
    picture.save(buffer, "PNG")
    parts = (
        '--b\nContent-Type: text/html\n\n<img src="cid:a"><p>Hello\n--b\nContent-Type: image/png\n'
        "Content-ID: <a>\nContent-Transfer-Encoding: base64\n\n"
        f"{buffer.data().toBase64().toStdString()}\n--b--"
    )
    user = reading(parts, content_type="multipart/related; boundary=b")
    body = user.named("Message text")

    def green_at(x):
        return body.viewport().grab().toImage().pixelColor(x, 35).name() == "#00ff00"

    assert not green_at(100)
    user.click("Show Picture")
    assert green_at(100)
    assert not green_at(body.viewport().width() - 5)


def test_the_other_addresses_show_when_they_are_there(reading):
    user = reading("Hi", cc="cy@a.test", reply_to="ed@b.test", list_id="Walks <walks.c.test>")
    for line in ("Cc: cy@a.test", "Reply to: ed@b.test", "List: Walks <walks.c.test>"):
        assert line in user.sees
    user.press("J")
    assert "Cc:" not in user.sees


def test_the_source_shows_as_it_was_stored(reading):
    user = reading("<b>Hi</b>", content_type=HTML, x_odd="one")
    user.press("Ctrl+U")
    source = driver.dialog(user.window)
    assert "\nX-Odd: one\n" in named(source, "Headers").toPlainText()
    assert "<b>Hi</b>" in named(source, "Source").toPlainText()


def test_highlights_zoom_and_panes_are_switched_and_remembered(reading, open_window, trained):
    user = reading("casino jackpot")
    body = user.named("Message text")
    width = box_of(body, "casino").width()
    user.press("Ctrl+L", "Ctrl+=", "F8", "F9")
    user.quit()
    user = open_window(trained.path)
    body = user.named("Message text")
    assert colour_behind(body, "casino") == colours().base
    assert box_of(body, "casino").width() > width
    assert "Why" not in user.sees
    assert not user.window.navigator.sidebar.isVisible()


def test_search_terms_are_marked(reading):
    user = reading("🎁 A Café invoice, on\nhold. No reinvoice or hold.")
    user.search('cafe invo "on hold" -zebra')
    body = user.named("Message text")
    marked = [text_of(body, Highlight(*span, None)) for span in body.terms]
    assert marked == ["Café", "invo", "on\u2029hold"]


@pytest.mark.parametrize("view", ["All Mail", "Teach"])
def test_space_and_page_down_scroll_the_message(open_window, library, view):
    mailbag.add(library, [mailbag.message("Long", "a line\n" * 300)])
    user = open_window(library.path)
    user.go_to(view)
    bar = user.named("Message text").verticalScrollBar()
    user.press("Space")
    page = bar.value()
    user.press("PgDown")
    assert bar.value() > 1.5 * page > 0
    user.press("Shift+Space", "PgUp")
    assert bar.value() < page / 2


def test_a_warning_stands_above_the_message_and_in_its_row(reading):
    user = reading("agenda minutes", authentication_results="mx.example.net; dmarc=fail")
    assert "seems to be forged" in user.sees
    assert "seems to be forged" in user.rows[0]
    user.press("Down")
    assert "seems to be forged" not in user.sees


def test_one_class_alone_shows_no_confidence(open_window, library):
    mailbag.add(library, mailbag.spam(20), "spam")
    mailbag.add(library, mailbag.ham(1, start=30))
    user = open_window(library.path)
    assert not any("%" in row for row in user.rows)
    assert [bar.share.target for bar in user.window.findChildren(PosteriorBar)] == [0.5, 0.5]
    assert "Label 5 more as ham" in user.sees


def test_the_line_about_the_sender_follows_the_labels(reading, trained):
    mailbag.add(trained, [mailbag.message(f"Earlier {count}") for count in range(2)], "ham")
    mailbag.add(trained, [mailbag.message("Another", sender="cy@example.org")], "spam")
    sent = trained.path.parent / "Sent"
    sent.write_bytes(mailbag.mbox([mailbag.message(sender="bo@example.net", to="ana@example.org")]))
    trained.import_mail([sent])
    user = reading("Hi", authentication_results="mx.test; dmarc=pass header.from=example.org")
    assert "Verified as example.org · 2 other messages: 2 ham · You have written" in user.sees
    user.search("subject:earlier")
    assert "Address not checked · 2 other messages: 1 ham" in user.sees
    user.press("S")
    user.search("subject:hello from:ana")
    assert "2 other messages: 1 spam, 1 ham" in user.sees


def test_a_message_with_no_readable_date_shows_when_it_arrived(open_window, library):
    mailbag.add(library, [mailbag.message(date="soon")])
    assert "Dec 2026" in open_window(library.path).sees
