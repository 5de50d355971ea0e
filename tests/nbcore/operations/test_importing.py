"""An import can be stopped, resumed and interrupted by clicks."""

import math
import random
import shutil

import pytest

from nbcore import Library, steps
from nbcore.errors import CancelledError, LibraryError, SourceError
from nbcore.parsing.batch import BATCH_MESSAGES
from nbcore.results import Action, Change
from nbcore.store import waiting_words
from tests import mailbag
from tests.nbcore.looking import (
    MODELS,
    count_parsing,
    counts,
    labels,
    receive,
    scores,
    teach,
    write,
)

SIZE = BATCH_MESSAGES + 40
MAIL = mailbag.spam(SIZE)


@pytest.fixture
def mbox(tmp_path):
    return write(tmp_path / "many.mbox", mailbag.mbox(MAIL))


def midway(library, interruption):
    """A progress callback that interrupts once, as soon as some of the mail is stored."""
    waiting, before = [interruption], library.stats().messages

    def progress(done, total):
        if waiting and library.stats().messages > before:
            waiting.pop()()

    return progress


def stepwise(library, mbox, between):
    """Import, and use the library between the steps as the window does."""
    return steps.run(library.import_steps([mbox], "spam"), between)


def cancel():
    raise CancelledError


@pytest.mark.parametrize(
    ("form", "label"), [("mbox", "spam"), ("files", "spam"), ("files", "none")]
)
def test_a_cancelled_import_resumes_to_the_same_result(library, mbox, tmp_path, form, label):
    path = mbox
    if form == "files":
        path = tmp_path / "files"
        for number, raw in enumerate(MAIL):
            write(path / f"{number}.eml", raw)
    first = library.import_mail([path], label, progress=midway(library, cancel))
    assert first.cancelled
    assert 0 < first.added == library.stats().messages < SIZE
    with Library(library.path) as reopened, Library(None) as unbroken:
        second = reopened.import_mail([path], label)
        unbroken.import_mail([path], label)
        assert (second.cancelled, first.added + second.added) == (False, SIZE)
        assert counts(reopened) == counts(unbroken)
        assert reopened.check() == []


def test_a_cancelled_import_that_is_undone_starts_afresh(library, mbox):
    library.import_mail([mbox], progress=midway(library, cancel))
    library.undo()
    assert library.import_mail([mbox]).added == SIZE


def test_a_click_goes_ahead_of_a_running_import(library, mbox):
    teach(library, ham=mailbag.ham(3))
    before = labels(library)
    stepwise(library, mbox, midway(library, lambda: library.mark([4], "ham")))
    assert counts(library)[:2] == (SIZE - 1, 4)
    assert library.check() == []
    # The import took its place in the stack when it started.
    assert library.undo() == Action("mark", "ham", 1)
    assert library.undo() == Action("import", None, SIZE)
    assert labels(library) == before | {4: None}
    assert library.check() == []


@pytest.mark.parametrize("most_waiting", [2000, 1 << 20])
def test_clicks_may_overturn_labels_whose_words_still_wait(
    library, mbox, monkeypatch, most_waiting
):
    monkeypatch.setattr(waiting_words, "MOST_BYTES", most_waiting)
    monkeypatch.setattr(waiting_words, "_WORDS_A_STEP", 40)
    teach(library, ham=mailbag.ham(3))
    chance = random.Random(0)

    def meddle(done, total):
        if chance.random() < 0.2:
            library.mark([chance.choice(library.ids())], chance.choice(["spam", "ham", None]))
            assert all(map(math.isfinite, scores(library, MAIL[:1])))
        if chance.random() < 0.02:
            Library(library.path).close()  # which settles them

    stepwise(library, mbox, meddle)
    assert library.check() == []
    with Library(None) as direct:
        for id, label in labels(library).items():
            direct.mark(receive(direct, [library.raw(id)]), label)
        assert counts(library) == counts(direct)


def test_workers_give_what_this_process_does(library, mbox, monkeypatch):
    def outcome(library):
        library.import_mail([mbox], "spam")
        library.mark(range(1, 41), "ham")
        return counts(library), scores(library, MAIL[:3])

    with Library(None) as alone:
        expected = outcome(alone)
    monkeypatch.setattr("nbcore.parsing.queue._WORTH_MESSAGES", 40)
    monkeypatch.setattr("nbcore.training.trainer._WORTH_A_WORKER", 40)
    parsed = count_parsing(monkeypatch)
    assert outcome(library) == expected
    assert len(parsed) == 3 * len(MODELS)


def test_undoing_a_running_import_stops_it(library, mbox):
    summary = stepwise(library, mbox, midway(library, library.undo))
    assert summary.cancelled
    assert (library.stats().messages, counts(library)) == (0, (0, 0, []))
    assert library.check() == []


def test_an_import_may_be_undone_while_it_is_finishing(library, mbox):
    teach(library, ham=mailbag.ham(20))

    def progress(done, total):
        if library.stats().messages == SIZE + 20:
            library.undo()
            library.mark([1], "spam")

    stepwise(library, mbox, progress)
    assert (library.stats().messages, *counts(library)[:2]) == (20, 1, 19)
    assert library.check() == []


def test_progress_rises_to_the_total(library, mbox):
    calls = []
    library.import_mail([mbox], progress=lambda *call: calls.append(call))
    done = [done for done, total in calls if total == mbox.stat().st_size]
    assert done == sorted(done)
    assert done[0] < done[-1] == mbox.stat().st_size


def test_a_missing_path_imports_nothing(library, mbox, tmp_path):
    with pytest.raises(SourceError, match="absent"):
        library.import_mail([mbox, tmp_path / "absent"])
    assert (library.stats().messages, library.next_undo()) == (0, None)


@pytest.mark.parametrize("meanwhile", ["remove", "reset"])
def test_a_cancelled_import_is_done_again_in_full(library, mbox, meanwhile):
    library.import_mail([mbox], "spam", progress=midway(library, cancel))
    library.remove(library.ids()) if meanwhile == "remove" else library.reset()
    library.import_mail([mbox], "spam")
    assert library.stats().spam == SIZE


def test_a_resumed_import_needs_room_only_for_the_rest_and_parses_only_that(
    library, mbox, monkeypatch
):
    library.import_mail([mbox], progress=midway(library, cancel))
    usage = shutil.disk_usage(mbox)._replace(free=(16 << 20) + mbox.stat().st_size // 3)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    with Library(mbox.with_name("other.db")) as other, pytest.raises(LibraryError, match="free"):
        other.import_mail([mbox])
    parsed = count_parsing(monkeypatch)
    assert library.import_mail([mbox]).added == len(parsed) == 40


def test_a_progress_callback_cannot_change_the_library(library, mbox):
    teach(library, ham=mailbag.ham(3))
    with pytest.raises(RuntimeError, match="progress callback"):
        library.import_mail([mbox], progress=midway(library, lambda: library.mark([1], "spam")))
    with pytest.raises(RuntimeError, match="inside another"):
        library.mark(range(4, 40), "spam", lambda *_: library.mark([1], "spam"))
    assert counts(library)[:2] == (0, 3) and library.check() == []


def test_stored_mail_is_never_parsed_again(trained, tmp_path, monkeypatch):
    parsed = count_parsing(monkeypatch)
    with Library(trained.path) as library:
        library.mark(range(61, 90), "spam")
        library.mark([95], "ham")
        library.rescore()
        assert all(row.text for row in library.messages(order="score"))
        assert library.export(library.ids(), tmp_path / "out") == 100
        assert library.explain(5).evidence and library.teach() and library.undo()
        assert library.check() == [] == parsed


def test_an_operation_says_what_it_changed(trained):
    trained.changes()
    for operation, changed in (
        (lambda: trained.mark([61], "spam"), Change.LABELS),
        (lambda: trained.mark([61], "spam"), Change.NOTHING),
        (lambda: trained.rules.set("example.org", "ham"), Change.VERDICTS),
        (lambda: mailbag.add(trained, [mailbag.message()]), Change.MESSAGES | Change.SOURCES),
    ):
        operation()
        assert trained.changes() == changed
