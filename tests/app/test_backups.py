"""Backing up, restoring, and a library that will not open."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from nbcore import Library
from tests.app import driver


def pick_file(user, path):
    chooser = driver.dialog(user.window)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    user.wait()


def test_a_backup_is_restored_after_asking(open_window, trained, tmp_path):
    trained.close()
    user = open_window(trained.path)
    user.choose("File", "Back Up Library…")
    pick_file(user, tmp_path / "copy.db")
    user.activate()
    user.press("Ctrl+A", "S")
    assert "100 spam, 0 ham" in user.sees
    user.choose("File", "Restore from Backup…")
    pick_file(user, tmp_path / "copy.db")
    user.answer("Restore")
    assert "is kept as" in user.answer("OK")
    assert "30 spam, 30 ham" in user.sees


def test_restoring_what_is_no_backup_changes_nothing(open_window, trained, tmp_path):
    trained.close()
    (tmp_path / "notes.db").write_text("Not a library.")
    user = open_window(trained.path)
    user.choose("File", "Restore from Backup…")
    pick_file(user, tmp_path / "notes.db")
    user.answer("Restore")
    assert "notes.db" in user.answer("OK")
    assert user.listed == 100


def test_labels_are_put_back_from_an_automatic_copy(open_window, trained):
    trained.close()
    user = open_window(trained.path)
    user.choose("Edit", "Reset Training…")
    user.answer("Reset")
    user.choose("File", "Put Labels Back…")
    copies = user.named("Copy to put back")
    copies.setCurrentIndex(copies.findText(": 60 labels", Qt.MatchFlag.MatchEndsWith))
    user.answer("Put Back")
    assert "30 spam, 30 ham" in user.sees


def test_a_damaged_library_is_set_aside_and_recovered(open_window, trained):
    trained.close()
    with trained.path.open("r+b") as file:
        file.seek(100)  # past the file's header, into the list of its tables
        file.write(b"\xff" * 8)
    damaged = trained.path.read_bytes()
    user = open_window(trained.path)
    assert "Your library is damaged" in user.sees
    assert trained.path.read_bytes() == damaged
    user.click("Recover")
    assert "Messages recovered" in user.answer("OK")
    assert any(p.is_file() and p.read_bytes() == damaged for p in trained.path.parent.rglob("*"))
    with Library(trained.path) as recovered:
        assert recovered.check() == []


def test_a_file_that_is_no_library_is_named_and_left_alone(open_window, tmp_path):
    path = tmp_path / "letter.txt"
    path.write_text("Dear Ana,")
    user = open_window(path)
    assert "could not be opened" in user.sees
    assert "letter.txt" in user.sees
    assert "Recover" not in user.sees
    assert path.read_text() == "Dear Ana,"
