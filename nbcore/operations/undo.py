"""The undo stack. Undoing an action takes back what it did, and nothing that came another way."""

from collections import defaultdict

import numpy as np

from nbcore.operations.claims import Claim, resolve
from nbcore.operations.core import Core
from nbcore.operations.removing import purge
from nbcore.results import Action, ActionKind, Change, Label, Progress
from nbcore.state.labels import LabelState, Rank
from nbcore.store import (
    identities,
    journal,
    locations,
    messages,
    rules,
    waiting_words,
    watches,
)
from nbcore.store.messages import MessageFlag


def begin(core: Core, kind: ActionKind, label: Label | None = None) -> int:
    """Put an action on the stack, inside a transaction. Nothing can be redone after that."""
    core.save_labels()
    locations.delete_undone(core.db)
    purge(core, messages.withdrawn_ids(core.db).tolist())
    return journal.begin(core.db, kind, label)


def undo_or_redo(core: Core, redo: bool, progress: Progress) -> Action | None:
    with core.change():
        stored = journal.next_action(core.db, redo)
        if stored is None:
            return None
        journal.set_undone(core.db, stored.id, not redo)
        if stored.action.kind == "rule":
            for pattern, (before, after) in journal.details(core.db, stored.id).items():
                rules.put(core.db, [pattern], after if redo else before)
            core.state.invalidate(Change.VERDICTS)
        elif stored.action.kind in ("delete", "undelete"):
            ids, is_deleted = journal.details(core.db, stored.id), stored.action.kind == "delete"
            messages.set_flag(core.db, ids, MessageFlag.DELETED, is_deleted == redo)
            core.state.invalidate(Change.MESSAGES)
        elif stored.action.kind == "confirm":
            for id, flag in journal.details(core.db, stored.id):
                messages.set_flag(core.db, [id], MessageFlag(flag), redo)
            core.state.invalidate(Change.LABELS)
        targets = _labels_to_reach(core, stored.id, redo)
        if stored.action.kind == "import":
            found = locations.found_by(core.db, stored.id).tolist()
            if redo:
                core.state.set_present(found, True)
            else:
                targets |= dict.fromkeys(_withdraw(core, stored.id, found), LabelState())
            core.state.invalidate(Change.SOURCES)
        signs = core.state.labels.sign
        relabelled = sum(target.sign != signs[id] for id, target in targets.items())
        core.trainer.restore(targets, progress)
        if relabelled > 1:
            waiting_words.settle(core.db)
        return stored.action


def _labels_to_reach(core: Core, action: int, redo: bool) -> dict[int, LabelState]:
    labels, entries = core.state.labels, journal.entries(core.db, action)
    entries = entries[np.isin(entries["id"], _stored_among(core, entries["id"].tolist()))]
    start, end = ("before", "after") if redo else ("after", "before")
    targets: dict[int, LabelState] = {}
    for entry in (entries if redo else entries[::-1])[["id", start, end]].tolist():
        id, left, reached = entry[0], LabelState(*entry[1]), LabelState(*entry[2])
        now = targets.get(id) or labels[id]
        if left[:2] == reached[:2]:  # only its coefficient changed
            if now.sign == reached.sign:
                targets[id] = now.weighted(reached.coefficient)
        # A click that only confirmed a label is on no stack, and stays.
        elif now.origin < Rank.CLICK or Rank.CLICK in (left.origin, reached.origin):
            targets[id] = reached
    _repeat_later_claims(core, action, targets, redo)
    return targets


def _repeat_later_claims(
    core: Core, action: int, targets: dict[int, LabelState], redo: bool
) -> None:
    """Watches, accounts and imports that were still running may have made some since."""
    by_import: dict[int, dict[int, tuple[LabelState, LabelState]]] = defaultdict(dict)
    for location in locations.claims_since(core.db, action):
        if (id := location.message) in targets:
            before, claim = targets[id], Claim(location.sign, location.origin)
            targets[id] = resolve(before, claim, location.is_later)
            if location.action and not redo:
                by_import[location.action][id] = before, targets[id]
    for earlier, changes in by_import.items():  # what undoing those must now take back
        journal.rewrite(core.db, earlier, changes)


def _stored_among(core: Core, ids: list[int]) -> list[int]:
    """Less those that were removed for good."""
    withdrawn = set(messages.withdrawn_ids(core.db).tolist())
    return [id for id in ids if core.state.labels.present[id] or id in withdrawn]


def _withdraw(core: Core, action: int, found: list[int]) -> list[int]:
    """Hide the mail that only this import held, unless the user has clicked on it."""
    db, labels = core.db, core.state.labels
    clicked = {id for id in found if labels.origin[id] == Rank.CLICK}
    for mark in journal.later_marks(db, action):
        entries = journal.entries(db, mark)
        clicked.update(
            entries["id"][entries["before"]["sign"] != entries["after"]["sign"]].tolist()
        )
    unheld = set(found).difference(locations.held(db, found).tolist())
    locations.make_permanent(db, action, unheld & clicked)
    for watch in watches.load(db):
        identities.decline(db, action, watch.path)
    withdrawn = sorted(unheld - clicked)
    core.state.set_present(withdrawn, False)
    return withdrawn
