"""The plain values and errors of accounts. Importing them loads no network code."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import quote

from nbcore.errors import HamlightError
from nbcore.results import Row, Skipped

Security = Literal["tls", "starttls"]
# "filtering": moving is on. "reading": it is off. The others mean that something is in the way.
AccountState = Literal["filtering", "reading", "paused", "offline", "sign-in"]
FolderChoice = Literal["read", "skip", "ham"]
SignIn = Literal["password", "oauth"]
Moving = Literal["off", "on", "paused"]
# Into Junk: "label" (the user's click), "verdict" (anything else that makes it spam).
# Back to the inbox: "ham" (so labelled), "undo", "unlabelled" (its spam label was taken away),
# "own" (the user turned out to have written it).
Reason = Literal["label", "verdict", "ham", "undo", "unlabelled", "own"]
INTO_JUNK: tuple[Reason, ...] = ("label", "verdict")

USUAL_PORTS: dict[Security, int] = {"tls": 993, "starttls": 143}
IN_THUNDERBIRD = "Thunderbird signs in to this account, and Hamlight never connects to it."


class AccountError(HamlightError):
    """An account cannot be reached or used just now."""


class CannotMoveError(AccountError):
    """Its mail can be read, but not moved."""


class OvertakenError(AccountError):
    """The folder, account or message that a pass was working on has left the library."""

    def __init__(self) -> None:
        super().__init__("The account was changed while it was being synced.")


class PasswordError(AccountError):
    """The server refused the password. Trying it again could lock the account."""


class NoPasswordError(PasswordError):
    """The keyring does not have it."""


def asks_for_less(error: Exception | None) -> bool:
    """Whether a server's words say that it has been asked for too much."""
    return bool(re.search(r"OVERQUOTA|THROTTLED|bandwidth limit", str(error), re.IGNORECASE))


@dataclass(frozen=True, slots=True)
class Server:
    """Where an account is, and who signs in."""

    host: str
    username: str
    port: int = USUAL_PORTS["tls"]
    security: Security = "tls"
    certificate: str = ""  # a PEM file to trust in place of the system's authorities
    sign_in: SignIn | Literal["thunderbird"] = "password"
    client_id: str = ""  # for OAuth

    @property
    def in_thunderbird(self) -> bool:
        """Hamlight never connects to it. Its `host` is Thunderbird's key for the account."""
        return self.sign_in == "thunderbird"

    @property
    def name(self) -> str:
        if self.in_thunderbird:
            return f"{self.username} (Thunderbird)"
        return self.username if "@" in self.username else f"{self.username}@{self.host}"

    @property
    def url(self) -> str:
        scheme = "thunderbird" if self.in_thunderbird else "imap"
        return f"{scheme}://{quote(self.username)}@{self.host}"


@dataclass(frozen=True, slots=True)
class Account:
    """A stored account."""

    id: int
    server: Server
    moving: Moving
    synced: int | None  # when the last pass ended, in epoch seconds
    state: AccountState = "reading"
    trouble: str = ""  # why the last attempt failed, if it did
    waiting: int = 0  # messages that are still to be fetched


class Workload(NamedTuple):
    """What the filter has done in an account, in numbers of messages."""

    seen: int  # that arrived in the inbox after the account was added
    moved: int  # to Junk
    rescued: int  # moved on a verdict, and then brought back or labelled ham
    missed: int  # not called spam on arrival, and then labelled so


class Proposal(NamedTuple):
    """A message that would move."""

    message: Row
    reason: Reason


class LoggedMove(NamedTuple):
    """A line of the move log."""

    id: int
    time: int
    message: Row
    reason: Reason
    target: str
    rule: str | None  # the sender rule that gave the verdict
    undoable: bool


@dataclass(slots=True)
class SyncSummary:
    """What one pass did."""

    arrived: list[int] = field(default_factory=list)  # ids of messages new to the library
    labelled: int = 0  # labels taken from what the user did in another program
    moved: int = 0
    returned: int = 0
    waiting: int = 0  # messages that are still to be fetched
    skipped: list[Skipped] = field(default_factory=list)
