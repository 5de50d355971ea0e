"""Kills at random moments. HAMLIGHT_KILLS sets how many."""

import json
import os
import random
import shutil
import signal
import sys
import time
from itertools import count

import pytest

from nbcore import Library, recovery
from tests import mailbag
from tests.nbcore.recovery import harm, victim

pytestmark = harm.linux_only

KILLS = int(os.environ.get("HAMLIGHT_KILLS", 12))
WORK = ["importing", "marking", "undoing", "migrating", "importing", "restoring"]
LARGE = 800  # enough for workers


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = harm.make(tmp_path_factory.mktemp("original") / "library.db")
    harm.write_mbox(path.with_name("large.mbox"), mailbag.spam(LARGE, start=1000))
    harm.sample(path.with_name("old.db"))
    with Library(path) as library:
        library.backup(path.with_name("backup.db"))
        library.mark([10, 11], "ham")
    return path


def begin(work, original, folder, seed):
    path = shutil.copytree(original.parent, folder / "copy") / original.name
    command = [sys.executable, "-m", victim.__name__, work, path, seed]
    process = harm.start(command, start_new_session=True)
    assert os.read(process.stdout.fileno(), 4) == b"null", process.communicate()
    return path, process


@pytest.fixture(scope="module")
def durations():
    """How long each kind of work takes here when it is left alone."""
    return {}


def killed(work, original, folder, seed, durations):
    """The library and the output of a process that was killed before it could finish."""
    if work not in durations:
        _, process = begin(work, original, folder / "whole", seed)
        started = time.monotonic()
        assert process.communicate()[1] == ""
        durations[work] = time.monotonic() - started
    delay = random.Random(seed).uniform(0, durations[work])
    for attempt in count():
        path, process = begin(work, original, folder / f"attempt{attempt}", seed)
        time.sleep(delay * 0.6**attempt)
        process.kill()
        output, errors = process.communicate(timeout=120)  # its workers hold the same pipe
        assert errors == ""
        while harm.living_in_group(process.pid):  # they have let go of it, so they are ending
            time.sleep(0.01)
        if process.returncode == -signal.SIGKILL:
            break
    return path, output


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_loses_nothing_that_was_confirmed(seed, original, durations, tmp_path):
    work = WORK[seed % len(WORK)]
    path, output = killed(work, original, tmp_path, seed, durations)
    with Library(original, read_only=True) as library:
        possible = [library.labels(victim.WATCHED)]
    for line in output.split("\n")[1:-1]:
        labels = json.loads(line)
        possible = [*possible, labels] if labels else possible[-1:]
    with Library(path) as library:
        assert library.labels(victim.WATCHED) in possible
        assert library.check() == []
        if work == "importing":
            assert_resumes(library)
    if work == "migrating":
        migrated = harm.sound_labels(path.with_name("old.db"))
        assert migrated == harm.sound_labels(harm.sample(tmp_path / "untouched.db"))
        assert recovery.whole_copies(path.with_name("old.db")) == []


def assert_resumes(library):
    stored = library.stats().messages - 70
    summary = library.import_mail([library.path.with_name("large.mbox")], "spam")
    assert summary.added == LARGE - stored
    assert library.labels(range(71, 71 + LARGE)) == ["spam"] * LARGE
    assert library.check() == []
