"""Finds the stored messages that may be a fuller or a shorter copy of another."""

from nbcore.store.database import Database
from nbcore.store.messages import MessageRecord, Stored

# Each must be parsed to be sure, and a crafted mailbox could give thousands one heading.
_MOST_CANDIDATES = 20


def candidates(db: Database, heading: MessageRecord) -> list[Stored]:
    """Complete messages with the heading of this partial one, or the reverse."""
    rows = db.rows(
        "SELECT id, traits FROM messages"
        " WHERE date = ? AND address = ? AND subject = ? AND (traits & 1) != ? LIMIT ?",
        [heading.date, heading.address, heading.subject, heading.traits & 1, _MOST_CANDIDATES],
    )
    return [Stored(*row) for row in rows]
