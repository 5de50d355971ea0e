"""Has Thunderbird make the planned moves. One counts as made when its message is seen to arrive."""

import time

from nbcore.account_values import INTO_JUNK, CannotMoveError
from nbcore.operations.mirror import Move, PlannedMove
from nbcore.thunderbird.link import CommandError
from nbcore.thunderbird.listing import Listing
from nbcore.thunderbird.marking import set_marks
from nbcore.thunderbird.protocol import SPAM_TAG, Header
from nbcore.thunderbird.reading import Reader

_AT_A_TIME = 50
_PATIENCE_SECONDS = 100
_NO_JUNK = (
    "This account has no Junk folder. In Thunderbird's Account Settings, under Junk Settings,"
    " choose the Junk folder on this account."
)


class Mover:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._deadlines: dict[int, float] = {}  # of each delivery that is on its way
        self._failed: set[int] = set()  # deliveries of which Thunderbird may have moved only some

    def finish(self) -> None:
        """Record the moves that have ended. Every folder must have been read."""
        mirror, deadlines = self._reader.mirror, {}
        for move, holders in mirror.intended().items():
            has_left, deadline = move.source not in holders, self._deadlines.get(move.delivery, 0)
            if not (has_left and move.target in holders) and time.monotonic() < deadline:
                deadlines[move.delivery] = deadline
            elif has_left:
                mirror.record(None, [move])
            elif move.reason in INTO_JUNK and move.delivery not in self._failed:
                mirror.give_up(move)  # it may have gone, and been brought back
            else:
                mirror.abandon(move)
        self._deadlines, self._failed = deadlines, set()

    def start(self) -> bool:
        """Begin some moves, and say whether there were any."""
        reader = self._reader
        waiting = [m for m in reader.mirror.next_moves() if m.copy.delivery not in self._deadlines]
        if not waiting:
            return False
        source = next(x for x in reader.listings.values() if x.name == waiting[0].copy.folder)
        targets = reader.with_role("junk" if source.role == "inbox" else "inbox")
        if not targets:
            raise CannotMoveError(_NO_JUNK)
        batch = [each for each in waiting if each.copy.folder == source.name][:_AT_A_TIME]
        # Of several Junk folders, the fullest is the one in use.
        self._move(batch, source, max(targets, key=lambda each: len(each.headers)))
        return True

    def _move(self, planned: list[PlannedMove], source: Listing, target: Listing) -> None:
        link, mirror = self._reader.link, self._reader.mirror
        batch = {
            copy.uid: Move(
                copy.delivery, source.name, target.name, 0, copy.uid, why, copy.approved, rule
            )
            for copy, why, rule in planned
        }
        uids = {id: uid for id, uid in source.uids().items() if uid in batch}
        mirror.intend(list(batch.values()))
        try:
            for id, uid in uids.items():
                source.add(self._mark(source.headers[id], batch[uid]))
            link.call("move", bool, ids=list(uids), folder=target.id)
        except CommandError:
            self._failed = {move.delivery for move in batch.values()}
            source.doubt()
            raise
        deadline = time.monotonic() + _PATIENCE_SECONDS
        self._deadlines |= {move.delivery: deadline for move in batch.values()}

    def _mark(self, header: Header, move: Move) -> Header:
        """Thunderbird keeps "not junk" as the user's word, so only the user's word sets it."""
        if move.reason in INTO_JUNK:
            return set_marks(self._reader.link, header, SPAM_TAG, junk=True)
        if move.reason in ("unlabelled", "own"):
            return set_marks(self._reader.link, header, SPAM_TAG)
        return set_marks(self._reader.link, header, None, junk=False)
