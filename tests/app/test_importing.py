import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from nbcore.errors import CancelledError
from tests.app import driver
from tests.app.looking import named, rows
from tests.nbcore.sources.making import mail, mailbox, write

# Qt 6.8, which runs under Wine, has only the constructor that later versions deprecate.
pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")

PROFILE = ".thunderbird/a1b2c3d4.default"
FOLDER, ALL_SPAM, ALL_HAM = 0, 3, 4


@pytest.fixture
def home(tmp_path, monkeypatch):
    def marked(subject, status):
        return mail(subject, headers=f"X-Mozilla-Status: {status}\n")

    folders = {
        "Family": mailbox(mail("holiday"), mail("photos")),
        "Inbox": mailbox(
            marked("answered", "0003"), marked("read", "0001"), marked("gone", "0008")
        ),
        "Junk": mailbox(mail("prize")),
        "Sent": mailbox(mail("reply")),
    }
    write(tmp_path / "home" / PROFILE / "Mail" / "Local", folders)
    write(tmp_path / "home", {".thunderbird/profiles.ini": b"[Profile0]\nPath=a1b2c3d4.default\n"})
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.delenv("MAIL", raising=False)
    return tmp_path / "home"


@pytest.fixture
def newcomer(open_window, library, home):
    return open_window(library.path)


def shows(dialog, line):
    driver.wait_until(lambda: line in driver.shown_text(dialog).splitlines())


def preview_thunderbird(user):
    user.press("Ctrl+I")
    dialog = driver.dialog(user.window)
    shows(dialog, "Thunderbird")
    driver.click(dialog, "Thunderbird")
    shows(dialog, "6 messages")
    return dialog, named(dialog, "Folders to import")


def tick(table, row, column):
    table.setCurrentIndex(table.model().index(row, column))
    QTest.keyClick(table, Qt.Key.Key_Space)


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    held = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, event := kind(QPoint(50, 50), actions, data, *held))
        assert event.dropAction() == Qt.DropAction.CopyAction


def labels(library):
    return {row.subject: row.label for row in library.messages()}


def test_a_mail_program_is_previewed_and_imported_as_proposed(newcomer, library):
    _, table = preview_thunderbird(newcomer)
    assert [row[:3] for row in rows(table)] == [
        ["Local/Family", "2", "From your marks"],
        ["Local/Inbox", "2", "From your marks"],
        ["Local/Junk", "1", "Spam"],
        ["Local/Sent", "1", "None: you wrote these"],
    ]
    newcomer.answer("Import")
    assert "Imported 6 messages. Labelled 1 spam and 1 ham. 1 item was skipped." in newcomer.sees
    given = {subject: label for subject, label in labels(library).items() if label}
    assert given == {"answered": "ham", "prize": "spam"}
    newcomer.click("Details")
    assert rows(named(driver.dialog(newcomer.window), "Skipped items")) == [
        ["Deleted in the mail program (1)"]
    ]


def test_the_proposal_can_be_changed(newcomer, library):
    dialog, table = preview_thunderbird(newcomer)
    tick(table, 0, ALL_SPAM)
    tick(table, 0, ALL_HAM)
    tick(table, 2, ALL_SPAM)
    tick(table, 3, FOLDER)
    driver.click(dialog, "Tick none")
    assert not driver.find_button(dialog, "Import").isEnabled()
    driver.click(dialog, "Tick all")
    tick(table, 1, FOLDER)
    assert [row[2] for row in rows(table)][:3] == ["Ham", "Not imported", "None"]
    shows(dialog, "4 messages")
    newcomer.answer("Import")
    assert labels(library) == {"holiday": "ham", "photos": "ham", "prize": None, "reply": None}


@pytest.mark.parametrize("watching", [False, True])
def test_folders_are_watched_only_when_asked(newcomer, library, home, watching):
    dialog, _ = preview_thunderbird(newcomer)
    drop(dialog, write(home, {"a.eml": mail("a")}) / "a.eml")
    shows(dialog, "7 messages")
    driver.find_button(dialog, "Keep watching these folders for new mail").setChecked(watching)
    newcomer.answer("Import")
    assert [watch.path for watch in library.watches.all()] == [home / PROFILE] * watching


def test_dropped_files_share_a_line_and_a_stray_one_is_named(newcomer, library, home):
    write(home, {"a.eml": mail("a"), "b.eml": mail("b"), "cat.jpg": b"\xff\xd8\xff"})
    drop(newcomer.window, home / "a.eml", home / "cat.jpg", home / "b.eml")
    dialog = driver.dialog(newcomer.window)
    shows(dialog, "2 messages")
    shows(dialog, f"{home / 'cat.jpg'} holds no mail.")
    table = named(dialog, "Folders to import")
    assert [row[0] for row in rows(table)] == ["2 message files"]
    tick(table, 0, ALL_SPAM)
    drop(dialog, home / PROFILE / "Mail" / "Local" / "Family")
    shows(dialog, "4 messages")
    newcomer.answer("Import")
    assert labels(library) == {"a": "spam", "b": "spam", "holiday": None, "photos": None}


def test_a_folder_can_be_chosen_and_cancelling_imports_nothing(newcomer, library, home):
    newcomer.press("Ctrl+I")
    dialog = driver.dialog(newcomer.window)
    assert not driver.find_button(dialog, "Import").isEnabled()
    driver.click(dialog, "Choose Folder…")
    chooser = dialog.findChild(QFileDialog)
    chooser.findChild(QLineEdit).setText(str(home / PROFILE))
    chooser.accept()
    shows(dialog, "6 messages")
    newcomer.answer("Cancel")
    assert labels(library) == {}


def test_a_stopped_import_says_so_and_can_be_finished(newcomer, library, monkeypatch):
    session, import_steps = newcomer.window.session, type(library).import_steps

    def stopped_once_begun(*arguments, **options):
        steps = import_steps(*arguments, **options)
        position = next(steps)
        next(task for task in session.tasks if task.title).cancel()
        try:
            yield position
        except CancelledError as cancel:
            try:
                yield steps.throw(cancel)
            except StopIteration as end:
                return end.value
        return (yield from steps)

    with monkeypatch.context() as patch:
        patch.setattr(type(library), "import_steps", stopped_once_begun)
        preview_thunderbird(newcomer)
        newcomer.answer("Import")
    assert "Import the same mail again to go on." in newcomer.sees
    preview_thunderbird(newcomer)
    newcomer.answer("Import")
    assert len(labels(library)) == 6


def test_a_watch_does_not_bring_back_its_undone_import(newcomer, library, home):
    dialog, _ = preview_thunderbird(newcomer)
    driver.find_button(dialog, "Keep watching these folders for new mail").setChecked(True)
    newcomer.answer("Import")
    (watch,) = library.watches.all()
    library.watches.read(watch)
    newcomer.press("Ctrl+Z")
    newcomer.answer("Undo Import")
    family = home / PROFILE / "Mail" / "Local" / "Family"
    family.write_bytes(mailbox(mail("later"), mail("holiday"), mail("photos")))
    library.watches.read(watch)
    assert labels(library) == {"later": None}


def test_a_cancelled_import_is_not_watched(newcomer, library):
    session = newcomer.window.session
    dialog, _ = preview_thunderbird(newcomer)
    driver.find_button(dialog, "Keep watching these folders for new mail").setChecked(True)
    begun = threading.Event()
    session.run(lambda _: begun.wait())
    driver.click(dialog, "Import")
    for task in session.tasks:
        task.cancel()
    begun.set()
    newcomer.wait()
    assert (library.watches.all(), labels(library)) == ([], {})
