"""The accounts of a library, and what the user decides about them. Nothing here connects."""

import re
from collections.abc import Callable, Iterable

from nbcore.account_values import Account, AccountError, LoggedMove, Proposal, Server
from nbcore.operations import move_planning
from nbcore.operations.core import Core
from nbcore.operations.mirror import Mirror
from nbcore.results import Change, Row
from nbcore.store import accounts, deliveries, identities, moves, rules


class Accounts:
    """`library.accounts`. Moves that are asked for here are made by the next sync."""

    def __init__(self, core: Core, rows: Callable[[Iterable[int]], list[Row]]) -> None:
        self._core = core
        self._db = core.db
        self._rows = rows

    def all(self) -> list[Account]:
        return accounts.load(self._db)

    def get(self, id: int) -> Account:
        return accounts.get(self._db, id)

    def mirror(self, id: int) -> Mirror:
        """Where a sync records what it sees and does."""
        return Mirror(self._core, self.get(id))

    def add(self, server: Server) -> Account:
        """Moving starts off."""
        require_complete(server)
        with self._core.change(Change.SOURCES | Change.VERDICTS):
            if any(_same_mailbox(server, account.server) for account in self.all()):
                raise AccountError(f"{server.name} has been added already.")
            if "@" in server.username:
                rules.add_own_addresses(self._db, [server.username.strip().lower()])
            return self.get(accounts.add(self._db, server))

    def change(self, id: int, server: Server) -> None:
        """Change how an account is reached. Its UIDs would mean nothing in another mailbox."""
        require_complete(server)
        if not _same_mailbox(server, self.get(id).server):
            raise AccountError("For another server or user name, add another account.")
        with self._core.change(Change.SOURCES):
            accounts.change(self._db, id, server)

    def remove(self, id: int) -> None:
        """Its mail stays in the library, and on the server."""
        with self._core.change(Change.SOURCES):
            accounts.remove(self._db, self.get(id).id)

    def preview(self, id: int) -> list[Proposal]:
        """What would move if moving were on."""
        with self._core.state.snapshot():
            planned = move_planning.wanted(self._core, self.get(id).id, moving=True)
        reasons = {each.copy.message: each.reason for each in planned}
        return [Proposal(row, reasons[row.id]) for row in self._rows(reasons)]

    def has_moves_waiting(self, id: int) -> bool:
        with self._core.state.snapshot():
            return bool(move_planning.wanted(self._core, id, self.get(id).moving == "on"))

    def start_moving(self, id: int, approved: Iterable[int], kept: Iterable[int] = ()) -> None:
        """Turn moving on, or end a pause. Of the previewed messages, `kept` never go to Junk."""
        with self._core.change(Change.SOURCES):
            accounts.set_moving(self._db, self.get(id).id, "on")
            deliveries.approve(self._db, id, approved)
            moves.approve_past(self._db, id)
            identities.add_rescued(self._db, kept)

    def stop_moving(self, id: int) -> None:
        with self._core.change(Change.SOURCES):
            accounts.set_moving(self._db, self.get(id).id, "off")

    def log(self, id: int, limit: int = 1000) -> list[LoggedMove]:
        """Newest first."""
        lines = moves.log(self._db, self.get(id).id, limit)
        rows = {row.id: row for row in self._rows(line[2] for line in lines)}
        return [
            LoggedMove(move, time, rows[message], reason, target, bool(undoable))
            for move, time, message, reason, target, undoable in lines
            if message in rows
        ]

    def undo_moves(self, id: int, move_ids: Iterable[int]) -> int:
        """Ask for messages to go back to the inbox for good, and count those that can."""
        with self._core.change(Change.SOURCES):
            recalled = moves.recall(self._db, id, move_ids)
            identities.add_rescued(self._db, deliveries.messages_of(self._db, recalled))
            deliveries.set_held(self._db, recalled, False)
        return len(recalled)


def require_complete(server: Server) -> None:
    if not re.fullmatch(r"[\w.-]+|[0-9a-fA-F:]+", server.host):
        raise AccountError("Give the server's name alone, such as imap.example.org.")
    if not server.username or not server.username.isprintable():
        raise AccountError("Give a user name. It is usually your address.")
    if not 0 < server.port < 65536:
        raise AccountError("A port is a number from 1 to 65535.")


def _same_mailbox(one: Server, other: Server) -> bool:
    return (one.host.lower(), one.username.lower()) == (other.host.lower(), other.username.lower())
