"""The ways in which stored messages get labels."""

import time
from collections.abc import Iterable, Mapping

import numpy as np

from nbcore.operations import move_planning, undo
from nbcore.operations.claims import Claim, allowed, resolve
from nbcore.operations.core import Core
from nbcore.results import Action, ActionKind, Change, Label, MarkPreview, Progress
from nbcore.state.labels import SIGNS, LabelState, Rank
from nbcore.store import (
    deliveries,
    journal,
    locations,
    messages,
    predictions,
    senders,
    waiting_words,
)
from nbcore.store.locations import LocationRecord
from nbcore.training.solver import FEW_LABELS


def mark(core: Core, ids: Iterable[int], label: Label | None, progress: Progress) -> Action | None:
    with core.change():
        ids, labels = core.existing(ids), core.state.labels
        if label and len(ids) <= FEW_LABELS:
            _record_predictions(core, [id for id in ids if not labels.sign[id]])
        core.scores.clicked += ids
        # Even where the label stays as it is, the click asks for the message back from Junk.
        if label == "ham" and deliveries.release(core.db, ids):
            core.state.invalidate(Change.LABELS)
        click = Claim(SIGNS[label], Rank.CLICK)
        # Clearing a label that is not there must not bar later imports from giving one.
        ids = [id for id in ids if label or labels.sign[id]]
        return _give(core, label, {id: resolve(labels[id], click, True) for id in ids}, progress)


def preview_mark(core: Core, ids: Iterable[int], label: Label | None) -> MarkPreview:
    with core.state.snapshot():
        ids, signs = core.existing(ids), core.state.labels.sign
        changed = [id for id in ids if signs[id] != SIGNS[label]]
        moved = move_planning.count_after_mark(core, ids if label == "ham" else changed, label)
        return MarkPreview(len(changed), int(np.count_nonzero(signs[changed])), moved)


def reset(core: Core, progress: Progress) -> Action | None:
    with core.change():
        labels = core.state.labels
        ids = np.flatnonzero(labels.present & (labels.origin > Rank.NONE)).tolist()
        return _act(core, "reset", None, dict.fromkeys(ids, LabelState()), progress)


def restore(core: Core, saved: Mapping[int, tuple[int, int]], progress: Progress) -> int:
    """Put back each (sign, origin) under whatever was set since, and count the changed labels."""
    with core.change():
        labels = core.state.labels
        winners = {
            id: resolve(LabelState(*old), Claim(*labels[id][:2]), True)
            for id, old in saved.items()
            if labels.holds(id)
        }
        changed = 0
        for label, sign in SIGNS.items():
            targets = {
                id: labels[id].labelled(sign, winner.origin)
                for id, winner in winners.items()
                if winner.sign == sign
            }
            action = _give(core, label, targets, progress)
            changed += action.messages if action else 0
        return changed


def observe(core: Core, claims: Mapping[tuple[int, int], Claim]) -> int:
    """Follow what the user has just done to each (message, folder) in another program.

    Runs inside a transaction, and counts the labels that changed. It cannot be undone.
    """
    ids = {id for id, _ in claims}
    flags, labels = messages.flags(core.db, ids), core.state.labels
    targets: dict[int, LabelState] = {}
    newest = journal.newest(core.db)
    for location in locations.in_force(core.db, ids):
        id = location.message
        claim = allowed(claims.get((id, location.folder), Claim()), flags[id])
        if claim.origin:
            locations.put(core.db, [with_claim(location, 0, claim, True, newest)])
            targets[id] = resolve(targets.get(id) or labels[id], claim, True)
    changed = sum(target.sign != labels.sign[id] for id, target in targets.items())
    core.trainer.relabel(targets)
    core.state.invalidate(Change.SOURCES)
    return int(changed)


def with_claim(
    location: LocationRecord, action: int, claim: Claim, is_later: bool, newest_action: int
) -> LocationRecord:
    after = 0 if newest_action == action else newest_action
    return LocationRecord(*location[:7], action, *claim, after, time.time(), is_later)


def _record_predictions(core: Core, ids: list[int]) -> None:
    """Keep the scores of messages that are about to get their first label."""
    records = senders.records(core.db, ids)
    for id in ids:
        log_odds = core.scorer.by_every_model(id)
        verdict = core.policy.score("", "", records[id], log_odds["combined"]).verdict
        predictions.add(core.db, id, verdict, log_odds)


def _give(
    core: Core, label: Label | None, targets: Mapping[int, LabelState], progress: Progress
) -> Action | None:
    """A message that has the label already only takes the new origin, which is no action."""
    labels, changed = core.state.labels, {}
    for id, target in targets.items():
        if target.sign == labels.sign[id]:
            labels[id] = target
        else:
            changed[id] = target
    return _act(core, "mark", label, changed, progress)


def _act(
    core: Core,
    kind: ActionKind,
    label: Label | None,
    targets: Mapping[int, LabelState],
    progress: Progress,
) -> Action | None:
    if not targets:
        return None
    action, total = undo.begin(core, kind, label), len(targets)
    core.trainer.relabel(targets, progress)
    if total > FEW_LABELS:
        waiting_words.settle(core.db)
    for _ in core.trainer.solver.converge(total):
        progress(total, total)
    core.save_labels(action)
    journal.count_messages(core.db, action, total)
    return Action(kind, label, total)
