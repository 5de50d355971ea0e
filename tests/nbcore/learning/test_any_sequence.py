"""After any sequence of actions, the labels match a simple model and the counts a recount."""

import random
from collections import Counter
from typing import NamedTuple

import pytest

from nbcore import Library
from tests import mailbag
from tests.nbcore.looking import receive, scores

FOLDER, FLAG, CLICK = 1, 2, 3
ORIGINS = {FOLDER: "folder", FLAG: "flag", CLICK: "click"}
POOL = mailbag.spam(20) + mailbag.ham(20)
SUBJECTS = [raw.split(b"Subject: ")[1].split(b"\n")[0].decode() for raw in POOL]
WORDS = [
    {*SUBJECTS[n].split(), *raw.split(b"\n\n")[1].decode().split()} for n, raw in enumerate(POOL)
]


class Held(NamedTuple):
    label: str | None = None
    rank: int = 0


class Step(NamedTuple):
    kind: str
    changes: dict  # from a message's number to what was held (before, after); None if absent


class Simulation:
    """Does each thing to a library and to a dictionary of what the library should hold."""

    def __init__(self, path, seed):
        self.chance = random.Random(seed)
        self.libraries = [Library(path), Library(path)]
        self.held, self.removed = {}, set()
        self.done, self.undone = [], []

    @property
    def library(self):
        return self.libraries[0]

    def some(self, numbers):
        size = min(self.chance.choice([1, 1, 3, 25]), len(numbers))
        return self.chance.sample(sorted(numbers), size)

    def ids(self, numbers):
        by_subject = {row.subject: row.id for row in self.library.messages()}
        return [by_subject[SUBJECTS[number]] for number in numbers]

    def claimed(self, number, label, rank):
        old = self.held.get(number, Held())
        if label and rank > old.rank:
            return Held(label, rank)
        return Held(None, rank) if label and rank == old.rank and label != old.label else old

    def act(self, kind, targets):
        changes = {n: (self.held.get(n), new) for n, new in targets.items()}
        if any(old is None or old.label != new.label for old, new in changes.values()):
            self.done.append(Step(kind, {n: c for n, c in changes.items() if c[0] != c[1]}))
        self.held |= targets
        self.undone = []

    def import_mail(self):
        numbers, label = self.some(range(len(POOL))), self.chance.choice(["spam", "ham", None])
        mailbag.add(self.library, [POOL[n] for n in numbers], label or "none")
        self.act("import", {n: self.claimed(n, label, FOLDER) for n in numbers})

    def mark(self):
        numbers, label = self.some(self.held), self.chance.choice(["spam", "ham", None])
        self.library.mark(self.ids(numbers), label)
        changed = [n for n in numbers if self.held[n].label != label]
        self.held |= {n: Held(label, CLICK) for n in numbers if label and n not in changed}
        if changed:
            self.act("mark", dict.fromkeys(changed, Held(label, CLICK)))

    def reset(self):
        self.library.reset()
        if ranked := [n for n, held in self.held.items() if held.rank]:
            self.act("reset", dict.fromkeys(ranked, Held()))

    def receive(self):
        numbers, flag = self.some(range(len(POOL))), self.chance.choice(["ham", None])
        receive(self.library, [POOL[n] for n in numbers], flag=flag)
        self.held |= {n: self.claimed(n, flag, FLAG) for n in numbers if n not in self.removed}

    def observe(self):
        numbers, label = self.some(self.held), self.chance.choice(["spam", "ham"])
        rank = self.chance.choice([FOLDER, FLAG])
        self.library.observe(self.ids(numbers), label, ORIGINS[rank])
        self.held |= {n: Held(label, rank) for n in numbers if self.held[n].rank <= rank}

    def remove(self):
        numbers = self.some(self.held)[:2]
        self.library.remove(self.ids(numbers))
        self.removed.update(numbers)
        for number in numbers:
            del self.held[number]
            for step in self.done + self.undone:
                step.changes.pop(number, None)

    def undo(self):
        action = self.library.undo()
        assert (action and action.kind) == (self.done[-1].kind if self.done else None)
        if action:
            clicked = {n for step in self.undone if step.kind == "mark" for n in step.changes}
            self.undone.append(self.done.pop())
            for number, (before, after) in self.undone[-1].changes.items():
                if before is not None:
                    self.travel(number, after, before)
                elif self.held[number].rank < CLICK:
                    del self.held[number]
                    if number in clicked:
                        self.held[number] = Held()

    def redo(self):
        action = self.library.redo()
        assert (action and action.kind) == (self.undone[-1].kind if self.undone else None)
        if action:
            self.done.append(self.undone.pop())
            for number, (before, after) in self.done[-1].changes.items():
                self.held.setdefault(number, Held())
                self.travel(number, before or Held(), after)

    def travel(self, number, left, reached):
        """A label that came from elsewhere meanwhile stays, unless it is outranked."""
        now = self.held[number]
        is_as_left = now.label == left.label and now.rank <= max(left.rank, reached.rank)
        if is_as_left or reached.rank > now.rank:
            self.held[number] = reached

    def reopen(self):
        self.library.close()
        self.libraries[0] = Library(self.library.path)

    def swap(self):
        self.libraries.reverse()

    def verify(self):
        found = {row.subject: (row.label, row.origin) for row in self.library.messages()}
        assert found == {
            SUBJECTS[n]: (label, label and ORIGINS[rank]) for n, (label, rank) in self.held.items()
        }
        recount = Counter(
            (word, held.label) for n, held in self.held.items() if held.label for word in WORDS[n]
        )
        table = {row.word: (row.spam, row.ham) for row in self.library.words()}
        assert table == {word: (recount[word, "spam"], recount[word, "ham"]) for word, _ in recount}


MOVES = {
    **{Simulation.import_mail: 3, Simulation.mark: 5, Simulation.reset: 0.5},
    **{Simulation.receive: 1.5, Simulation.observe: 1.5, Simulation.remove: 1},
    **{Simulation.undo: 6, Simulation.redo: 3, Simulation.reopen: 1, Simulation.swap: 2},
}


@pytest.mark.parametrize("seed", range(6))
def test_any_sequence_leaves_the_right_labels_and_counts(tmp_path, seed):
    simulation = Simulation(tmp_path / "library.db", seed)
    for move in simulation.chance.choices(list(MOVES), list(MOVES.values()), k=60):
        print(move.__name__)  # shown on failure
        move(simulation)
        simulation.verify()
    with simulation.libraries[0] as first, simulation.libraries[1] as second:
        probes = POOL[::13]
        remembered = scores(first, probes)
        assert first.check() == []
        for library in (first, second):
            assert scores(library, probes) == pytest.approx(remembered, abs=1e-9)
