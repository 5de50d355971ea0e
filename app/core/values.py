"""What the session tells the window."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from nbcore.errors import CancelledError
from nbcore.results import Action, Stats, Thresholds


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
    cancellable: bool = True
    started: float = field(default_factory=time.monotonic)
    done: int = 0
    total: int = 0
    cancelled: bool = False

    def cancel(self) -> None:
        self.cancelled = True

    def report(self, done: int, total: int) -> None:
        """The progress callback of a job that does not run as steps."""
        self.done, self.total = done, total
        if self.cancelled:
            raise CancelledError


@dataclass(frozen=True, slots=True)
class Notice:
    """A line for the activity strip, perhaps with one button."""

    text: str
    button: str = ""
    pressed: Callable[[], object] | None = None
