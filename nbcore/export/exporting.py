"""Stored messages, made ready to be imported again with the same result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from nbcore.export.stamp import stamp, unstamp
from nbcore.export.writers import ExportError, ExportFormat, Outgoing, write
from nbcore.results import Progress

if TYPE_CHECKING:
    from nbcore import Library

_UNDATED = datetime.fromtimestamp(0, UTC)
_AT_A_TIME = 64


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
    for done in range(0, len(ids), _AT_A_TIME):
        progress(done, len(ids))
        for row in library.rows(ids[done : done + _AT_A_TIME]):  # less any just removed
            raw = library.raw(row.id)
            # An import takes a file called spam.mbox as labels, except for the mail stamped spam.
            if row.label == "spam":
                raw = unstamp(raw)
            elif row.label is None and row.verdict == "spam":
                raw = stamp(raw, row.verdict, row.p_spam)
            yield Outgoing(row.id, datetime.fromisoformat(row.date) if row.date else _UNDATED, raw)
