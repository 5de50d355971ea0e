"""Learns from what the user moved in another program, by comparing where mail was and is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nbcore.store import deliveries, moves
from nbcore.store.deliveries import Place, Unsettled
from nbcore.store.messages import MessageFlag

if TYPE_CHECKING:
    from nbcore import Library

_AT_A_TIME = 500


def follow_some(library: Library, account: int) -> int | None:
    """Count the labels given, or None if nothing was left. Every folder must have been read."""
    db = library.db
    changed = deliveries.unsettled(db, account, _AT_A_TIME)
    if not changed:
        return None
    rescued = [each.message for each in changed if _was_rescued(each)]
    junked = {
        each.id: each.message
        for each in changed
        if each.roles == {"junk"} and each.place in ("inbox", "other")
    }
    from_inbox = [each.message for each in changed if each.id in junked and each.place == "inbox"]
    spam = deliveries.lacking_traits(db, from_inbox, MessageFlag.OWN_VERDICT | MessageFlag.OUTGOING)
    ham = deliveries.lacking_traits(db, rescued, MessageFlag.OUTGOING)
    # The labels go first: after a crash they are given again, which changes nothing.
    if ham:
        library.observe(ham, "ham", "click")
    if spam:
        library.observe(spam, "spam", "folder")
    labels = zip(junked, library.labels(junked.values()), strict=True)
    held = [id for id, label in labels if label == "ham"]
    with db.transaction():
        moves.rescue_messages(db, rescued)
        deliveries.set_held(db, held, True)
        deliveries.settle(db, [(_place_now(each), each.id) for each in changed])
    return len(ham) + library.labels(spam).count("spam")


def _was_rescued(delivery: Unsettled) -> bool:
    if "junk" in delivery.roles:
        return False
    if delivery.place == "moved":  # its other copy was there all along
        return "inbox" in delivery.roles
    return delivery.place == "junk" and bool(delivery.roles)


def _place_now(delivery: Unsettled) -> Place | None:
    """Being nowhere (Trash), or on both sides (a copy that is not yet a move), settles nothing."""
    if delivery.roles == {"junk"}:
        return "junk"
    if not delivery.roles or "junk" in delivery.roles:
        return delivery.place
    return "inbox" if "inbox" in delivery.roles else "other"
