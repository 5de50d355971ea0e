"""Decides what moves. It goes by how things stand, so a label made offline acts later, once."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from nbcore.account_values import INTO_JUNK, Reason
from nbcore.results import Row
from nbcore.store import accounts, deliveries, moves
from nbcore.store.deliveries import Copy

if TYPE_CHECKING:
    from nbcore import Library

# A day's moves on verdicts are a burst when they pass both of these.
BURST_FLOOR = 20
BURST_FACTOR = 3  # times the account's usual day
_USUAL_DAYS = 30


class Step(NamedTuple):
    copy: Copy
    reason: Reason


def next_steps(library: Library, id: int) -> list[Step]:
    """The moves to make now. A burst of spam verdicts pauses the account instead."""
    with library.db.transaction(durable=False):
        held = deliveries.held(library.db, id)
        labels = zip(held, library.labels(held.values()), strict=True)
        deliveries.set_held(library.db, [each for each, label in labels if label != "ham"], False)
    moving = library.accounts.get(id).moving
    steps = wanted(library, id, moving != "off")
    if moving == "on" and _is_burst(library, id, steps):
        moving = "paused"
        with library.db.transaction():
            accounts.set_moving(library.db, id, moving)
    return [step for step in steps if moving == "on" or step.reason not in INTO_JUNK]


def wanted(library: Library, account: int, moving: bool) -> list[Step]:
    """With moving off, Hamlight only takes back moves of its own."""
    return _out_of_junk(library, account, moving) + (_into_junk(library, account) if moving else [])


def _into_junk(library: Library, account: int) -> list[Step]:
    copies = deliveries.movable(library.db, account, library.ids("spam").tolist())
    # The view goes by stored scores, which a click may have overtaken.
    rows = library.rows(copy.message for copy in copies)
    reasons: dict[int, Reason] = {
        row.id: "label" if row.origin == "click" and row.label else "verdict"
        for row in rows
        if _is_spam(row)
    }
    return [Step(copy, reasons[copy.message]) for copy in copies if copy.message in reasons]


def _out_of_junk(library: Library, account: int, moving: bool) -> list[Step]:
    ours = moves.standing(library.db, account)
    copies = deliveries.returnable(library.db, account)
    steps = []
    for copy, label in zip(copies, library.labels(copy.message for copy in copies), strict=True):
        why, recalled = ours.get(copy.delivery, (None, False))
        if recalled:
            steps.append(Step(copy, "undo"))
        elif label == "ham" or (label is None and why == "label"):
            for row in library.rows([copy.message]):
                if label and (why or (moving and row.origin == "click")):
                    steps.append(Step(copy, "ham"))
                elif not label and not _is_spam(row):
                    steps.append(Step(copy, "unlabelled"))
    return steps


def _is_spam(row: Row) -> bool:
    return (row.label or row.verdict) == "spam"


def _is_burst(library: Library, account: int, steps: Sequence[Step]) -> bool:
    new = sum(step.reason == "verdict" and not step.copy.approved for step in steps)
    if not new:
        return False
    # The first day cleared a backlog, so it says nothing of a usual one.
    _, *days = moves.verdicts_by_age(library.db, account).items() or [(0, 0)]
    usual = median([count for age, count in days if 0 < age <= _USUAL_DAYS] or [0])
    today = new + moves.unapproved_today(library.db, account)
    return bool(today > max(BURST_FLOOR, BURST_FACTOR * usual))
