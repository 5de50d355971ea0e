import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from app.statistics.accuracy import AccuracyPanel
from app.statistics.figures import BINS, summarise
from app.statistics.page import StatisticsPage
from nbcore.results import Prediction, Thresholds
from tests.app.driver import click, find_button, settle, shown_text
from tests.app.looking import named, rows
from tests.mailbag import message


def predicted(label, log_odds, verdict):
    scores = {"combined": log_odds, "multinomial": -log_odds, "bernoulli": 0, "logistic": log_odds}
    return Prediction(label, scores, verdict)


NINETY_FIVE = math.log(19)
PREDICTIONS = [
    *[predicted("spam", 0.1, "unsure")] * 9,
    predicted("ham", NINETY_FIVE, "spam"),
    *[predicted("spam", NINETY_FIVE, "spam")] * 3,
    *[predicted("ham", -5000, "ham")] * 7,
]


@pytest.fixture
def record(qtbot):
    record = AccuracyPanel()
    qtbot.addWidget(record)
    record.show_figures(summarise(PREDICTIONS), Thresholds(-2, 2))
    record.show()
    return record


@pytest.fixture
def open_page(qtbot, open_session):
    def open_on(library):
        session = open_session(library.path)
        page = StatisticsPage(session)
        qtbot.addWidget(page)
        page.show()
        click(page, "Your Answers")
        settle(session)
        return page, session

    return open_on


def counts(table):
    return [int(cell.text()) for cell in table.findChildren(QLabel) if cell.accessibleName()]


def test_each_table_counts_its_own_models_calls(record):
    assert "Based on 20 messages" in shown_text(record)
    assert counts(named(record, "Verdicts")) == [3, 9, 0, 1, 0, 7]
    assert counts(named(record, "Combined")) == [12, 0, 0, 1, 0, 7]
    assert counts(named(record, "Multinomial")) == [0, 0, 12, 7, 0, 1]
    assert counts(named(record, "Bernoulli")) == [0, 12, 0, 0, 8, 0]


def test_charts_give_their_values_in_words(record):
    assert named(record, "Errors over time").accessibleDescription() == (
        "Labels 1 to 10: 1 wrong, 9 unsure. Labels 11 to 20: 0 wrong, 0 unsure"
    )
    calibration = named(record, "Are the percentages honest?").accessibleDescription()
    assert calibration.endswith("Scored about 95%: 3 of 4 were spam")


def test_the_arrow_keys_walk_along_a_chart(qtbot, record):
    chart = named(record, "Scores")
    before = chart.grab().toImage()
    qtbot.keyClick(chart, Qt.Key.Key_Right)
    assert chart.accessibleDescription().endswith("0 spam, 7 ham")
    qtbot.keyClick(chart, Qt.Key.Key_Left)
    assert chart.accessibleDescription().endswith("3 spam, 1 ham")
    assert chart.grab().toImage() != before


@pytest.mark.parametrize("count", [1, 9, 10, 199, 4001])
def test_every_prediction_is_counted_once_in_every_chart(count):
    figures = summarise([predicted("spam", n * 7.3 - 100, "spam") for n in range(count)])
    assert sum(figures.histogram["spam"][index] for index in range(BINS)) == count
    assert sum(period.size for period in figures.periods) == count
    assert sum(band.messages for band in figures.bands) == count


def test_an_empty_library_says_what_will_appear(open_page, library):
    page, session = open_page(library)
    assert "Nothing to measure yet" in shown_text(page)
    click(page, "Words")
    settle(session)
    assert "once you have labelled some mail" in shown_text(page)
    assert not find_button(page, "Show Messages").isEnabled()


def test_a_click_adds_to_the_figures(open_page, trained):
    before = len(trained.predictions())
    (row,) = trained.messages(only="unlabelled", limit=1)
    page, session = open_page(trained)
    session.run(lambda library: library.mark([row.id], "spam"))
    settle(session)
    assert f"Based on {before + 1} message" in shown_text(page)


def test_a_word_leads_to_the_messages_that_hold_it(qtbot, open_page, trained, tmp_path):
    (tmp_path / "a.eml").write_bytes(message("Offer", "zebra zebra"))
    (tmp_path / "b.eml").write_bytes(message("Offer", "zebras"))
    trained.import_mail([tmp_path / "a.eml", tmp_path / "b.eml"], label="spam")
    page, session = open_page(trained)
    click(page, "Words")
    qtbot.keyClicks(named(page, "Find a word"), "Zeb")
    settle(session)
    table = named(page, "Words")
    assert [row[:3] for row in rows(table)] == [["zebra", "1", "0"], ["zebras", "1", "0"]]
    with qtbot.waitSignal(session.search_requested) as asked:
        click(page, "Show Messages")
    assert [row.text.strip() for row in trained.messages(search=asked.args[0])] == ["zebra zebra"]
