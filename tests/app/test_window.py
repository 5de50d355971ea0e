"""Starting, the sample, failures, and what makes the window usable by everyone."""

import os
import threading

import apsw
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from app import preferences
from app.reader.tints import LEVELS, tint
from app.single_instance import SingleInstance
from app.status import failures
from app.theme import style
from app.theme.colours import DARK, LIGHT, colours
from nbcore import Library
from nbcore.errors import LibraryError
from tests import mailbag
from tests.app import driver


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, buttons, keys))
    dialog = driver.dialog(user.window)
    driver.wait_until(driver.find_button(dialog, "Import").isEnabled)
    user.answer("Import")


def test_sample_mail_never_trains_the_users_library(open_window, library):
    user = open_window(library.path)
    assert "Welcome to Hamlight" in user.sees
    user.click("Try Sample Mail")
    sample = user.window.session.path
    assert user.listed >= 50
    assert "more as spam" in user.sees
    assert "In Sample Mail." in user.sees
    user.press("S")
    assert "Your label: Spam" in user.rows[0]
    user.click("Leave Sample Mail")
    assert "Welcome to Hamlight" in user.sees
    assert library.stats().messages == 0
    assert not sample.parent.exists()


def test_mail_dropped_on_the_sample_goes_to_the_users_library(open_window, library, tmp_path):
    (tmp_path / "mine.mbox").write_bytes(mailbag.mbox(mailbag.ham(3)))
    user = open_window(library.path)
    user.click("Try Sample Mail")
    drop(user, tmp_path / "mine.mbox")
    assert user.listed == library.stats().messages == 3


@pytest.fixture
def sql_threads(trained, monkeypatch):
    """The name of each thread on which SQLite runs a statement, in libraries opened from now on."""
    names = set()

    def trace(connection):
        connection.trace_v2(
            apsw.SQLITE_TRACE_STMT, lambda _: names.add(threading.current_thread().name), id=trace
        )

    monkeypatch.setattr(apsw, "connection_hooks", [trace])
    return names


def test_the_gui_thread_runs_no_sql(open_window, trained, sql_threads):
    user = open_window(trained.path)
    user.search("the")
    user.press("S", "J", "Ctrl+Z", *(f"Ctrl+{view}" for view in range(1, 10)), "Ctrl+,")
    assert sql_threads == {"library"}


def test_one_read_on_the_gui_thread_would_be_seen(user, sql_threads):
    user.window.switcher.open_own()
    user.wait()
    user.window.session.run(lambda library: library, lambda library: library.raw(1))
    user.wait()
    assert sql_threads == {"library", "MainThread"}


def test_a_failure_is_shown_in_its_own_words(user, monkeypatch):
    def full(*_):
        raise LibraryError("The disk is full.")

    monkeypatch.setattr(Library, "mark", full)
    user.press("S")
    assert "The disk is full." in user.answer("OK")
    assert "Your label" not in user.rows[0]


def test_an_unexpected_error_is_logged_without_mail_text(user, monkeypatch, tmp_path):
    secret, log = user.subject, tmp_path / "logs" / "errors.log"
    monkeypatch.setattr(failures, "log_path", lambda: log)
    monkeypatch.setattr(Library, "mark", lambda *_: {}[secret])
    user.press("S")
    said = user.answer("OK")
    assert "Something went wrong" in said
    assert str(log) in said
    assert "KeyError" in log.read_text()
    assert secret not in log.read_text()
    assert os.name != "posix" or log.stat().st_mode & 0o077 == 0


def test_a_second_launch_summons_the_first_and_leaves(qtbot, tmp_path):
    first, other = SingleInstance(tmp_path / "a.db"), SingleInstance(tmp_path / "b.db")
    assert first.claim()
    assert other.claim()
    with qtbot.waitSignal(first.summoned, timeout=30_000):
        assert not SingleInstance(tmp_path / "a.db").claim()
    first.release()
    assert SingleInstance(tmp_path / "a.db").claim()


def test_the_file_menu_leads_to_exports_and_accounts(user, trained):
    user.go_to("Spam")
    user.choose("File", "Export This View…")
    assert f"Export {len(trained.messages('spam'))} messages" in user.answer("Cancel")
    user.choose("File", "Export Selection…")
    assert "Export 1 message\n" in user.answer("Cancel")
    user.choose("File", "Accounts…")
    assert "Add Account…" in user.answer("Close")


def test_a_fruitless_search_suggests_all_mail_only_from_another_view(user):
    user.search("zzzz")
    assert "No matches" in user.sees
    assert "Try All Mail" not in user.sees
    user.go_to("Spam")
    assert "Try All Mail" in user.sees


def test_the_shortcut_sheet_lists_the_keys(user):
    user.choose("Help", "Keyboard Shortcuts")
    assert "Spam\nS\nHam\nH\n" in user.answer("Close")


def test_tab_reaches_every_pane_and_each_stop_has_a_name(user):
    stops = []
    for _ in range(20):
        user.press("Tab")
        stops.append(QApplication.focusWidget())
    names = {
        stop.accessibleName() or (isinstance(stop, QAbstractButton) and stop.text())
        for stop in stops
    }
    assert all(names)
    assert {"Views", "Messages", "Message text", "Evidence", "Search mail"} <= names
    assert "Other models" in names


@pytest.mark.parametrize("keys", ["Ctrl+6", "Ctrl+8", "Ctrl+9", "Ctrl+,", "Ctrl+I"])
def test_every_control_of_a_page_or_dialog_has_a_spoken_name(user, keys):
    user.press(keys)
    stops = [
        part
        for part in user.window.findChildren(QWidget)
        if part.isVisible() and part.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    name = QAccessible.Text.Name
    assert stops
    assert [
        stop for stop in stops if not QAccessible.queryAccessibleInterface(stop).text(name)
    ] == []


def test_the_theme_changes_at_once(user):
    preferences.THEME.set("dark")
    style.apply()
    try:
        assert colours() is DARK
        assert user.named("Message text").grab().toImage().pixelColor(2, 2) == DARK.base
    finally:
        preferences.THEME.set("light")
        style.apply()


def contrast(first, second):
    def luminance(colour):
        parts = [colour.redF(), colour.greenF(), colour.blueF()]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    dark, light = sorted([luminance(first), luminance(second)])
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_text_meets_wcag_aa_on_every_background(theme):
    for level in range(-LEVELS, LEVELS + 1):
        assert contrast(theme.text, tint(theme, level)[0]) >= 4.5
    for ink in (theme.text, theme.muted, theme.accent, theme.spam, theme.ham, theme.unsure):
        for paper in (theme.base, theme.window, theme.hover, theme.selection):
            assert contrast(ink, paper) >= 4.5, (ink.name(), paper.name())
