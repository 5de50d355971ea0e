"""What one of Thunderbird's folders holds now. It is listed once, and then kept up by events."""

from collections.abc import Mapping
from hashlib import blake2b

from nbcore.sources import RawMessage, Role, is_stamped
from nbcore.thunderbird.link import MAX_FRAME_BYTES, CommandError, Link
from nbcore.thunderbird.protocol import SPAM_TAG, Folder, Header, Lesson, Page

_MOST_BYTES = MAX_FRAME_BYTES * 5 // 8  # of a message: it travels as base64
_ROLES: dict[str, Role] = {
    "inbox": "inbox",
    "junk": "junk",
    "sent": "sent",
    "trash": "trash",
    "drafts": "drafts",
    "templates": "drafts",
    "outbox": "drafts",
}


def role_of(folder: Folder) -> Role:
    return next((role for use, role in _ROLES.items() if use in folder.uses), "other")


def fetch(link: Link, header: Header, source: str = "", role: Role = "other") -> RawMessage:
    raw = link.call("raw", bytes, id=header.id, key=header.key, limit=_MOST_BYTES)
    if not raw:
        raise CommandError("Thunderbird has not downloaded this message.")
    return RawMessage(
        raw,
        source,
        role,
        flag="ham" if header.starred and role != "sent" else None,
        partial=len(raw) == _MOST_BYTES,
        stub=header.stub,
        stamped=SPAM_TAG in header.tags or is_stamped(raw),
    )


class Listing:
    def __init__(self, link: Link, folder: Folder) -> None:
        self.id, self.name, self.role = folder.id, folder.name, role_of(folder)
        self.headers: dict[int, Header] = {}
        self.older: dict[int, Lesson] = {}  # the ids of older mail that is still to be read
        self.failed: set[int] = set()  # of mail that Thunderbird could not give just now
        self._link = link
        self._count: int | None = None
        self._uids: dict[int, int] = {}
        self._ids_by_key: dict[str, list[int]] = {}

    def add(self, header: Header) -> None:
        old = self.headers.get(header.id)
        if not old or (old.key, old.stub) != (header.key, header.stub):
            self._forget(header.id)
            self._ids_by_key.setdefault(header.key, []).append(header.id)
            self._renumber(header.key)
        if not old and self._count is not None:
            self._count += 1
        self.headers[header.id] = header

    def remove(self, id: int) -> None:
        self._forget(id)
        self.older.pop(id, None)
        if self.headers.pop(id, None) and self._count is not None:
            self._count -= 1

    def doubt(self) -> None:
        self._count = None

    def refresh(self) -> None:
        """Other programs' moves bring no event, but they change the count."""
        count = self._link.call("count", int, folder=self.id)
        if count == self._count:
            return
        pages = [self._link.call("list", Page, folder=self.id)]
        while pages[-1].next:
            pages.append(self._link.call("more", Page, list=pages[-1].next))
        listed = {header.id: header for page in pages for header in page.messages}
        for id in self.headers.keys() - listed.keys():
            self.remove(id)
        for header in listed.values():
            self.add(header)
        self._count = count

    def uids(self) -> Mapping[int, int]:
        """For each id, a number that lasts. Messages with one key are told apart by content."""
        if len(self._uids) < len(self.headers):
            for id in self.headers.keys() - self._uids.keys():
                header = self.headers[id]
                self._uids[id] = self._uid(header, len(self._ids_by_key[header.key]) > 1)
        return self._uids

    def _forget(self, id: int) -> None:
        if header := self.headers.get(id):
            self._uids.pop(id, None)
            self._ids_by_key[header.key].remove(id)
            self._renumber(header.key)

    def _renumber(self, key: str) -> None:
        """The key may have just come to be shared, or ceased to be."""
        if len(ids := self._ids_by_key[key]) <= 2:
            for id in ids:
                self._uids.pop(id, None)

    def _uid(self, header: Header, shares_key: bool) -> int:
        # A stub gets another number when the rest of it is downloaded.
        digest = blake2b(header.key.encode() + bytes([header.stub]), digest_size=7)
        if shares_key:
            try:
                digest.update(fetch(self._link, header).raw)
            except CommandError:
                digest.update(b"%d" % header.id)
        return 1 << 56 | int.from_bytes(digest.digest())
