"""Stored messages, made ready to be imported again with the same result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from nbcore.delivery.stamp import stamp, unstamp
from nbcore.delivery.writers import ExportError, ExportFormat, Outgoing, write
from nbcore.results import Progress

if TYPE_CHECKING:
    from nbcore import Library

_UNDATED = datetime.fromtimestamp(0, UTC)


def export(
    library: Library,
    ids: Sequence[int],
    destination: Path,
    kind: ExportFormat,
    overwrite: bool,
    progress: Progress,
) -> int:
    if destination.resolve() == library.path.resolve():
        raise ExportError(f"{destination} is the library itself.")
    return write(_outgoing(library, ids, progress), destination, kind, overwrite)


def _outgoing(library: Library, ids: Sequence[int], progress: Progress) -> Iterator[Outgoing]:
    for done, id in enumerate(ids):
        progress(done, len(ids))
        for row in library.rows([id]):  # none, if it has just been removed
            raw = library.raw(id)
            # An import takes a file called spam.mbox as labels, except for the mail stamped spam.
            if row.label == "spam":
                raw = unstamp(raw)
            elif row.label is None and row.verdict == "spam":
                raw = stamp(raw, row.verdict, row.p_spam)
            yield Outgoing(id, datetime.fromisoformat(row.date) if row.date else _UNDATED, raw)
