"""When it is safe to offer the way out that bulk mail names."""

from nbcore.features.authentication import Authentication
from nbcore.mail.lists import unsubscribe_address
from nbcore.results import Row
from nbcore.store import parsed, senders
from nbcore.store.database import Database


def safe_address(db: Database, row: Row) -> str | None:
    """Only for ham: much spam is verified, and unsubscribing tells it that somebody reads it."""
    is_verified = (
        senders.records(db, [row.id])[row.id].sender.authentication == Authentication.VERIFIED
    )
    if not is_verified or row.warnings or (row.label or row.verdict) != "ham":
        return None
    return unsubscribe_address(parsed.message(db, row.id).header("list-unsubscribe"))
