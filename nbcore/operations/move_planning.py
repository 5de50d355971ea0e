"""Decides what moves. It goes by how things stand, so a label made offline acts later, once."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nbcore.account_values import INTO_JUNK, Reason
from nbcore.operations.core import Core
from nbcore.results import Change, Label, Row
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
    rule: str | None = None


def next_moves(core: Core, account: int, among: Sequence[int] | None) -> list[PlannedMove]:
    """The moves to make now. A burst of spam verdicts pauses the account instead."""
    db = core.db
    with core.change(durable=False):
        if among is None:
            held, signs = deliveries.held(db, account), core.state.labels.sign
            deliveries.set_held(db, [each for each, id in held.items() if signs[id] >= 0], False)
        moving = accounts.get(db, account).moving
        planned = list(filter(_may_go_ahead, wanted(core, account, moving != "off", among)))
        if moving == "on" and among is None and _is_burst(core, account, planned):
            accounts.set_moving(db, account, moving := "paused")
            core.state.invalidate(Change.SOURCES)
    return [each for each in planned if moving == "on" or each.reason not in INTO_JUNK]


def has_moves_waiting(core: Core, account: int) -> bool:
    is_on = accounts.get(core.db, account).moving == "on"
    return any(map(_may_go_ahead, wanted(core, account, is_on)))


def wanted(
    core: Core, account: int, moving: bool, among: Sequence[int] | None = None
) -> list[PlannedMove]:
    """With moving off, Hamlight only takes back moves of its own."""
    into_junk = _into_junk(core, account, among) if moving else []
    return _out_of_junk(core, account, moving, among) + into_junk


def count_after_mark(core: Core, ids: Sequence[int], label: Label | None) -> int:
    """How many of these messages some account would move, once they had this label."""
    db, copies = core.db, []
    for account in accounts.load(db):
        if label == "spam":
            copies += deliveries.movable(db, account.id, ids) if account.moving != "off" else []
        else:
            in_junk = deliveries.returnable(db, account.id, ids, held_too=label == "ham")
            ours = moves.still_in_junk(db, [copy.delivery for copy in in_junk])
            fetches_any = label == "ham" and account.moving != "off"
            copies += [copy for copy in in_junk if fetches_any or copy.delivery in ours]
    return len({copy.message for copy in copies})


def _may_go_ahead(planned: PlannedMove) -> bool:
    """Older mail that was fetched after the preview waits for another."""
    return planned.reason != "verdict" or planned.copy.approved >= 0


def _into_junk(core: Core, account: int, among: Sequence[int] | None) -> list[PlannedMove]:
    copies = deliveries.movable(
        core.db, account, core.views.spam().tolist() if among is None else among
    )
    # The view goes by cached scores, which a click may have overtaken.
    spam = _spam_among(core, {copy.message for copy in copies})
    own = deliveries.own_mail(core.db, [copy.delivery for copy in copies])
    return [
        PlannedMove(copy, "label")
        if row.origin == "click"
        else PlannedMove(copy, "verdict", moves.BY_LABEL if row.label else row.rule)
        for copy in copies
        if (row := spam.get(copy.message)) and (row.origin == "click" or copy.delivery not in own)
    ]


def _out_of_junk(
    core: Core, account: int, moving: bool, among: Sequence[int] | None
) -> list[PlannedMove]:
    copies, labels = deliveries.returnable(core.db, account, among), core.state.labels
    ours = moves.still_in_junk(core.db, [copy.delivery for copy in copies])
    # A copy to oneself may arrive, and be moved, before the mail program has saved one in Sent.
    own = deliveries.own_mail(core.db, [id for id, (why, _) in ours.items() if why == "verdict"])
    planned = []
    for copy in copies:
        why, recalled = ours.get(copy.delivery, (None, False))
        sign, origin, *_ = labels[copy.message]
        if recalled:
            planned.append(PlannedMove(copy, "undo"))
        elif sign < 0 and (why or (moving and origin == Rank.CLICK)):
            planned.append(PlannedMove(copy, "ham"))
        elif not sign and why == "label" and not _spam_among(core, [copy.message]):
            planned.append(PlannedMove(copy, "unlabelled"))
        elif not sign and copy.delivery in own:
            planned.append(PlannedMove(copy, "own"))
    return planned


def _spam_among(core: Core, ids: Iterable[int]) -> dict[int, Row]:
    """By the label, or else by the current model."""
    rows = core.scorer.rows(ids, read_text=str)
    return {row.id: row for row in rows if (row.label or row.verdict) == "spam"}


def _is_burst(core: Core, account: int, planned: Sequence[PlannedMove]) -> bool:
    new = sum(each.reason == "verdict" and not each.copy.approved for each in planned)
    if not new:
        return False
    # The first day cleared a backlog, so it says nothing of a usual one.
    _, *days = moves.verdicts_by_age(core.db, account).items() or [(0, 0)]
    usual = np.median([count for age, count in days if 0 < age <= _USUAL_DAYS] or [0])
    today = new + moves.unapproved_today(core.db, account)
    return bool(today > max(BURST_FLOOR, BURST_FACTOR * usual))
