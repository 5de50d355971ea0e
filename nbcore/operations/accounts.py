"""The accounts of a library, and what the user decides about them. Nothing here connects."""

import re
from collections.abc import Callable, Iterable, Mapping

from nbcore.account_values import (
    IN_THUNDERBIRD,
    Account,
    AccountError,
    AccountState,
    CannotMoveError,
    FolderChoice,
    LoggedMove,
    PasswordError,
    Proposal,
    Server,
    Workload,
    asks_for_less,
)
from nbcore.operations import move_planning, user_moves
from nbcore.operations.core import Core
from nbcore.operations.mirror import Mirror
from nbcore.results import AccountFolder, Change, Row
from nbcore.store import accounts, deliveries, identities, locations, moves, rules

# A server that asks for less is left alone this long. Asking again can prolong a suspension.
_REST_SECONDS = 3600


class Accounts:
    """`library.accounts`. Moves that are asked for here are made by the next sync."""

    def __init__(self, core: Core, rows: Callable[[Iterable[int]], list[Row]]) -> None:
        self._core = core
        self._db = core.db
        self._rows = rows

    def all(self) -> list[Account]:
        return accounts.load(self._db)

    def connected(self) -> list[Account]:
        """Those that Hamlight syncs itself. The add-on reports on the others."""
        return [each for each in self.all() if not each.server.in_thunderbird]

    def get(self, id: int) -> Account:
        return accounts.get(self._db, id)

    def mirror(self, id: int) -> Mirror:
        """Where a sync records what it sees and does."""
        return Mirror(self._core, self.get(id))

    def add(self, server: Server, folders: Mapping[str, FolderChoice] | None = None) -> Account:
        """Moving starts off."""
        if not server.in_thunderbird:
            require_complete(server)
        with self._core.change(Change.SOURCES | Change.VERDICTS):
            if any(_same_mailbox(server, account.server) for account in self.all()):
                raise AccountError(f"{server.name} has been added already.")
            if "@" in server.username:
                rules.add_own_addresses(self._db, [server.username.strip().lower()])
            id = accounts.add(self._db, server)
            accounts.set_choices(self._db, id, folders or {})
            return self.get(id)

    def change(self, id: int, server: Server) -> None:
        """Change how an account is reached. Its UIDs would mean nothing in another mailbox."""
        require_complete(server)
        if not _same_mailbox(server, self.get(id).server):
            raise AccountError("For another server or user name, add another account.")
        with self._core.change(Change.SOURCES):
            accounts.change(self._db, id, server)

    def folders(self, id: int) -> dict[str, FolderChoice]:
        """The folders that are known, with what is done with each."""
        read: dict[str, FolderChoice] = dict.fromkeys(accounts.folders(self._db, id), "read")
        return read | accounts.choices(self._db, self.get(id).id)

    def choose_folders(self, id: int, chosen: Mapping[str, FolderChoice]) -> None:
        """Inbox and Junk are always read. Mail that was fetched from a skipped folder stays."""
        db = self._db
        with self._core.change(Change.SOURCES):
            old, known = accounts.choices(db, self.get(id).id), accounts.folders(db, id)
            for name, choice in chosen.items():
                role = known[name].role if name in known else name.lower()  # before a first sync
                if choice != "read" and role in ("inbox", "junk"):
                    raise AccountError(f"{name} is always read, and is never taken as ham.")
            accounts.set_choices(db, id, old | dict(chosen))
            # Forgetting one has its mail looked at again.
            newly_ham = {name for name in chosen if chosen[name] == "ham" != old.get(name)}
            user_moves.forget_folders(db, id, newly_ham)

    def folder_views(self) -> list[AccountFolder]:
        """Every account's folders, each with an id to give to `Library.ids`."""
        return [AccountFolder(*row) for row in locations.account_folders(self._db)]

    def workload(self, id: int) -> Workload:
        with self._core.state.snapshot():
            return moves.workload(self._db, self.get(id).id)

    def note_attempt(self, id: int, error: AccountError | None) -> None:
        """Record how an attempt to sign in or to sync ended, for `state` and `trouble`."""
        state: AccountState | None = None
        if error:
            is_paused = isinstance(error, CannotMoveError)
            state = (
                "sign-in"
                if isinstance(error, PasswordError)
                else "paused"
                if is_paused
                else "offline"
            )
        trouble = str(error or "")
        if trouble != self.get(id).trouble or asks_for_less(error):
            with self._core.change(Change.SOURCES):
                accounts.set_trouble(self._db, id, state, trouble)
                if asks_for_less(error):
                    accounts.rest(self._db, id, _REST_SECONDS)

    def seconds_of_rest(self, id: int) -> int:
        """How long the server must still be left alone, having asked for less."""
        return min(accounts.seconds_of_rest(self._db, id), _REST_SECONDS)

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
            return move_planning.has_moves_waiting(self._core, id)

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

    def log(self, id: int, limit: int = 1000, message: int | None = None) -> list[LoggedMove]:
        """The moves of one message, or of all, newest first."""
        lines = moves.log(self._db, self.get(id).id, message, limit)
        rows = {row.id: row for row in self._rows(line[2] for line in lines)}
        return [
            LoggedMove(move, time, rows[moved], reason, target, rule or None, bool(undoable))
            for move, time, moved, reason, target, rule, undoable in lines
            if moved in rows
        ]

    def undo_moves(self, id: int, move_ids: Iterable[int]) -> int:
        """Ask for messages to go back to the inbox for good, and count those that can."""
        return recall_moves(self._core, id, move_ids)


def recall_moves(core: Core, account: int | None, move_ids: Iterable[int]) -> int:
    with core.change(Change.SOURCES):
        recalled = moves.recall(core.db, account, move_ids)
        identities.add_rescued(core.db, deliveries.messages_of(core.db, recalled))
        deliveries.set_held(core.db, recalled, False)
    return len(recalled)


def require_complete(server: Server) -> None:
    if server.in_thunderbird:
        raise AccountError(IN_THUNDERBIRD)
    if not re.fullmatch(r"[\w.-]+|[0-9a-fA-F:]+", server.host):
        raise AccountError("Give the server's name alone, such as imap.example.org.")
    if not server.username or not server.username.isprintable():
        raise AccountError("Give a user name. It is usually your address.")
    if not 0 < server.port < 65536:
        raise AccountError("A port is a number from 1 to 65535.")


def _same_mailbox(one: Server, other: Server) -> bool:
    return (one.host.lower(), one.username.lower()) == (other.host.lower(), other.username.lower())
