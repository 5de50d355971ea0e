"""Backing up, restoring, and a library that will not open."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from app.widgets.dialogs import MessageDialog
from nbcore import Library
from nbcore.account_values import Server
from tests.app import driver
from tests.nbcore.recovery import harm


@pytest.fixture
def path(trained, tmp_path):
    """A trained library that nothing else has open, as restoring requires."""
    trained.backup(tmp_path / "mine.db")
    Library(tmp_path / "mine.db").close()  # which makes the automatic copy of its labels
    return tmp_path / "mine.db"


def pick_file(user, path):
    chooser = driver.dialog(user.window)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    user.wait()


def test_a_backup_is_restored_after_asking(open_window, path, tmp_path):
    user = open_window(path)
    user.choose("File", "Back Up Library…")
    pick_file(user, tmp_path / "copy.db")
    user.activate()
    user.press("Ctrl+A", "S")
    user.answer("Label as Spam")
    assert "100 spam, 0 ham" in user.sees
    user.choose("File", "Restore from Backup…")
    pick_file(user, tmp_path / "copy.db")
    user.answer("Restore")
    assert "is kept as" in user.answer("OK")
    assert "30 spam, 30 ham" in user.sees


def test_restoring_what_is_no_backup_changes_nothing(open_window, path, tmp_path):
    (tmp_path / "notes.db").write_text("Not a library.")
    user = open_window(path)
    user.choose("File", "Restore from Backup…")
    pick_file(user, tmp_path / "notes.db")
    user.answer("Restore")
    assert "notes.db" in user.answer("OK")
    assert user.listed == 100


def test_labels_are_put_back_from_an_automatic_copy(open_window, path):
    user = open_window(path)
    user.choose("Edit", "Reset Training…")
    user.answer("Reset")
    user.choose("File", "Put Labels Back…")
    copies = user.named("Copy to put back")
    copies.setCurrentIndex(copies.findText(": 60 labels", Qt.MatchFlag.MatchEndsWith))
    user.answer("Put Back")
    assert "30 spam, 30 ham" in user.sees


def test_a_damaged_library_is_set_aside_and_recovered(open_window, trained, path):
    newest = trained.messages()[0].subject
    harm.ruin(path, *harm.pages(path, "settings"))
    damaged = path.read_bytes()
    user = open_window(path)
    assert "Your library is damaged" in user.sees
    assert path.read_bytes() == damaged
    user.click("Recover")
    assert "Messages recovered" in user.answer("OK")
    assert any(p.is_file() and p.read_bytes() == damaged for p in path.parent.rglob("*"))
    assert (user.listed, user.subject) == (100, newest)
    assert "30 spam, 30 ham" in user.sees


def test_damage_met_later_is_recovered_and_lost_sources_are_mentioned(open_window, path):
    harm.ruin(path, *harm.pages(path, "watches"))
    user = open_window(path)
    assert user.listed == 100
    assert "Your library is damaged" in user.answer("Recover")
    assert "watched folders may have been lost" in user.answer("OK")
    assert not user.window.findChildren(MessageDialog)
    assert "30 spam, 30 ham" in user.sees


def test_a_file_that_is_no_library_is_named_and_left_alone(open_window, tmp_path):
    path = tmp_path / "letter.txt"
    path.write_text("Dear Ana,")
    user = open_window(path)
    assert "could not be opened" in user.sees
    assert "letter.txt" in user.sees
    assert "Recover" not in user.sees
    assert path.read_text() == "Dear Ana,"


def test_restoring_turns_moving_off_and_says_so(open_window, path, trained, tmp_path):
    id = trained.accounts.add(Server("account1", "bo", sign_in="thunderbird")).id
    trained.accounts.start_moving(id, [])
    trained.backup(tmp_path / "copy.db")
    user = open_window(path)
    user.choose("File", "Restore from Backup…")
    pick_file(user, tmp_path / "copy.db")
    user.answer("Restore")
    assert "Moving spam is off" in user.answer("OK")
    with Library(path) as library:
        assert library.accounts.get(id).moving == "off"
