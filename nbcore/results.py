"""The plain values that `Library` takes and returns."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass, field
from enum import Flag, auto
from pathlib import Path
from typing import Any, Literal, NamedTuple

Label = Literal["spam", "ham"]
Verdict = Literal["spam", "ham", "unsure"]
View = Literal[
    "spam", "ham", "unsure", "unlabelled", "inbox", "moved", "learned", "deleted", "doubtful"
]
Order = Literal["date", "arrived", "score", "teach", "sender", "subject", "label"]
ModelName = Literal["combined", "multinomial", "bernoulli", "logistic"]
ImportLabel = Literal["auto", "spam", "ham", "none"]
Origin = Literal["folder", "flag", "click"]
ActionKind = Literal["mark", "import", "reset", "rule", "delete", "undelete", "confirm"]
ExportFormat = Literal["mbox", "maildir", "eml"]
WarningCode = Literal[
    "forged-sender",
    "known-name",
    "look-alike-domain",
    "disguised-letters",
    "diverted-reply",
    "deceptive-link",
    "risky-attachment",
]
WARNINGS: dict[WarningCode, str] = {
    "forged-sender": "The sender seems to be forged: your mail server could not confirm it.",
    "known-name": "You know this name, but it has not written from this address before.",
    "look-alike-domain": "The sender's domain looks like one that you may know, but is another.",
    "disguised-letters": "The sender's name or the subject is written in disguised letters.",
    "diverted-reply": "A reply would go to a free mailbox, and not to the sender's address.",
    "deceptive-link": "A link shows one address, but leads to another.",
    "risky-attachment": "An attachment is of a kind that can run code when it is opened.",
}
# Mail with one of these is never called ham.
IMPERSONATIONS = frozenset({"forged-sender", "known-name", "look-alike-domain"})
# Why a verdict is unsure, where the score is not the reason.
Hold = Literal[
    "one-class",
    "few-labels",
    "narrow-ham",
    "reply",
    "correspondent",
    "unverified",
    "impersonation",
]
SenderCheck = Literal["verified", "unverified", "forged", "unchecked"]  # by the mail server
LIST_RULE = "list:"  # begins the pattern of a rule for a mailing list
Span = tuple[int, int]
Group = Literal["wording", "sender", "links", "route", "format"]  # of evidence
# The phrases for evidence that tells a person nothing by itself.
COMMON_WORDS, MARKS, OTHER_HEADERS = "Common words", "Numbers and punctuation", "Technical headers"

# Long work calls it often with (done, total), where `total` is 0 when it is not known. It may
# raise CancelledError, but must not change the library.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    """The progress callback of callers who do not watch."""


class Change(Flag):
    """The kinds of thing that an operation changed in a library."""

    NOTHING = 0
    MESSAGES = auto()  # mail was added, replaced or removed
    LABELS = auto()  # and so the models, and every score
    VERDICTS = auto()  # rules, thresholds or cached scores, with the models as they were
    SOURCES = auto()  # accounts, watched folders, or where messages are
    EVERYTHING = MESSAGES | LABELS | VERDICTS | SOURCES


class Thresholds(NamedTuple):
    """Log-odds at or below `ham` are ham, at or above `spam` are spam, and unsure between."""

    ham: float
    spam: float


@dataclass(frozen=True, slots=True)
class Score:
    """What the filter makes of one message."""

    source: str
    subject: str
    verdict: Verdict
    p_spam: float
    log_odds: float
    rule: str | None  # the address, domain or list whose sender rule decided the verdict
    held: Hold | None
    warnings: tuple[WarningCode, ...]


def fields_of(score: Score) -> dict[str, Any]:
    """Those that every kind of score has."""
    return {name: getattr(score, name) for name in Score.__match_args__}


class Location(NamedTuple):
    """A folder that holds a message, or once did."""

    source: str
    account: int | None
    folder: str
    role: str
    arrived: str | None  # when it was delivered: ISO 8601, in UTC
    present: bool  # it was still there when the folder was last read


@dataclass(frozen=True)
class Row(Score):
    """A stored message, as lists show it."""

    id: int
    date: str | None  # ISO 8601, in UTC
    sender: str
    label: Label | None
    origin: Origin | None
    folders: tuple[Location, ...]  # where it is now
    arrived: str | None
    is_stub: bool  # some of it was never downloaded
    read_text: InitVar[Callable[[int], str]]

    def __post_init__(self, read_text: Callable[[int], str]) -> None:
        self.__dict__["_read_text"] = read_text

    @property
    def text(self) -> str:
        """The body, read from the library each time, so that a list holds none in memory."""
        text: str = self.__dict__["_read_text"](self.id)
        return text


@dataclass(frozen=True, slots=True)
class Evidence:
    """One word or signal, and the log-odds that it adds."""

    field: str  # "body", "subject", or a header's or other signal's name
    text: str
    weight: float
    spans: list[Span]  # code points of the body or the subject; empty for other fields
    seen: tuple[int, int] | None  # labelled (spam, ham) messages that hold this word
    group: Group
    phrase: str  # what it is, in a person's words

    @property
    def is_telling(self) -> bool:
        return self.phrase not in (COMMON_WORDS, MARKS, OTHER_HEADERS)


@dataclass(frozen=True, slots=True)
class Explanation(Score):
    """A score with its reasons: `prior` plus every weight equals `log_odds`."""

    reason: str  # for the verdict, in a sentence or two
    model: ModelName
    text: str
    prior: float
    evidence: list[Evidence]  # strongest first


@dataclass(frozen=True, slots=True)
class SenderHistory:
    """What is known of the address that a message claims to come from."""

    check: SenderCheck  # of this message
    site: str  # the domain that the check is about
    others: int  # messages from the address
    spam: int  # labels among those
    ham: int
    is_written_to: bool
    is_own: bool


@dataclass(frozen=True, slots=True)
class Needs:
    """What the filter still wants before it gives verdicts freely."""

    spam: int  # more spam labels
    ham: int  # more ham labels
    teach: int  # Teach answers about large senders that are unlike the ham so far
    variety: bool = False  # more ham, from more senders, or much spam will be left unsure


@dataclass(frozen=True, slots=True)
class Stats:
    """Totals. `spam` and `ham` count labels, and `views` counts what each view holds."""

    messages: int
    spam: int
    ham: int
    views: dict[View, int]
    updating: bool  # `views` may still change when `Library.rescore` runs
    needs: Needs


@dataclass(frozen=True, slots=True)
class MailCounts:
    """Some messages, by their labels or else their verdicts."""

    messages: int
    spam: int
    ham: int
    unsure: int
    labelled_spam: int  # the rest of `spam` is the filter's guess
    labelled_ham: int


@dataclass(frozen=True, slots=True)
class SenderGroup(MailCounts):
    """The mail of one sender or mailing list, or near-copies from many senders."""

    kind: Literal["sender", "list", "campaign"]
    name: str  # for a campaign, a subject
    addresses: int  # how many it came from
    sender: str  # one of them, with its name if that has stayed the same
    address: str
    list_id: str  # empty unless it is a list
    query: str  # a search that finds exactly this mail


@dataclass(frozen=True, slots=True)
class Contents(MailCounts):
    """What a selection holds."""

    senders: int  # counting each list and each campaign as one
    largest: list[SenderGroup]


@dataclass(frozen=True, slots=True)
class Action:
    """One entry of the undo stack."""

    kind: ActionKind
    label: Label | None  # what a mark or a rule gave
    messages: int  # or for "rule", how many rules


class MarkPreview(NamedTuple):
    """What a mark would do, in numbers of messages."""

    changed: int
    overturned: int  # of those, how many have another label now
    moved: int  # that an account would then move


class AccountFolder(NamedTuple):
    id: int
    account: int
    name: str
    role: str


class RestoredLabels(NamedTuple):
    backup: Path
    labelled: int
    missing: int  # labels whose messages are not in the library


class Skipped(NamedTuple):
    """Something that was left out of an import, and why."""

    source: str
    reason: str


@dataclass(slots=True)
class ImportSummary:
    """What an import did."""

    added: int = 0
    duplicates: int = 0
    spam: int = 0  # labels given
    ham: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    cancelled: bool = False
    conflicts: int = 0  # messages that it left with no label, because their claims disagree


@dataclass(frozen=True, slots=True)
class WordRow:
    """A line of the word table."""

    word: str
    spam: int  # labelled messages that hold it
    ham: int
    weight: float  # log-odds that each occurrence adds in the multinomial model


class Prediction(NamedTuple):
    """The scores that a message had just before the user labelled it."""

    label: Label
    log_odds: dict[ModelName, float]
    verdict: Verdict


class SpotCheck(NamedTuple):
    """The user's labels on a random sample of the spam and ham verdicts."""

    time: int  # when it was drawn, in epoch seconds
    size: int
    unanswered: list[int]  # the ids still to be labelled
    lost: int  # ham that was called spam
    missed: int  # spam that was called ham
    lowest: float  # the share of all such verdicts that were wrong, with 95% confidence,
    highest: float  # whatever the unanswered turn out to be
    can_extend: bool


class Watch(NamedTuple):
    """A file or directory that is read again when it changes."""

    path: Path
    label: ImportLabel  # for its new mail
