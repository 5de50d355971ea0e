"""Stored messages, made ready to be imported again with the same result."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from nbcore.export.stamp import stamp, unstamp
from nbcore.export.writers import Outgoing, write
from nbcore.results import ExportFormat, Row
from nbcore.store.files import refuse_if_in_use

_UNDATED = datetime.fromtimestamp(0, UTC)


def export(
    mail: Iterable[tuple[Row, bytes]],
    library: Path,
    destination: Path,
    kind: ExportFormat,
    overwrite: bool,
) -> int:
    """A message whose attachments were never downloaded is left out: it would pass for whole."""
    refuse_if_in_use(destination, library)
    return write(
        (_outgoing(*each) for each in mail if not each[0].is_stub), destination, kind, overwrite
    )


def _outgoing(row: Row, raw: bytes) -> Outgoing:
    # An import takes a file called spam.mbox as labels, except for the mail stamped spam.
    if row.label == "spam":
        raw = unstamp(raw)
    elif row.label is None and row.verdict == "spam":
        raw = stamp(raw, row.verdict, row.p_spam)
    return Outgoing(row.id, datetime.fromisoformat(row.date) if row.date else _UNDATED, raw)
