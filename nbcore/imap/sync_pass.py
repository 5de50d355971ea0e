"""What the parts of one pass over an account share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from nbcore.account_values import SyncSummary
from nbcore.imap.connection import Connection
from nbcore.library import Library
from nbcore.operations.mirror import Mirror
from nbcore.results import Progress
from nbcore.steps import Steps

T = TypeVar("T")


class Call(Protocol):
    """Runs a short job on whichever thread owns the library. No job waits for the network."""

    def __call__(self, job: Callable[[Library], T], /) -> T: ...


@dataclass(frozen=True, slots=True)
class SyncPass:
    account: int
    connection: Connection
    call: Call
    progress: Progress
    summary: SyncSummary = field(default_factory=SyncSummary)

    def mirror(self, job: Callable[[Mirror], T]) -> T:
        return self.call(lambda library: job(library.accounts.mirror(self.account)))

    def run(self, work: Callable[[Mirror], Steps[None]]) -> None:
        """Each step is a job of its own, so a click never waits for more than one."""
        steps = self.mirror(work)
        while self.call(lambda _: next(steps, None)):
            pass
