import re

import pytest
from PySide6.QtCore import QUrl

from app import resources
from app.help.about import AboutDialog
from app.help.manual import ManualWindow
from app.help.pages import read_pages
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


def test_the_manual_lists_every_page(manual):
    assert named(manual, "Pages").count() == len(list(resources.MANUAL.glob("*.md")))


def test_searching_opens_a_page_at_the_words(qtbot, manual):
    qtbot.keyClicks(named(manual, "Search the manual"), "DEBOOTSTRAP")
    assert named(manual, "Manual page").textCursor().selectedText() == "debootstrap"
    qtbot.keyClicks(named(manual, "Search the manual"), "zzz")
    assert "No page mentions that." in shown_text(manual)


def test_a_link_leads_to_its_heading(manual):
    browser = named(manual, "Manual page")
    browser.anchorClicked.emit(QUrl("building.md#what-has-been-run"))
    assert named(manual, "Pages").currentItem().text() == "Building and testing"
    assert browser.verticalScrollBar().value() > 0


def test_a_link_to_the_web_shows_its_address_first(manual):
    named(manual, "Manual page").anchorClicked.emit(QUrl("https://example.org/page"))
    assert "https://example.org/page" in shown_text(dialog(manual))


def test_every_link_between_pages_leads_somewhere():
    pages = {page.name: page.html() for page in read_pages()}
    for name, html in pages.items():
        for target, anchor in re.findall(r'href="([^":#]*)#?([^":]*)"', html):
            assert (target or name) in pages, f"{name} links to {target}"
            assert not anchor or f'id="{anchor}"' in pages[target or name], f"{name}: #{anchor}"
