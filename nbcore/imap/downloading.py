"""Downloads an open folder's messages: each once, within the day's budget."""

from collections.abc import Sequence
from functools import partial

from nbcore.imap.connection import Summary
from nbcore.imap.stubs import LARGE_MESSAGE_BYTES
from nbcore.imap.sync_pass import SyncPass
from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.operations.mirror import Fetched, Mirror, StoredFolder, header_checksum, route_of
from nbcore.parsing.batch import batches
from nbcore.results import Skipped
from nbcore.sources import RawMessage, is_stamped
from nbcore.sources.folder import TOO_LARGE

# Gmail suspends an account at 2,500 MB a day, which the user's other programs draw on too.
BACKLOG_BYTES_A_DAY = 750_000_000
BYTES_A_DAY = 1_250_000_000


def may_fetch_backlog(sync: SyncPass) -> bool:
    return sync.mirror(Mirror.downloaded_today) < BACKLOG_BYTES_A_DAY


def download(sync: SyncPass, folder: StoredFolder, uids: Sequence[int], is_backlog: bool) -> None:
    """Newest first. What is not fetched stays in the folder's count of waiting mail."""
    summaries = sorted(sync.connection.summaries(uids), reverse=True)
    budget = BACKLOG_BYTES_A_DAY if is_backlog else BYTES_A_DAY
    for batch in batches(summaries, lambda each: each.size):
        if sync.mirror(Mirror.downloaded_today) >= budget:
            return
        _download(sync, folder, batch)
        sync.advance(len(batch))


def _download(sync: SyncPass, folder: StoredFolder, batch: list[Summary]) -> None:
    connection = sync.connection
    url = f"{connection.server.url}/{folder.name};UIDVALIDITY={folder.uidvalidity}/;UID="
    known = _recognised(sync, folder, batch)
    unknown = [each for each in batch if each.uid not in known]
    large = (each.uid for each in unknown if each.size > LARGE_MESSAGE_BYTES)
    stubs = {uid: raw for uid in large if (raw := connection.fetch_stub(uid))}
    whole = [
        each.uid for each in unknown if each.uid not in stubs and each.size <= MAX_MESSAGE_BYTES
    ]
    bodies = stubs | connection.fetch(whole)
    mail = []
    for each in batch:
        source = f"{url}{each.uid}"
        if raw := bodies.get(each.uid):
            message = RawMessage(raw, source, stub=each.uid in stubs)
            known[each.uid] = Fetched(message, route_of(raw), header_checksum(raw))
        if fetched := known.get(each.uid):
            message = fetched.message._replace(
                source=source,
                role=folder.role,
                flag="ham" if each.starred and folder.role != "sent" else None,
                arrived=each.arrived,
                stamped=each.moved or is_stamped(fetched.message.raw),
            )
            sums = fetched.route, fetched.header_checksum
            mail.append(Fetched(message, *sums, each.uid, each.fingerprint, each.seen, each.moved))
        elif each.uid in whole and each.uid not in bodies:
            sync.skip(Skipped(source, "the server did not send it"))
        else:
            sync.skip(Skipped(source, "an empty message" if each.uid in bodies else TOO_LARGE))
            sync.mirror(partial(Mirror.pass_over, folder=folder, uid=each.uid))
    size = sum(map(len, bodies.values()))
    sync.run(lambda mirror: mirror.store(folder, mail, size, sync.summary, queue=sync.queue))


def _recognised(sync: SyncPass, folder: StoredFolder, batch: list[Summary]) -> dict[int, Fetched]:
    """The library's own copies of mail that it has seen in another folder, or under another UID.

    Gmail names each message. Elsewhere, the time of delivery, the size and every header must agree.
    """
    fingerprints = {each.uid: each.fingerprint for each in batch}
    likely = sync.mirror(lambda mirror: mirror.recall(folder, fingerprints))
    if sync.connection.names_messages:
        return likely
    headers = sync.connection.fetch(list(likely), "HEADER")
    return {
        uid: likely[uid]
        for uid, header in headers.items()
        if uid in likely and header_checksum(header) == likely[uid].header_checksum
    }
