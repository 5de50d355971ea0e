"""One signed-in IMAP connection, in the terms that a sync needs. Every number here is a UID."""

import select
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import Any, NamedTuple, Self

from imapclient import ANSWERED, DELETED, FLAGGED, SEEN
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from nbcore.account_values import Server, asks_for_less
from nbcore.imap.folders import INBOX, RemoteFolder, choose_folders
from nbcore.imap.signin import plain_errors, sign_in
from nbcore.imap.stubs import pieces_of
from nbcore.results import Skipped
from nbcore.sources import MOVED_KEYWORD
from nbcore.sources.roles import readable_name

# Keywords such as $NotJunk are no label, since filters set them as well as people.
STARRED = "OR ANSWERED FLAGGED"

# imaplib refuses a line of over a million bytes, and a search is answered in one line.
SEARCH_WINDOW = 50_000
_UIDS_A_COMMAND = 500  # servers need only accept command lines of 8,192 bytes
_LAST_UID = 2**32 - 1
# Yahoo and AOL show no more of a folder than this.
_MOST_SHOWN = 10_000


class FolderState(NamedTuple):
    """What the server says of a folder on opening it."""

    uidvalidity: int
    uidnext: int
    messages: int
    modseq: int | None  # grows with every change, where the server has CONDSTORE

    @classmethod
    def of(cls, signature: str) -> Self | None:
        if not signature:
            return None
        uidvalidity, uidnext, messages, modseq = map(int, signature.split())
        return cls(uidvalidity, uidnext, messages, modseq or None)

    @property
    def signature(self) -> str:
        return " ".join(str(number or 0) for number in self)

    def has_same_mail_as(self, signature: str) -> bool:
        """Nothing has been added or expunged, though flags may have changed."""
        last = self.of(signature)
        return last is not None and last[:3] == self[:3]


class Summary(NamedTuple):
    """What the server says of a message without sending it."""

    uid: int
    size: int
    arrived: int | None
    fingerprint: str
    seen: bool
    starred: bool
    moved: bool  # by Hamlight, perhaps from another library


class Connection:
    """Calls raise the network's own errors: wrap them in `signin.plain_errors`."""

    def __init__(self, server: Server, password: str) -> None:
        self.server = server
        self._client = sign_in(server, password)
        self._client.normalise_times = False  # or they would lose their zones
        self._client.folder_encode = False  # decoding would fail on one badly encoded name
        self._server_names: dict[str, str] = {}
        self._opened = ""
        self.fell_short = False  # some search of the open folder was answered only in part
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

    @property
    def names_messages(self) -> bool:
        """Whether a summary's fingerprint is the server's own name for the message."""
        return self.offers("X-GM-EXT-1")

    def folders(self) -> tuple[list[RemoteFolder], list[Skipped]]:
        listed, unusable = [], []
        for flags, delimiter, given in self._client.list_folders():
            name = given if isinstance(given, str) else given.decode("ascii", "backslashreplace")
            if isinstance(given, str) or given.isascii():
                listed.append((flags, delimiter, _decoded(name)))
                self._server_names[_decoded(name)] = name
            else:
                unusable.append(Skipped(name, "the folder's name is not in IMAP's encoding"))
        return choose_folders(listed, self._other_peoples_prefixes()), unusable

    def status(self, folder: str) -> FolderState:
        """Takes a quarter of the bytes that opening it does."""
        if folder == self._opened:  # a server may say what was so when it was opened
            return self.open(folder)
        asked = ["UIDVALIDITY", "UIDNEXT", "MESSAGES"] + ["HIGHESTMODSEQ"] * self.offers(
            "CONDSTORE"
        )
        reply = self._client.folder_status(self._name(folder), asked)
        numbers = (reply.get(name.encode()) or 0 for name in asked[:3])
        return FolderState._make([*numbers, reply.get(b"HIGHESTMODSEQ")])

    def hides_older_mail(self, state: FolderState) -> bool:
        has_limit = any(each.startswith(b"MESSAGELIMIT") for each in self._client.capabilities())
        return has_limit and state.messages == _MOST_SHOWN

    def open(self, folder: str, writable: bool = False) -> FolderState:
        reply = self._client.select_folder(self._name(folder), readonly=not writable)
        self._opened, self.fell_short = folder, False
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
            return self._search(criteria)
        positions = ",".join(map(str, range(SEARCH_WINDOW, self._messages, SEARCH_WINDOW)))
        edges = [0, *sorted(self._search(positions)), _LAST_UID]
        return {
            uid
            for low, high in pairwise(edges)
            for uid in self._search(f"UID {low + 1}:{high} {criteria}")
        }

    def summaries(self, uids: Sequence[int]) -> list[Summary]:
        asked = ["RFC822.SIZE", "INTERNALDATE", "FLAGS"] + ["X-GM-MSGID"] * self.names_messages
        replies = (self._client.fetch(some, asked) for some in _portions(uids))
        return [_summary(uid, item) for reply in replies for uid, item in reply.items()]

    def fetch(self, uids: Sequence[int], section: str = "") -> dict[int, bytes]:
        """Messages or their headers, left unread. One that the server cannot give is left out."""
        with _unless_refused():
            reply = self._client.fetch(uids, [f"BODY.PEEK[{section}]"])
            found = {uid: item.get(f"BODY[{section}]".encode()) for uid, item in reply.items()}
            return {uid: raw for uid, raw in found.items() if isinstance(raw, bytes)}
        singly = uids if len(uids) > 1 else ()
        return {uid: raw for one in singly for uid, raw in self.fetch([one], section).items()}

    def fetch_stub(self, uid: int) -> bytes | None:
        """A message without its large attachments, if it has any and the server can do that."""
        with _unless_refused(), suppress(KeyError, TypeError):
            pieces = pieces_of(self._client.fetch([uid], ["BODYSTRUCTURE"])[uid][b"BODYSTRUCTURE"])
            if pieces:
                asked = [f"BODY.PEEK[{each}]" for each in pieces if isinstance(each, str)]
                reply = self._client.fetch([uid], asked)[uid]
                return b"".join(
                    reply[f"BODY[{each}]".encode()] if isinstance(each, str) else each
                    for each in pieces
                )
        return None

    def set_moved_keyword(self, uids: Sequence[int], present: bool) -> None:
        if self._keeps_keywords:
            with _unless_refused():
                self._set_flag(uids, MOVED_KEYWORD.encode(), present)

    def move(self, uids: Sequence[int], target: str) -> None:
        if self.offers("MOVE"):
            self._client.move(uids, self._name(target))
        else:
            self._client.copy(uids, self._name(target))
            self.remove(uids)

    def remove(self, uids: Sequence[int]) -> None:
        """A plain EXPUNGE would also take what other programs have flagged, so it is never sent."""
        self._set_flag(uids, DELETED, True)
        if self.offers("UIDPLUS"):
            self._client.uid_expunge(uids)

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

    def _search(self, criteria: str) -> set[int]:
        """A server with a MESSAGELIMIT (RFC 9738) stops part way, and says where."""
        codes = self._client._imap.untagged_responses
        codes.pop("MESSAGELIMIT", None)
        found, last = set(self._client.search(criteria)), _LAST_UID
        while limit := codes.pop("MESSAGELIMIT", None):
            _, *stopped_at = map(int, limit[-1].split())
            lowest = min(stopped_at or found or [last])
            if not 1 < lowest < last:
                self.fell_short |= lowest != 1
                break
            found.update(self._client.search(f"UID 1:{lowest - 1} {criteria}"))
            last = lowest
        return found

    def _name(self, folder: str) -> str:
        return self._server_names.get(folder, folder)

    def _other_peoples_prefixes(self) -> list[str]:
        if not self.offers("NAMESPACE"):
            return []
        _, other_users, shared = self._client.namespace()
        prefixes = (prefix for prefix, _ in (*(other_users or ()), *(shared or ())) if prefix)
        return [_decoded(prefix.decode("latin-1")) for prefix in prefixes]

    def _set_flag(self, uids: Sequence[int], flag: bytes, present: bool) -> None:
        store = self._client.add_flags if present else self._client.remove_flags
        for some in _portions(uids):
            store(some, [flag], silent=True)


def is_refusal(error: Exception) -> bool:
    """The server said NO or BAD to one command. It has not gone, nor asked for less."""
    is_fatal = isinstance(error, IMAPClientAbortError) or asks_for_less(error)
    return isinstance(error, IMAPClientError) and not is_fatal


@contextmanager
def _unless_refused() -> Iterator[None]:
    try:
        yield
    except IMAPClientError as error:
        if not is_refusal(error):
            raise


def _decoded(name: str) -> str:
    """A name that is not valid modified UTF-7 stays as it is."""
    return readable_name(name).replace("&-", "&")


def _summary(uid: int, item: dict[bytes, Any]) -> Summary:
    date, size, flags = (
        item.get(b"INTERNALDATE"),
        item.get(b"RFC822.SIZE") or 0,
        item.get(b"FLAGS", ()),
    )
    arrived = int(date.timestamp()) if date else None
    fingerprint = str(item.get(b"X-GM-MSGID") or f"{arrived} {size}")
    is_starred = ANSWERED in flags or FLAGGED in flags
    was_moved = MOVED_KEYWORD.lower().encode() in [
        flag.lower() for flag in flags if isinstance(flag, bytes)
    ]
    return Summary(uid, size, arrived, fingerprint, SEEN in flags, is_starred, was_moved)


def _portions(uids: Sequence[int]) -> list[Sequence[int]]:
    return [uids[at : at + _UIDS_A_COMMAND] for at in range(0, len(uids), _UIDS_A_COMMAND)]
