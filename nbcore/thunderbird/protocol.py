"""What the add-on sends. Anything of another shape is refused."""

from typing import Any, Literal

from msgspec import Struct

from nbcore.results import Label
from nbcore.sources import MOVED_KEYWORD

# Over IMAP a tag is a keyword, and this is the one that accounts give to the mail that they move.
SPAM_TAG = MOVED_KEYWORD.lower()
UNSURE_TAG = "hamlightunsure"

Lesson = Literal["auto", "spam", "ham"]


class Header(Struct, frozen=True):
    """A message in Thunderbird."""

    id: int  # until it is moved, or Thunderbird restarts
    key: str  # its Message-ID, date, sender and subject
    folder: str = ""  # none for a file that was opened
    read: bool = False
    starred: bool = False
    junk: bool = False
    stub: bool = False
    date: float = 0  # in epoch seconds
    tags: tuple[str, ...] = ()


class Page(Struct):
    messages: list[Header]
    next: str | None = None


class Folder(Struct):
    id: str
    name: str  # with its parents'
    uses: list[str]


class MailAccount(Struct):
    id: str
    name: str  # its address, if it has one
    folders: list[Folder]


class Frame(Struct, tag_field="kind", tag=str.lower):
    """Its `kind` is the name of its class."""


class Answer(Frame):
    """To one of the host's commands."""

    id: int
    result: Any = None
    error: str | None = None


# Events. `selected` means that the user had the mail selected, and that the add-on did not do it.


class Changed(Frame):
    """Mail arrived, moved or was deleted."""

    gone: list[Header] = []
    come: list[Header] = []
    selected: bool = False


class Updated(Frame):
    message: Header
    junk_changed: bool = False
    selected: bool = False


class Replied(Frame):
    message: Header


class Look(Frame):
    """Some folder has changed."""


class Request(Frame):
    """From the bar or the add-on's page. It gets one reply with the same id."""

    id: int


class Explain(Request):
    message: Header


class Mark(Request):
    message: Header
    label: Label


class Overview(Request):
    """The accounts, their folders and their moves."""


class Learn(Request):
    folders: dict[str, Lesson]


class Preview(Request):
    account: int


class Start(Request):
    account: int
    approved: list[int]
    kept: list[int]


class Stop(Request):
    account: int


class Undo(Request):
    account: int
    move: int


Event = Changed | Updated | Replied | Look
Incoming = Answer | Event | Explain | Mark | Overview | Learn | Preview | Start | Stop | Undo
