"""What the parts of one pass over an account share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from nbcore.account_values import SyncSummary
from nbcore.imap.connection import Connection
from nbcore.library import Library
from nbcore.operations.mirror import Mirror
from nbcore.operations.receiving import Queue
from nbcore.results import Progress, Skipped
from nbcore.steps import Steps

T = TypeVar("T")


class Call(Protocol):
    """Runs a short job on whichever thread owns the library. No job waits for the network."""

    def __call__(self, job: Callable[[Library], T], /) -> T: ...


@dataclass(slots=True)
class SyncPass:
    account: int
    connection: Connection
    call: Call
    progress: Progress
    summary: SyncSummary = field(default_factory=SyncSummary)
    # The UIDs of each folder's older mail that this pass has still to fetch, in order.
    backlog: dict[str, list[int]] = field(default_factory=dict)
    fetched: int = 0
    queue: Queue = field(default_factory=Queue)

    def skip(self, skipped: Skipped) -> None:
        if skipped not in self.summary.skipped:  # a folder may be read several times in a pass
            self.summary.skipped.append(skipped)

    def advance(self, fetched: int) -> None:
        self.fetched += fetched
        self.progress(self.fetched, self.fetched + self.waiting())

    def waiting(self) -> int:
        return self.call(lambda library: library.accounts.get(self.account).waiting)

    def mirror(self, job: Callable[[Mirror], T]) -> T:
        return self.call(lambda library: job(library.accounts.mirror(self.account)))

    def run(self, work: Callable[[Mirror], Steps[None]]) -> None:
        """Each step is a job of its own, so a click never waits for more than one."""
        steps = self.mirror(work)
        while self.call(lambda _: next(steps, None)):
            pass
