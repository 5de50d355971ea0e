"""Learns from what the user moved in another program, by comparing where mail was and is."""

from collections.abc import Collection

from nbcore.account_values import Account
from nbcore.operations import labelling
from nbcore.operations.claims import IN_JUNK, RESCUED, Claim
from nbcore.operations.core import Core
from nbcore.store import accounts, deliveries, identities, locations
from nbcore.store.database import Database
from nbcore.store.deliveries import Side, Unsettled
from nbcore.store.locations import FolderRecord
from nbcore.training.solver import FEW_LABELS

_AT_A_TIME = 500
# Another program's filter moves mail unread, as soon as that program sees it.
_FILTER_SECONDS = 600


def follow_some(core: Core, account: Account) -> int | None:
    """Count the labels given, or None if nothing was left. Every folder must have been read."""
    db = core.db
    if not deliveries.unsettled(db, account.id, 1):
        return None
    with core.change():
        changed: list[Unsettled] = []
        claims: dict[tuple[int, int], Claim] = {}
        for each in deliveries.unsettled(db, account.id, _AT_A_TIME):
            changed.append(each)
            if _was_rescued(each):
                claims[each.message, _folder_id(core, account, each.folders["inbox"])] = RESCUED
            elif _was_junked(each) and each.side == "inbox" and _is_by_hand(each, account):
                claims[each.message, _folder_id(core, account, each.folders["junk"])] = IN_JUNK
            if len(claims) == FEW_LABELS:  # more would keep a click waiting
                break
        labelled = labelling.observe(core, claims)
        signs = core.state.labels.sign
        identities.add_rescued(db, [each.message for each in changed if _was_rescued(each)])
        held = [each.id for each in changed if _was_junked(each) and signs[each.message] < 0]
        deliveries.set_held(db, held, True)
        if account.server.in_thunderbird:  # it may not look in Junk until much later
            gone = (each for each in changed if not each.folders)
            deliveries.stop_ageing(db, [each.id for each in gone if not _is_by_hand(each, account)])
        deliveries.settle(db, [(_side_now(each), each.id) for each in changed])
    return labelled


def found_in_inbox(db: Database, delivery: int, is_old: bool, was_moved: bool) -> None:
    """Inside a transaction. What may be a rescue stays in the inbox, though it gives no label."""
    past = deliveries.past(db, delivery)
    # An older copy may have been there all along, unless it was seen to leave and Junk has none.
    is_in_doubt = is_old and not past.has_come_back
    if is_in_doubt:
        deliveries.forget_sides(db, [delivery])
    # The add-on gives the keyword to spam that it has only marked, and follows its own moves.
    has_been_in_junk = past.junked_elsewhere or (was_moved and not past.has_twin)
    if has_been_in_junk or (is_in_doubt and past.side == "junk"):
        identities.add_rescued(db, [past.message])


def forget_folders(db: Database, account: int, names: Collection[str]) -> None:
    """Inside a transaction. Their copies go from the record, which must not look like a move."""
    for name, folder in accounts.folders(db, account).items():
        if name not in names:
            continue
        if folder.role == "junk":
            half_rescued = deliveries.on_both_sides(db, folder.id)
            identities.add_rescued(db, deliveries.messages_of(db, half_rescued))
            deliveries.forget_sides(db, half_rescued)
        else:
            deliveries.forget_sides(db, deliveries.not_yet_junked(db, folder.id))
        accounts.remove_folder(db, folder.id)


def folder_record(account: Account, name: str) -> FolderRecord:
    return FolderRecord(account.server.url, name, name, account.id)


def _folder_id(core: Core, account: Account, name: str) -> int:
    return locations.folder_id(core.db, folder_record(account, name))


def _was_rescued(delivery: Unsettled) -> bool:
    """Any other folder may be where the user keeps spam, or be Junk under a new name."""
    in_inbox = "inbox" in delivery.folders and "junk" not in delivery.folders
    return in_inbox and delivery.side == "junk"


def _was_junked(delivery: Unsettled) -> bool:
    return delivery.folders.keys() == {"junk"} and delivery.side in ("inbox", "other")


def _is_by_hand(delivery: Unsettled, account: Account) -> bool:
    """It was read, or was still in the inbox long after Hamlight first saw it there."""
    return delivery.was_read or (account.synced or 0) - delivery.first_seen > _FILTER_SECONDS


def _side_now(delivery: Unsettled) -> Side | None:
    """Being nowhere (Trash), or on both sides (a copy that is not yet a move), settles nothing."""
    roles = delivery.folders.keys()
    if roles == {"junk"}:
        return "junk"
    if not roles or "junk" in roles:
        return delivery.side
    if "inbox" in roles:
        return "inbox"
    return "junk" if delivery.side == "junk" else "other"  # on its way, it may yet be rescued
