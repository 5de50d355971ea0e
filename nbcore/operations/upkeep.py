"""Keeps the caches and the backups of labels current. None of it changes a message or a label."""

from contextlib import suppress

from nbcore import steps
from nbcore.errors import LibraryError
from nbcore.models.verdicts import thresholds_at
from nbcore.operations.core import Core
from nbcore.parsing.batch import BATCH_MESSAGES
from nbcore.results import Change
from nbcore.steps import Steps
from nbcore.store import checkpoint, label_backups, scores, settings, waiting_words
from nbcore.store.database import Ids

# Opening a library corrects the checkpoint for each unsaved message, so few are left that way.
_FEW_UNSAVED, _MOST_UNSAVED = 500, 20_000


def tidy(core: Core, when_idle: bool) -> Steps[None]:
    """Write out what bulk learning holds back: all of it when idle, else only when it is much."""
    db = core.db
    if waiting_words.size(db) > (0 if when_idle else waiting_words.MOST_BYTES * 3 // 4):
        yield from _regroup_words(core)
        if when_idle or waiting_words.size(db) > waiting_words.MOST_BYTES // 2:
            yield from _settle_words(core)
    if checkpoint.count_unsaved(db) > (_FEW_UNSAVED if when_idle else _MOST_UNSAVED):
        yield 0, 0
        with core.change(durable=False):
            core.state.save_checkpoint()


def _regroup_words(core: Core) -> Steps[None]:
    if old := waiting_words.oldest(core.db):
        new = yield from steps.on_thread(lambda _: waiting_words.regrouped(old))
        with core.change(durable=False):
            waiting_words.replace(core.db, old, new)


def _settle_words(core: Core) -> Steps[None]:
    for _ in range(waiting_words.count(core.db)):  # not those that an import adds meanwhile
        yield 0, 0
        with core.change(durable=False):
            waiting_words.settle(core.db, limit=1)
    core.state.invalidate(Change.LABELS)


def renew_scores(core: Core, ids: Ids) -> Steps[None]:
    for start in range(0, len(ids), BATCH_MESSAGES):
        yield start, len(ids)
        with core.state.snapshot():
            core.scores.renew(ids[start : start + BATCH_MESSAGES].tolist())


def rescore(core: Core) -> Steps[None]:
    """Bring the views up to date after a run of clicks."""
    with core.state.snapshot():
        revision, clicks = core.state.revision, len(core.scores.clicked)
        due = core.scores.due(thresholds_at(core.policy.caution))
    yield from renew_scores(core, due)
    yield from steps.reporting(core.policy.limit_table.renew(), lambda: (len(due), len(due)))
    del core.scores.clicked[:clicks]
    with suppress(LibraryError), core.change(Change.VERDICTS, durable=False):
        settings.put(core.db, "rescored", revision)
    yield len(due), len(due)
    yield from save_all(core, is_closing=False)


def save_scores(core: Core) -> None:
    """Runs inside a transaction."""
    scores.save(core.db, *core.scores.take_unsaved())


def save_all(core: Core, is_closing: bool) -> Steps[None]:
    """Spare the next process some work. Nothing is lost if the file cannot be written."""
    has_learned = Change.LABELS in core.changed
    if label_backups.keep_current(core.db, bool(core.changed), is_closing):
        core.changed = Change.NOTHING
    if core.db.is_read_only or core.db.is_damaged:
        return
    with suppress(LibraryError):
        if core.scores.has_unsaved:
            with core.change(durable=False):
                save_scores(core)
        if has_learned:
            yield from tidy(core, when_idle=True)
