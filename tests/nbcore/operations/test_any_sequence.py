"""A state machine over two open libraries on one file, checked against a history of events.

The library keeps its state, and undoes by journal. The oracle keeps no state: it strikes out the
events of undone actions, and reads the answer from those that are left.
"""

import os
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, count
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from nbcore import CancelledError, Library
from nbcore.sources import RawMessage
from tests import mailbag
from tests.nbcore.looking import scores

ORIGINS = ["folder", "flag", "click"]
POOL = mailbag.spam(4) + mailbag.ham(4)
NUMBERS = {re.search(rb"Subject: (.*)", raw)[1].decode(): n for n, raw in enumerate(POOL)}

some = st.lists(st.sampled_from(range(len(POOL))), min_size=1, max_size=6, unique=True)
any_label = st.sampled_from(["spam", "ham", None])


@dataclass(eq=False)
class Action:
    kind: str
    undone: bool = False
    shows: bool = True


@dataclass(eq=False)
class Event:
    what: str  # "found", "said" or "reset"
    number: int | None = None
    action: Action | None = None
    label: str | None = None
    origin: str = "click"
    is_news: bool = True  # as opposed to something that was found lying in a folder
    raw: bytes = b""


class History:
    def __init__(self):
        self.events, self.actions, self.removed = [], [], set()

    def about(self, number):
        standing = (each for each in self.events if not (each.action and each.action.undone))
        return [each for each in standing if each.number in (number, None)]

    def holds(self, number):
        return any(each.what == "found" for each in self.about(number))

    def said(self, number):
        said = []
        for event in self.about(number):
            said = [] if event.what == "reset" else said + [event] * (event.what == "said")
        return said

    def label(self, number):
        if not (said := self.said(number)):
            return None, None
        origin = max((each.origin for each in said), key=ORIGINS.index)
        said = [each for each in said if each.origin == origin]
        news = max((place for place, each in enumerate(said) if each.is_news), default=0)
        label, *others = {each.label for each in said[news:]}
        return (label, origin) if label and not others else (None, None)

    def begin(self, kind):
        self.events = [each for each in self.events if not (each.action and each.action.undone)]
        self.actions = [each for each in self.actions if not each.undone] + [Action(kind)]
        return self.actions[-1]

    def arrive(self, number, raw, action, label, origin, is_news=False):
        if action or self.holds(number) or raw not in self.removed:
            self.events.append(Event("found", number, action, raw=raw))
            if label:
                self.events.append(Event("said", number, action, label, origin, is_news))


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.names = Path(tempfile.mkdtemp()), count()
        self.libraries = [Library(self.folder / "library.db") for _ in range(2)]
        self.history, self.running, self.watched = History(), None, []

    @property
    def library(self):
        return self.libraries[0]

    def ids(self, numbers):
        held = {NUMBERS[row.subject]: row.id for row in self.library.messages()}
        return {number: held[number] for number in numbers if number in held}

    @initialize(numbers=some, label=any_label)
    def start(self, numbers, label):
        self.import_mail(numbers, label, batches=9)

    @precondition(lambda self: not self.running)
    @rule(numbers=some, label=any_label, batches=st.sampled_from([0, 1, 9]))
    def import_mail(self, numbers, label, batches):
        path = self.folder / f"mail{next(self.names)}"
        path.write_bytes(mailbag.mbox(POOL[number] for number in numbers))
        steps = self.library.import_steps([path], label or "none")
        while not next(steps)[1]:  # it begins once its folders are found
            pass
        action = self.history.begin("import")
        action.shows = False
        ends = accumulate(len(mailbag.mbox([POOL[number]])) for number in numbers)
        self.running = steps, action, label, list(zip(ends, numbers, strict=True))
        for _ in range(batches):
            if self.running:
                self.store_a_batch()

    @precondition(lambda self: self.running)
    @rule()
    def store_a_batch(self):
        steps, action, label, waiting = self.running
        for done, _ in steps:
            if waiting and waiting[0][0] <= done:
                action.shows = True
                while waiting and waiting[0][0] <= done:
                    number = waiting.pop(0)[1]
                    self.history.arrive(number, POOL[number], action, label, "folder")
                return
        self.running = None

    @precondition(lambda self: self.running)
    @rule()
    def cancel(self):
        (steps, *_), self.running = self.running, None
        with pytest.raises(StopIteration) as end:
            steps.throw(CancelledError())
            while True:
                next(steps)
        assert end.value.value.cancelled

    @rule(numbers=some, flag=any_label, is_cut=st.booleans())
    def receive(self, numbers, flag, is_cut):
        source = f"server{next(self.names)}"
        raws = [POOL[number][: -40 if is_cut else None] for number in numbers]
        self.library.receive(RawMessage(raw, source, flag=flag, partial=is_cut) for raw in raws)
        for number, raw in zip(numbers, raws, strict=True):
            self.history.arrive(number, raw, None, flag, "flag")

    @rule(numbers=some)
    def drop_in_a_training_folder(self, numbers):
        new, path = [each for each in numbers if each not in self.watched], self.folder / "Train"
        with path.open("ab") as file:
            file.write(mailbag.mbox(POOL[number] for number in new))
        self.library.watches.add(path, "spam")
        self.library.watches.read(*self.library.watches.all())
        for number in new:
            self.history.arrive(number, POOL[number], None, "spam", "folder", bool(self.watched))
        self.watched += new

    @rule(numbers=some, label=any_label)
    def mark(self, numbers, label):
        ids, history = self.ids(numbers), self.history
        self.library.mark(ids.values(), label)
        changed = [number for number in ids if history.label(number)[0] != label]
        confirmed = [
            n for n in ids if label and n not in changed and history.label(n)[1] != "click"
        ]
        history.events += [Event("said", number, None, label) for number in confirmed]
        if changed:
            action = history.begin("mark")
            history.events += [Event("said", number, action, label) for number in changed]

    @rule()
    def reset(self):
        self.library.reset()
        if any(map(self.history.said, NUMBERS.values())):
            action = self.history.begin("reset")
            self.history.events.append(Event("reset", action=action))

    @rule(number=st.sampled_from(range(len(POOL))))
    def remove(self, number):
        history = self.history
        for id in self.ids([number]).values():
            copies = {each.raw for each in history.about(number) if each.raw != POOL[number]}
            history.removed |= {self.library.raw(id), *copies}
            self.library.remove([id])
            history.events = [each for each in history.events if each.number != number]

    @rule(times=st.integers(1, 3))
    def undo(self, times):
        history = self.history
        for _ in range(times):
            done = [each for each in history.actions if each.shows and not each.undone]
            action = self.library.undo()
            assert (action and action.kind) == (done[-1].kind if done else None)
            if action:
                held = list(filter(history.holds, NUMBERS.values()))
                done[-1].undone = True
                clicks = (e for e in history.events if (e.what, e.origin) == ("said", "click"))
                for number in {each.number for each in clicks}.intersection(held):
                    if not history.holds(number):  # mail that was clicked on stays
                        history.events.append(Event("found", number))

    @rule(times=st.integers(1, 3))
    def redo(self, times):
        for _ in range(times):
            undone = [each for each in self.history.actions if each.undone]
            action = self.library.redo()
            assert (action and action.kind) == (undone[0].kind if undone else None)
            if action:
                undone[0].undone = False
            if action and action.kind == "mark":  # it is clicked again, now
                self.history.events.sort(key=lambda each: each.action is undone[0])
            if action and action.kind == "reset":  # it still follows the marks that were redone
                events = self.history.events
                at = next(n for n, each in enumerate(events) if each.action is undone[0])
                marks = [a for a in self.history.actions if a.kind == "mark" and not a.undone]
                events[at:] = sorted(events[at:], key=lambda each: each.action not in marks)

    @rule(reopen=st.booleans())
    def change_process(self, reopen):
        if reopen and not self.running:
            self.library.close()
            self.libraries[0] = Library(self.library.path)
        self.libraries.reverse()

    @invariant()
    def the_mail_and_the_labels_are_what_the_events_say(self):
        rows, history = self.library.messages(), self.history
        expected = {n: history.label(n) for n in NUMBERS.values() if history.holds(n)}
        assert {NUMBERS[row.subject]: (row.label, row.origin) for row in rows} == expected
        assert len(rows) == len(expected)
        for row in rows:
            whole = POOL[number := NUMBERS[row.subject]]
            if any(each.raw == whole for each in history.about(number)):
                assert self.library.raw(row.id) == whole
        if not self.running:
            said = ((f"{row.subject} {row.text}", row.label) for row in rows if row.label)
            recount = Counter((word, label) for text, label in said for word in {*text.split()})
            table = {row.word: (row.spam, row.ham) for row in self.library.words()}
            assert table == {w: (recount[w, "spam"], recount[w, "ham"]) for w, _ in recount}

    def teardown(self):
        if self.running:
            self.running[0].close()
        with self.libraries[0] as first, self.libraries[1] as second:
            remembered = scores(first, POOL[::4])
            assert scores(second, POOL[::4]) == pytest.approx(remembered, abs=1e-9)
            assert first.check() == []
            assert scores(first, POOL[::4]) == pytest.approx(remembered, abs=1e-9)
        shutil.rmtree(self.folder)


def test_any_sequence_leaves_the_right_mail_labels_and_counts(monkeypatch):
    """HAMLIGHT_SEQUENCES sets how many are tried."""
    monkeypatch.setattr("nbcore.parsing.batch._BATCH_BYTES", 600)
    examples = int(os.environ.get("HAMLIGHT_SEQUENCES", 15))
    # Shrinking would take minutes, and a sequence this short can be read as it is.
    chosen = settings(max_examples=examples, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=chosen)
