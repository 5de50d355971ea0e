"""The open message, its tints and its evidence."""

import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QDesktopServices, QHelpEvent, QTextCursor, QTextOption
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from app.reader.display_text import DisplayText
from app.reader.loading import BODY_CHARACTERS
from nbcore.results import Evidence
from tests import mailbag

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
    return view.boxes(mark)[0].translated(0, -view.verticalScrollBar().value()).toRect()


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
    body = reading("the jackpot").named("Message text")
    point = box_of(body, "jackpot").center()
    event = QHelpEvent(QEvent.Type.ToolTip, point, body.viewport().mapToGlobal(point))
    QApplication.sendEvent(body.viewport(), event)
    assert "points to spam (+" in QToolTip.text()
    assert f"seen in {trained.words('jackpot')[0].spam} spam, 0 ham" in QToolTip.text()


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


@given(st.data(), st.text("ab 🎁\né", min_size=1, max_size=30))
def test_spans_survive_wide_characters_and_link_markers(data, text):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)), min_size=2)))
    spans = list(pairwise(cuts))
    links = [(*span, "https://a.test/") for span in spans if data.draw(st.booleans())]
    display_text = DisplayText(text, 100, links)
    units = display_text.shown.encode("utf-16-le")
    marks = display_text.highlights([Evidence("body", "", 1, spans, None, "wording", "")])
    shown = [units[2 * mark.start : 2 * mark.end].decode("utf-16-le") for mark in marks]
    assert shown == [text[start:end] for start, end in spans]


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
    assert (
        DisplayText(f"{first}\n{second}", 999).shown == first + (" " if joined else "\n") + second
    )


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
