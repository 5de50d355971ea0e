"""Finds what has changed in an open folder, asking as little as it can."""

import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from nbcore.imap.connection import STARRED, Connection, FolderState
from nbcore.operations.mirror import StoredFolder

# So many UIDs make an answer of a kilobyte or two.
_FEW = 200
# What the user files or deletes is nearly always recent.
_RECENT = 1000
_PASS_SECONDS = 120


class Listing(NamedTuple):
    present: set[int]
    is_whole: bool  # or else it leaves out the mail that is still waiting to be fetched


def list_present(
    connection: Connection, state: FolderState, folder: StoredFolder, known: list[int], whole: bool
) -> Listing:
    """`known` is sorted. Older mail is taken to be still there while the numbers add up."""
    if not whole:
        unaccounted = state.messages - len(known) - folder.waiting
        if unaccounted > _FEW and state.has_same_mail_as(folder.signature):
            # They are flagged as deleted, by a program that never expunges.
            recent = f"UID {known[-_FEW:][0] if known else 1}:* DELETED"
            return Listing(set(known) - connection.search(recent), False)
        deleted = connection.search("DELETED")
        newest = max(known[-1] + 1 if known else 1, folder.backlog_below)
        for low in (newest, *known[-_RECENT : 1 - _RECENT]):
            present = {uid for uid in known if uid < low} - deleted
            # Older mail that was undeleted needs a whole listing, so it must not add up here.
            # The search can give some whatever `low` is: "low:*" always covers the last message.
            found = connection.search(f"UID {low}:* UNDELETED")
            present |= found.intersection(known) | {u for u in found if u >= folder.backlog_below}
            if len(present) + len(deleted) + folder.waiting == state.messages:
                return Listing(present, False)
    return Listing(connection.search("UNDELETED"), True)


def newly_starred(
    connection: Connection, state: FolderState, folder: StoredFolder, known: Mapping[int, bool]
) -> list[int]:
    starred = sorted(uid for uid, is_starred in known.items() if is_starred)
    found = (connection.search(f"{scope} {STARRED}") for scope in _scopes(state, folder, starred))
    return [uid for uid in set().union(*found) if not known.get(uid, True)]


def turn(count: int) -> int:
    """Which of so many things this pass looks at, so that each comes round in time."""
    return int(time.time() // _PASS_SECONDS) % count


def _scopes(state: FolderState, folder: StoredFolder, starred: list[int]) -> Iterator[str]:
    """With no CONDSTORE, a search gives every star, so many are asked for a stretch at a time."""
    last = FolderState.of(folder.signature)
    if last and last.modseq and state.modseq:
        yield f"MODSEQ {last.modseq + 1}"
    elif not last or len(starred) <= 2 * _FEW:
        yield "ALL"
    else:
        edges = [1, *starred[_FEW:-_FEW:_FEW], starred[-_FEW]]
        stretch = turn(len(edges) - 1)
        yield f"UID {edges[stretch]}:{edges[stretch + 1]},{edges[-1]}:*"
