"""The order of work, closing, and what the window does about damage and old libraries."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from app.core.threads import run_on_thread
from nbcore import Library
from nbcore.errors import CancelledError, DamagedLibraryError
from nbcore.results import Change
from tests import mailbag
from tests.app import driver
from tests.nbcore.recovery import harm


def endless(library):
    while True:
        threading.Event().wait(0.005)
        yield 1, 2


def hold(session):
    """Keep the library's thread inside a background step, until the result is set."""
    entered, released = threading.Event(), threading.Event()

    def steps(library):
        entered.set()
        released.wait()
        yield 0, 0

    session.run_steps("", steps)
    entered.wait()
    return released


def test_clicks_go_first_then_reads_then_steps_in_turn(open_session, library):
    def steps(name):
        for _ in range(2):
            order.append(name)
            yield 0, 0

    session, order = open_session(library.path), []
    released = hold(session)
    session.run_steps("", lambda _: steps("a"))
    session.run_steps("", lambda _: steps("b"))
    session.read(lambda _: order.append("later"), can_wait=True)
    session.read(lambda _: order.append("replaced"), key="view")
    session.read(lambda _: order.append("read"), key="view")
    session.run(lambda _: order.append("first click"))
    session.run(lambda _: order.append("second click"))
    released.set()
    driver.settle(session)
    assert order == ["first click", "second click", "read", "later", "a", "b", "a", "b"]


def test_only_what_really_changed_is_announced(open_session, trained):
    session, changes = open_session(trained.path), []
    session.changed.connect(changes.append)
    id = trained.messages("unlabelled")[0].id
    session.run(lambda library: library.stats())
    session.run(lambda library: library.mark([id], "spam"))
    driver.settle(session)
    assert [Change.LABELS in change for change in changes] == [True]
    assert session.state.stats.spam == 31


def test_what_an_account_stores_is_shown_unasked(open_session, trained):
    session = open_session(trained.path)
    run_on_thread(session, lambda: session.call(lambda own: mailbag.add(own, mailbag.ham(1, 99))))
    driver.wait_until(lambda: session.state.stats.messages == 101)


def test_a_click_goes_ahead_of_long_work_which_can_be_cancelled(user):
    user.window.session.run_steps("Working hard…", endless)
    user.window.commands.ham.trigger()
    driver.wait_until(lambda: "Your label: Ham" in user.rows[0])
    assert "Working hard…" in user.sees
    user.click("Cancel")
    assert "Working hard…" not in user.sees
    assert user.named("Messages").hasFocus()


@pytest.mark.parametrize("leaving", ["quit", "sample"])
def test_the_last_clicks_are_stored_and_long_work_tidies_up(user, trained, leaving):
    def tidy(library):
        begun.set()
        try:
            yield from endless(library)
        except CancelledError:
            yield 0, 0
            tidied.append(library.stats().spam)

    begun, tidied = threading.Event(), []
    user.go_to("Unlabelled")
    user.press("Ctrl+A")
    user.window.session.run_steps("Working hard…", tidy)
    begun.wait()
    released = hold(user.window.session)
    user.window.commands.spam.trigger()
    threading.Timer(0.05, released.set).start()
    user.quit() if leaving == "quit" else user.choose("File", "Try Sample Mail")
    assert tidied == [70]
    assert trained.stats().spam == 70


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_request_to_end_closes_the_library_properly(command_line, tmp_path):
    log = tmp_path / "library.db-wal"
    with subprocess.Popen(command_line, env=os.environ | {"HOME": str(tmp_path)}) as program:
        try:
            driver.wait_until(log.exists)
            program.send_signal(signal.SIGTERM)
            assert program.wait(driver.PATIENCE_SECONDS) == 0
        finally:
            program.kill()
    assert not log.exists()


def damage(*_, **__):
    raise DamagedLibraryError("Page 7 cannot be read.")


@pytest.mark.parametrize("kind", ["click", "read", "steps", "beside"])
def test_damage_offers_recovery_even_where_failures_are_handled(user, kind):
    session, ignore = user.window.session, lambda _: None
    {
        "click": lambda: session.run(damage, failed=ignore),
        "read": lambda: session.read(damage),
        "steps": lambda: session.run_steps("", lambda _: (damage() for _ in "x"), failed=ignore),
        "beside": lambda: session.read_beside("Exporting…", damage, ignore),
    }[kind]()
    assert "Recover" in user.answer("Cancel").splitlines()


def test_damage_met_while_counting_offers_recovery_and_keeps_the_click(user, trained, monkeypatch):
    user.go_to("Unlabelled")
    with monkeypatch.context() as patch:
        patch.setattr(Library, "next_redo", damage)
        user.press("Ctrl+A", "S")
    assert "Recover" in user.answer("Cancel").splitlines()
    assert trained.stats().spam == 70


def test_an_old_library_shows_its_progress_and_opens(open_window, library, tmp_path, monkeypatch):
    def slowly(self, path, progress):
        def pause(done, total):
            progress(done, total)
            released.wait()

        start(self, path, progress=pause)

    old, start, released = harm.sample(tmp_path / "old.db"), Library.__init__, threading.Event()
    user = open_window(library.path)
    monkeypatch.setattr(Library, "__init__", slowly)
    user.window.session.open(old)
    try:
        driver.wait_until(lambda: "Updating your library…" in user.sees)
        driver.wait_until(lambda: "Opening your library…" in user.sees)
    finally:
        released.set()
    user.wait()
    assert "Updating" not in user.sees
    assert user.listed > 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux file names")
def test_paths_that_are_not_utf8_are_used_and_shown(open_window, tmp_path):
    (folder := tmp_path / os.fsdecode(b"re\xe7u")).mkdir()
    (inbox := folder / os.fsdecode(b"bo\xeete")).write_bytes(mailbag.mbox(mailbag.ham(3)))
    with Library(folder / "mail.db") as library:
        library.watches.add(inbox)
    user = open_window(folder / "mail.db")
    driver.wait_until(lambda: user.window.session.state.stats.messages == 3)
    user.window.commands.dialogs.import_mail([folder])
    driver.wait_until(driver.find_button(driver.dialog(user.window), "Import").isEnabled)
    user.answer("Import")
    assert "3 were here already" in user.sees
    user.choose("Edit", "Settings…")
    user.answer("Close")
    user.window.session.open(inbox)
    user.wait()
    assert "could not be opened" in user.sees
    assert "Something went wrong" not in user.sees
    assert "did not expect" not in user.sees
