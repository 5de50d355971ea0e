"""One signed-in IMAP connection, in the terms that a sync needs. Every number here is a UID."""

import select
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import NamedTuple, Self

from imapclient import DELETED, SEEN
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from nbcore.account_values import Server
from nbcore.imap.folders import INBOX, RemoteFolder, list_folders
from nbcore.imap.signin import plain_errors, sign_in

# Travels with mail that was moved on a verdict, so that no other library learns from it either.
_MOVED_KEYWORD = "HamlightMoved"
# Keywords such as $NotJunk are no label, since filters set them as well as people.
STARRED = "OR ANSWERED FLAGGED"

# imaplib refuses a line of over a million bytes, and a search is answered in one line.
SEARCH_WINDOW = 50_000
_UIDS_A_COMMAND = 500  # servers need only accept command lines of 8,192 bytes
_LAST_UID = 2**32 - 1


class FolderState(NamedTuple):
    """What the server says of a folder on opening it."""

    uidvalidity: int
    uidnext: int
    messages: int
    modseq: int | None  # grows with every change, where the server has CONDSTORE


class Summary(NamedTuple):
    """What the server says of a message without sending it."""

    uid: int
    size: int
    arrived: int | None
    seen: bool


class Connection:
    """Calls raise the network's own errors: wrap them in `signin.plain_errors`."""

    def __init__(self, server: Server, password: str) -> None:
        self.server = server
        self._client = sign_in(server, password)
        self._client.normalise_times = False  # or they would lose their zones
        self._last_read: dict[str, FolderState] = {}
        self._messages = 0
        self._keeps_keywords = False
        with plain_errors(server), _unless_refused():
            if self.offers("CONDSTORE") and self.offers("ENABLE"):
                self._client.enable("CONDSTORE")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        # Never CLOSE, which expunges. After a failure LOGOUT could wait on a dead line.
        if failure is None:
            with suppress(OSError, IMAPClientError):
                self._client.logout()
        with suppress(OSError):
            self._client.shutdown()

    def interrupt(self) -> None:
        """From any thread: make the call that is waiting for the server fail now."""
        with suppress(OSError):
            socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)

    def offers(self, capability: str) -> bool:
        return bool(self._client.has_capability(capability))

    def folders(self) -> list[RemoteFolder]:
        return list_folders(self._client)

    def open(self, folder: str, writable: bool = False) -> FolderState:
        reply = self._client.select_folder(folder, readonly=not writable)
        self._messages = reply[b"EXISTS"]
        self._keeps_keywords = b"\\*" in reply.get(b"PERMANENTFLAGS", ())
        state = FolderState(
            reply[b"UIDVALIDITY"],
            reply.get(b"UIDNEXT") or max(self.search("ALL"), default=0) + 1,
            self._messages,
            reply.get(b"HIGHESTMODSEQ"),
        )
        if not writable:
            self._last_read[folder] = state
        return state

    def search(self, criteria: str) -> set[int]:
        if self._messages <= SEARCH_WINDOW:
            return set(self._client.search(criteria))
        positions = ",".join(map(str, range(SEARCH_WINDOW, self._messages, SEARCH_WINDOW)))
        edges = [0, *sorted(self._client.search(positions)), _LAST_UID]
        return {
            uid
            for low, high in pairwise(edges)
            for uid in self._client.search(f"UID {low + 1}:{high} {criteria}")
        }

    def summaries(self, uids: Sequence[int]) -> list[Summary]:
        found = []
        for some in _portions(uids):
            reply = self._client.fetch(some, ["RFC822.SIZE", "INTERNALDATE", "FLAGS"])
            for uid, item in reply.items():
                date = item.get(b"INTERNALDATE")
                arrived = int(date.timestamp()) if date else None
                is_seen = SEEN in item.get(b"FLAGS", ())
                found.append(Summary(uid, item.get(b"RFC822.SIZE") or 0, arrived, is_seen))
        return found

    def fetch(self, uids: Sequence[int]) -> dict[int, bytes]:
        """Whole messages, left unread. One that the server cannot give is left out."""
        with _unless_refused():
            reply = self._client.fetch(uids, ["BODY.PEEK[]"])
            bodies = {uid: item.get(b"BODY[]") for uid, item in reply.items()}
            return {uid: raw for uid, raw in bodies.items() if isinstance(raw, bytes)}
        singly = uids if len(uids) > 1 else ()
        return {uid: raw for one in singly for uid, raw in self.fetch([one]).items()}

    def search_moved(self) -> set[int]:
        with _unless_refused():
            return self.search(f"KEYWORD {_MOVED_KEYWORD}")
        return set()

    def set_moved_keyword(self, uids: Sequence[int], present: bool) -> None:
        if self._keeps_keywords:
            with _unless_refused():
                self._set_flag(uids, _MOVED_KEYWORD.encode(), present)

    def set_deleted(self, uids: Sequence[int], present: bool) -> None:
        self._set_flag(uids, DELETED, present)

    def move(self, uids: Sequence[int], target: str) -> None:
        self._client.move(uids, target)

    def copy(self, uids: Sequence[int], target: str) -> None:
        self._client.copy(uids, target)

    def expunge(self, uids: Sequence[int]) -> None:
        self._client.uid_expunge(uids)

    def expunge_all_deleted(self) -> None:
        self._client.expunge()

    def wait(self, alarm: socket.socket, seconds: float) -> None:
        """Return when the inbox changes, `alarm` has something to read, or the time is up."""
        if not self.offers("IDLE"):
            select.select([alarm], [], [], seconds)
            return
        last_read = self._last_read.get(INBOX)
        state = self.open(INBOX)
        if last_read and last_read.uidnext != state.uidnext:
            return  # mail came while the other folders were being read
        self._client.idle()
        if not self._client.idle_check():
            select.select([alarm, self._client.socket()], [], [], seconds)
        self._client.idle_done()

    def _set_flag(self, uids: Sequence[int], flag: bytes, present: bool) -> None:
        store = self._client.add_flags if present else self._client.remove_flags
        for some in _portions(uids):
            store(some, [flag], silent=True)


@contextmanager
def _unless_refused() -> Iterator[None]:
    """Go on if the server says NO or BAD, but not if the line is lost."""
    try:
        yield
    except IMAPClientError as error:
        if isinstance(error, IMAPClientAbortError):
            raise


def _portions(uids: Sequence[int]) -> list[Sequence[int]]:
    return [uids[at : at + _UIDS_A_COMMAND] for at in range(0, len(uids), _UIDS_A_COMMAND)]
