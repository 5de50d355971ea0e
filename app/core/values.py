"""What the session tells the window."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto

from nbcore.results import Action, Stats, Thresholds


class Change(Flag):
    """What a job may have changed in the library."""

    NOTHING = 0
    MESSAGES = auto()  # mail was added or removed
    LABELS = auto()  # and so the model, and every score
    VERDICTS = auto()  # rules, thresholds or stored scores, with the model as it was
    EVERYTHING = MESSAGES | LABELS | VERDICTS


@dataclass(frozen=True, slots=True)
class LibraryStatus:
    """The library as it stood after the latest change."""

    stats: Stats
    thresholds: Thresholds
    undo: Action | None
    redo: Action | None


@dataclass(eq=False, slots=True)
class Task:
    """A long job, as the activity strip shows it. One with no title is not shown."""

    title: str
    cancellable: bool
    done: int = 0
    total: int = 0
    cancelled: bool = False

    def cancel(self) -> None:
        self.cancelled = True


@dataclass(frozen=True, slots=True)
class Notice:
    """A line for the activity strip, perhaps with one button."""

    text: str
    button: str = ""
    pressed: Callable[[], object] | None = None
