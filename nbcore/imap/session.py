"""What the parts of one pass over an account share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeVar

from nbcore.account_values import SyncSummary
from nbcore.imap.connection import Connection
from nbcore.results import Progress
from nbcore.store.database import Database

if TYPE_CHECKING:
    from nbcore import Library

T = TypeVar("T")


class Call(Protocol):
    """Runs a job on whichever thread owns the library. No job waits for the network."""

    def __call__(self, job: Callable[[Library], T], /) -> T: ...


@dataclass(frozen=True, slots=True)
class Session:
    account: int
    connection: Connection
    call: Call
    progress: Progress
    summary: SyncSummary = field(default_factory=SyncSummary)

    def read(self, query: Callable[..., T], *arguments: object) -> T:
        """Run a function of the store."""
        return self.call(lambda library: query(library.db, *arguments))

    def write(self, change: Callable[..., T], *arguments: object) -> T:
        """Run a function of the store, and commit."""

        def commit(db: Database) -> T:
            with db.transaction():
                return change(db, *arguments)

        return self.read(commit)
