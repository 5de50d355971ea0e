"""Junk marks and tags. Nothing is ever marked read.

Thunderbird keeps "not junk" as the user's word, and an import makes it a label. So unlabelled
mail keeps its junk mark, and with it the tag that stops an import from reading that mark as spam.
"""

from contextlib import suppress

from nbcore.thunderbird.link import CommandError, Link
from nbcore.thunderbird.listing import Listing
from nbcore.thunderbird.protocol import SPAM_TAG, UNSURE_TAG, Header
from nbcore.thunderbird.reading import Pending, Reader


def set_marks(link: Link, header: Header, tag: str | None, junk: bool | None = None) -> Header:
    """Give it this one of Hamlight's tags, or none. With no `junk`, that mark stays as it is."""
    return link.call("mark", Header, id=header.id, key=header.key, tag=tag, junk=junk)


def mark_folder(reader: Reader, listing: Listing) -> None:
    """Mark new mail by its verdict, and take back the marks that a label has overtaken."""
    mirror, folder, uids = reader.mirror, reader.stored(listing), listing.uids()
    pending = Pending.of(folder)
    new = set(pending.unmarked)
    headers = [
        header
        for header in listing.headers.values()
        if uids[header.id] in new or SPAM_TAG in header.tags or UNSURE_TAG in header.tags
    ]
    messages = mirror.messages_by_uid(folder, [uids[header.id] for header in headers])
    labels = dict(zip(messages, reader.library.labels(messages.values()), strict=True))
    arrived = [messages[uid] for uid in new & messages.keys()]
    if spam := arrived and mirror.spam_in_inbox(arrived):
        mirror.note_marked(spam)
    unsure = _unsure_among(reader, arrived)
    for header in headers:
        uid = uids[header.id]
        # It may have just left the folder, and then there is nothing to do.
        with suppress(CommandError):
            if uid in new and spam and messages.get(uid) in spam:
                listing.add(set_marks(reader.link, header, SPAM_TAG, junk=True))
            elif labels.get(uid) == "ham" and SPAM_TAG in header.tags:
                listing.add(set_marks(reader.link, header, None, junk=False))
            elif labels.get(uid) and UNSURE_TAG in header.tags:
                listing.add(set_marks(reader.link, header, None))
            elif uid in new and messages.get(uid) in unsure and SPAM_TAG not in header.tags:
                listing.add(set_marks(reader.link, header, UNSURE_TAG))
    if new:
        mirror.set_listed(folder, Pending(clicks=pending.clicks).signature(), folder.waiting)


def _unsure_among(reader: Reader, ids: list[int]) -> set[int]:
    """Before verdicts begin all mail is unsure, and a tag would say nothing."""
    rows = (row for row in reader.library.rows(ids) if row.verdict == "unsure" and not row.label)
    return {row.id for row in rows if row.held not in ("one-class", "few-labels")}
