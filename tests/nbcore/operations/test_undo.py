"""Undo and redo bring counts back exactly, and scores to within 1e-4."""

import pytest

from nbcore import Library
from nbcore.errors import CancelledError
from nbcore.results import Action
from nbcore.sources import RawMessage
from tests import mailbag
from tests.nbcore.looking import counts, labels, receive, scores, write

PROBES = mailbag.spam(2, start=90) + mailbag.ham(2, start=90)

ACTIONS = {
    "click": lambda library: library.mark([61], "ham"),
    "changed label": lambda library: library.mark([1], "ham"),
    "cleared label": lambda library: library.mark([1], None),
    "bulk mark": lambda library: library.mark(range(20, 90), "spam"),
    "import": lambda library: mailbag.add(library, mailbag.spam(60, start=20), "spam"),
    "conflicting import": lambda library: mailbag.add(library, mailbag.spam(5), "ham"),
    "reset": lambda library: library.reset(),
}


def state(library):
    return labels(library), counts(library), scores(library, PROBES)


def assert_state(library, expected):
    *exact, log_odds = state(library)
    assert tuple(exact) == expected[:2]
    assert log_odds == pytest.approx(expected[2], abs=1e-4, rel=0)


@pytest.mark.parametrize("action", ACTIONS)
def test_an_action_is_undone_and_redone_across_restarts(trained, action):
    before = state(trained)
    ACTIONS[action](trained)
    after = state(trained)
    assert after[1] != before[1]
    for step, expected in ((Library.undo, before), (Library.redo, after)):
        with Library(trained.path) as reopened:
            assert step(reopened)
            assert_state(reopened, expected)
        assert_state(trained, expected)
    assert trained.check() == []


def test_a_long_history_unwinds_to_nothing_and_back(library):
    receive(library, mailbag.spam(10) + mailbag.ham(10))
    states = []
    for id in (1, 11, 2, 12, 3, 13, 1, 11):
        states.append(state(library))
        library.mark([id], "ham" if library.labels([id]) == ["spam"] else "spam")
    states.append(state(library))
    for step, expected_states in ((library.undo, states[-2::-1]), (library.redo, states[1:])):
        for expected in expected_states:
            assert step()
            assert_state(library, expected)
        assert step() is None


def test_a_new_action_clears_redo(trained):
    trained.mark([61, 62], "spam")
    assert trained.next_undo() == trained.undo() == trained.next_redo() == Action("mark", "spam", 2)
    trained.mark([63], "spam")
    assert trained.redo() is None


def test_background_work_never_enters_the_stack_or_clears_redo(trained):
    trained.mark([61], "spam")
    trained.mark([62, 63], "spam")
    trained.undo()
    flagged = receive(trained, mailbag.ham(20, start=60), flag="ham")
    receive(trained, [trained.raw(64)], flag="spam")
    trained.rescore()
    assert trained.redo() == Action("mark", "spam", 2)
    assert [trained.undo().messages, trained.undo().messages] == [2, 1]
    assert trained.labels([61, 62, 63, 64, *flagged]) == [None] * 3 + ["spam"] + ["ham"] * 20
    assert trained.check() == []


@pytest.mark.parametrize(("away", "back"), [("undo", "redo"), ("reset", "undo")])
def test_a_click_that_comes_back_outranks_a_label_that_arrived_meanwhile(library, away, back):
    ids = receive(library, mailbag.ham(1))
    library.mark(ids, "ham")
    getattr(library, away)()
    receive(library, mailbag.ham(1), flag="spam")
    getattr(library, back)()
    assert library.labels(ids) == ["ham"]


def test_undoing_an_import_keeps_the_messages_clicked_since(library):
    mailbag.add(library, mailbag.spam(5), "spam")
    library.mark([2], "spam")  # it only confirms the folder's label, so it is no action
    library.mark([4], "ham")
    assert [library.undo().kind, library.undo().kind] == ["mark", "import"]
    assert labels(library) == {2: "spam", 4: None}
    while library.redo():
        pass
    assert labels(library) == {1: "spam", 2: "spam", 3: "spam", 4: "ham", 5: "spam"}
    assert library.check() == []


def test_an_undone_import_is_out_of_sight_and_can_be_made_again(library):
    mail = [mailbag.message(body="zebra")]
    mailbag.add(library, mail, "spam")
    library.undo()
    assert library.messages() == library.messages(search="zebra") == library.teach() == []
    assert mailbag.add(library, mail, "ham").added == 1
    assert [row.label for row in library.messages(search="zebra")] == ["ham"]
    assert library.check() == []


def test_importing_nothing_new_is_no_step(library):
    mailbag.add(library, mailbag.spam(2))
    library.mark([1], "spam")
    library.import_mail(library.path.parent.glob("*.mbox"))
    assert library.undo() == Action("mark", "spam", 1)


def test_undo_never_brings_back_a_removed_message(trained):
    trained.mark([1, 61], "ham")
    trained.remove([1])
    trained.undo()
    assert trained.rows([1]) == []
    assert (trained.stats().spam, trained.stats().ham) == (29, 30)
    assert trained.check() == []


@pytest.mark.parametrize(
    "work",
    [
        lambda library, progress: library.mark(range(20, 90), "spam", progress),
        lambda library, progress: library.reset(progress),
        lambda library, progress: library.remove(range(1, 50), progress),
        lambda library, progress: library.undo(progress),
    ],
    ids=["mark", "reset", "remove", "undo"],
)
def test_cancelled_work_leaves_no_trace(trained, work):
    def cancel(done, total):
        raise CancelledError

    trained.mark(range(61, 81), "spam")
    before = state(trained)
    with pytest.raises(CancelledError):
        work(trained, cancel)
    assert_state(trained, before)
    assert trained.next_undo() == Action("mark", "spam", 20)
    assert trained.check() == []


def test_a_message_stays_while_any_import_that_was_not_undone_holds_it(library):
    for _ in range(2):
        mailbag.add(library, mailbag.spam(3))
    for left in (3, 0):
        assert library.undo() == Action("import", None, 3)
        assert library.stats().messages == left


def test_a_label_that_another_source_gave_too_outlasts_the_undo(library):
    mailbag.add(library, mailbag.spam(1), "spam")
    library.receive([RawMessage(mailbag.spam(1)[0], "server", "junk")], labelled=True)
    library.undo()
    assert labels(library) == {1: "spam"}


def test_own_addresses_and_correspondents_go_with_their_import(library, tmp_path):
    mine = mailbag.message(sender="me@example.org")
    library.rules.set("example.org", "ham")
    library.import_mail([write(tmp_path / "Sent", mailbag.mbox([mine]))])
    assert (library.classify(mine).rule, library.rules.correspondents()) == (
        None,
        ["bo@example.net"],
    )
    library.undo()
    assert (library.classify(mine).rule, library.rules.correspondents()) == ("example.org", [])
