import re

import pytest
from PySide6.QtCore import QUrl

from app.help.about import AboutDialog
from app.help.manual import ManualWindow
from app.help.pages import ManualPage, read_pages
from app.resources import MANUAL
from tests.app.driver import dialog, shown_text
from tests.app.looking import named


@pytest.fixture
def manual(qtbot):
    manual = ManualWindow()
    qtbot.addWidget(manual)
    manual.show()
    return manual


def test_about_gives_the_version_and_the_licences(qtbot):
    about = AboutDialog()
    qtbot.addWidget(about)
    assert re.search(r"Version \d+\.\d+", shown_text(about))
    licences = named(about, "Third-party licences").toPlainText()
    for part in ("GNU LESSER GENERAL PUBLIC LICENSE", "NumPy Developers", "\nmdurl "):
        assert part in licences
    assert "\npytest " not in licences


def test_the_manual_leaves_out_the_pages_for_contributors(manual):
    pages = named(manual, "Pages")
    titles = {pages.item(row).text() for row in range(pages.count())}
    assert "Using Hamlight" in titles
    assert titles.isdisjoint({"Architecture", "Building and testing"})


def test_searching_opens_a_page_at_the_words(qtbot, manual):
    qtbot.keyClicks(named(manual, "Search the manual"), "condstore")
    assert named(manual, "Manual page").textCursor().selectedText() == "CONDSTORE"
    qtbot.keyClicks(named(manual, "Search the manual"), "zzz")
    assert "No page mentions that." in shown_text(manual)


def test_a_link_leads_to_its_heading(manual):
    browser = named(manual, "Manual page")
    browser.anchorClicked.emit(QUrl("commands.md#python"))
    assert "from nbcore import Library" in browser.toPlainText()
    assert browser.verticalScrollBar().value() > 0


def test_a_link_to_the_web_shows_its_address_first(manual):
    named(manual, "Manual page").anchorClicked.emit(QUrl("https://example.org/page"))
    assert "https://example.org/page" in shown_text(dialog(manual))


def test_every_link_between_pages_leads_somewhere():
    every = [ManualPage(path.name, "", path.read_text("utf-8")) for path in MANUAL.glob("*.md")]
    for shelf in (every, read_pages()):
        pages = {page.name: page.html() for page in shelf}
        for name, html in pages.items():
            for target, anchor in re.findall(r'href="([^":#]*)#?([^":]*)"', html):
                assert (target or name) in pages, f"{name} links to {target}"
                assert not anchor or f'id="{anchor}"' in pages[target or name], f"{name}: #{anchor}"
