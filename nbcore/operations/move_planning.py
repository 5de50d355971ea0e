"""Decides what moves. It goes by how things stand, so a label made offline acts later, once."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from nbcore.account_values import INTO_JUNK, Reason
from nbcore.operations.core import Core
from nbcore.results import Change
from nbcore.state.labels import Rank
from nbcore.store import accounts, deliveries, moves
from nbcore.store.deliveries import RemoteCopy

# A day's moves on verdicts are a burst when they pass both of these.
BURST_FLOOR = 20
BURST_FACTOR = 3  # times the account's usual day
_USUAL_DAYS = 30


class PlannedMove(NamedTuple):
    copy: RemoteCopy
    reason: Reason


def next_moves(core: Core, account: int) -> list[PlannedMove]:
    """The moves to make now. A burst of spam verdicts pauses the account instead."""
    db = core.db
    with core.change(durable=False):
        held, signs = deliveries.held(db, account), core.state.labels.sign
        deliveries.set_held(db, [each for each, id in held.items() if signs[id] >= 0], False)
        moving = accounts.get(db, account).moving
        planned = wanted(core, account, moving != "off")
        if moving == "on" and _is_burst(core, account, planned):
            accounts.set_moving(db, account, moving := "paused")
            core.state.invalidate(Change.SOURCES)
    return [each for each in planned if moving == "on" or each.reason not in INTO_JUNK]


def wanted(core: Core, account: int, moving: bool) -> list[PlannedMove]:
    """With moving off, Hamlight only takes back moves of its own."""
    return _out_of_junk(core, account, moving) + (_into_junk(core, account) if moving else [])


def _into_junk(core: Core, account: int) -> list[PlannedMove]:
    labels = core.state.labels
    copies = deliveries.movable(core.db, account, core.views.ids("spam", None, "date").tolist())
    # The view goes by cached scores, which a click may have overtaken.
    spam = _spam_among(core, {copy.message for copy in copies})
    clicked = {id for id in spam if labels.sign[id] and labels.origin[id] == Rank.CLICK}
    return [
        PlannedMove(copy, "label" if copy.message in clicked else "verdict")
        for copy in copies
        if copy.message in spam
    ]


def _out_of_junk(core: Core, account: int, moving: bool) -> list[PlannedMove]:
    ours, labels = moves.still_in_junk(core.db, account), core.state.labels
    planned = []
    for copy in deliveries.returnable(core.db, account):
        why, recalled = ours.get(copy.delivery, (None, False))
        sign, origin, *_ = labels[copy.message]
        if recalled:
            planned.append(PlannedMove(copy, "undo"))
        elif sign < 0 and (why or (moving and origin == Rank.CLICK)):
            planned.append(PlannedMove(copy, "ham"))
        elif not sign and why == "label" and not _spam_among(core, [copy.message]):
            planned.append(PlannedMove(copy, "unlabelled"))
    return planned


def _spam_among(core: Core, ids: Iterable[int]) -> set[int]:
    """By the label, or else by the current model."""
    rows = core.scorer.rows(ids, read_text=str)
    return {row.id for row in rows if (row.label or row.verdict) == "spam"}


def _is_burst(core: Core, account: int, planned: Sequence[PlannedMove]) -> bool:
    new = sum(each.reason == "verdict" and not each.copy.approved for each in planned)
    if not new:
        return False
    # The first day cleared a backlog, so it says nothing of a usual one.
    _, *days = moves.verdicts_by_age(core.db, account).items() or [(0, 0)]
    usual = median([count for age, count in days if 0 < age <= _USUAL_DAYS] or [0])
    today = new + moves.unapproved_today(core.db, account)
    return bool(today > max(BURST_FLOOR, BURST_FACTOR * usual))
