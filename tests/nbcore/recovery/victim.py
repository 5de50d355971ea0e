"""A process for the tests to kill. It says what it is about to do, and when that is done.

Each line is JSON: the labels of the first messages as they are about to be, or null for "done".
"""

import json
import os
import random
import sys
from pathlib import Path

from nbcore import Library, recovery, steps

WATCHED = range(1, 71)


def announced(labels, work, *arguments):
    print(json.dumps(labels), flush=True)
    work(*arguments)
    print("null", flush=True)
    return labels


def mark(library, chance, sizes=(1, 1, 1, 5, 40)):
    labels, ids = library.labels(WATCHED), chance.sample(WATCHED, chance.choice(sizes))
    label = chance.choice([each for each in ("spam", "ham", None) if each != labels[ids[0] - 1]])
    marked = [label if id in ids else labels[id - 1] for id in WATCHED]
    return announced(marked, library.mark, ids, label)


def marking(path, chance):
    for _ in range(3):
        with Library(path) as library:
            for _ in range(5):
                mark(library, chance)


def undoing(path, chance):
    with Library(path) as library:
        states = [library.labels(WATCHED), mark(library, chance, [40]), mark(library, chance)]
        for _ in range(5):
            announced(states[1], library.undo)
            announced(states[0], library.undo)
            announced(states[1], library.redo)
            announced(states[2], library.redo)


def importing(path, chance):
    with Library(path) as library:

        def click_sometimes(done, total):
            if chance.random() < 0.05:
                mark(library, chance, [1])

        steps.run(library.import_steps([path.with_name("large.mbox")], "spam"), click_sometimes)


def migrating(path, chance):
    path = path.with_name("old.db")
    Library(path).close()


def restoring(path, chance):
    backup = path.with_name("backup.db")
    with Library(backup, read_only=True) as library:
        labels = library.labels(WATCHED)
    announced(labels, recovery.restore, backup, path)


if __name__ == "__main__":
    work, path, seed = sys.argv[1:]
    print("null", flush=True)
    globals()[work](Path(path), random.Random(seed))
    os._exit(0)  # so that no kill is spent on the interpreter's own slow ending
