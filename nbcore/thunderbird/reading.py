"""Keeps the library's record of one Thunderbird account in step with its folders."""

import time
from collections.abc import Iterable
from itertools import islice

import msgspec

from nbcore import steps
from nbcore.account_values import Server, SyncSummary
from nbcore.library import Library
from nbcore.operations.mirror import Fetched, Mirror, StoredFolder, header_checksum, route_of
from nbcore.results import Label
from nbcore.thunderbird.link import CommandError, Link
from nbcore.thunderbird.listing import Listing, fetch, role_of
from nbcore.thunderbird.protocol import Folder, Header, Lesson, MailAccount

# Mail is read a little at a time, so that the bar never waits long behind it.
_AT_A_TIME = 50
_BATCH_SECONDS = 0.25


class Pending(msgspec.Struct):
    """What is still to be done in a folder, by UID. It is stored as the folder's signature."""

    unmarked: list[int] = []  # new mail that has yet to get its marks
    # The user's clicks on mail that is not stored yet. None is a rescue that gives no label.
    clicks: dict[int, Label | None] = {}

    @classmethod
    def of(cls, folder: StoredFolder) -> "Pending":
        found = msgspec.json.decode(folder.signature or "{}", type=Pending | list[int])
        return found if isinstance(found, Pending) else Pending(unmarked=found)

    def signature(self) -> str:
        return msgspec.json.encode(self).decode()


class Reader:
    def __init__(self, library: Library, link: Link, account: MailAccount) -> None:
        self.library, self.link = library, link
        server = Server(account.id, account.name, sign_in="thunderbird")
        known = (each for each in library.accounts.all() if each.server == server)
        self.account = next(known, None) or library.accounts.add(server)
        self.folders: dict[str, Folder] = {}
        self.listings: dict[str, Listing] = {}
        # The keys of mail seen in Junk and not stored, whose rescue no delivery would show.
        self._unread_junk: set[str] = set()

    @property
    def mirror(self) -> Mirror:
        return self.library.accounts.mirror(self.account.id)

    def stored(self, listing: Listing) -> StoredFolder:
        return self.mirror.folder(listing.name)

    def with_role(self, role: str) -> list[Listing]:
        return [each for each in self.listings.values() if each.role == role]

    def set_folders(self, folders: list[Folder]) -> None:
        """The inbox and Junk are followed, and so is any folder that was learned from."""
        self.folders, stored = {each.id: each for each in folders}, self.mirror.folders()
        if stored.keys() - (names := [each.name for each in folders]):
            self.mirror.keep_only_folders(names)
        for id, listing in list(self.listings.items()):
            is_same = id in self.folders and role_of(self.folders[id]) == listing.role
            if not is_same or listing.name not in stored:
                del self.listings[id]
        for folder in folders:
            if role_of(folder) in ("inbox", "junk") or folder.name in stored:
                self.follow(folder)

    def follow(self, folder: Folder) -> Listing:
        if folder.id in self.listings:
            return self.listings[folder.id]
        listing = Listing(self.link, folder)
        listing.refresh()
        stored, headers = self.mirror.folders().get(listing.name), listing.headers
        if not stored or stored.role != listing.role:
            facts = listing.name, listing.role, 0, int(time.time()), len(headers)
            self.mirror.start_folder(*facts, is_spam=False)
            listing.older = dict.fromkeys(headers, "auto")
        elif began := self._cut_short(stored):
            known = self.mirror.starred_by_uid(stored)
            unread = (id for id, uid in listing.uids().items() if uid not in known)
            listing.older = {id: "auto" for id in unread if headers[id].date < began}
        if listing.role == "junk":
            self._unread_junk.update(headers[id].key for id in listing.older)
        self.listings[folder.id] = listing
        return listing

    def _cut_short(self, folder: StoredFolder) -> int:
        """When an unfinished first reading began. Junk's mail may since have gone to the inbox."""
        folders = [folder]
        if folder.role == "inbox":
            folders += [each for each in self.mirror.folders().values() if each.role == "junk"]
        return max((each.backlog_below for each in folders if each.waiting), default=0)

    def defer(self, listing: Listing, clicks: dict[int, Label | None]) -> None:
        """Keep what the user did to these UIDs until their mail is stored."""
        folder = self.stored(listing)
        pending = Pending.of(folder)
        for uid, label in clicks.items():
            pending.clicks[uid] = label or ("ham" if pending.clicks.get(uid) == "ham" else None)
        self.mirror.set_listed(folder, pending.signature(), folder.waiting)

    def read_new(self) -> bool:
        """Note what has gone, and read some of what has come. Whether that was all of it."""
        for listing in self.listings.values():
            listing.refresh()
        return all([self._read_new(listing) for listing in self.listings.values()])  # noqa: C419

    def read_older(self) -> bool:
        """Whether there was any. Junk comes first, so that a rescue from it is seen as one."""
        for listing in sorted(self.listings.values(), key=lambda each: each.role != "junk"):
            waiting = [id for id in reversed(listing.older) if id not in listing.failed]
            if waiting:
                lesson = listing.older[waiting[0]]
                self.store(listing, (id for id in waiting if listing.older[id] == lesson), lesson)
                return True
        return False

    def store(self, listing: Listing, ids: Iterable[int], older: Lesson | None) -> None:
        folder, uids, mail = self.stored(listing), listing.uids(), {}
        deadline = time.monotonic() + _BATCH_SECONDS
        for id in list(islice(ids, _AT_A_TIME)):
            try:
                mail[uids[id]] = self._fetch(listing, listing.headers[id], uids[id], not older)
            except CommandError:
                listing.failed.add(id)
                listing.doubt()
            else:
                listing.older.pop(id, None)
                listing.failed.discard(id)
                if listing.role == "junk":
                    self._unread_junk.discard(listing.headers[id].key)
            if time.monotonic() > deadline:
                break
        pending = Pending.of(folder)
        if listing.role == "inbox" and not older:
            pending.unmarked += mail
        waiting = len(listing.older) + len(mail)
        self.mirror.set_listed(folder, pending.signature(), waiting)
        steps.run(self.mirror.store(folder, list(mail.values()), 0, SyncSummary(), older))
        self._apply_clicks(listing)

    def _apply_clicks(self, listing: Listing) -> None:
        mirror, folder = self.mirror, self.stored(listing)
        pending = Pending.of(folder)
        if not (clicks := pending.clicks):
            return
        for uid, id in mirror.messages_by_uid(folder, clicks).items():
            if listing.role == "inbox" and clicks[uid] != "spam":
                mirror.keep_out_of_junk([id])
            if label := clicks[uid]:
                self.library.mark([id], label)
        unread = set(listing.uids().values()) - mirror.starred_by_uid(folder, clicks).keys()
        if not clicks.keys() <= unread:
            pending.clicks = {uid: clicks[uid] for uid in clicks.keys() & unread}
            mirror.set_listed(folder, pending.signature(), folder.waiting)

    def _read_new(self, listing: Listing) -> bool:
        self._apply_clicks(listing)
        mirror, folder, uids = self.mirror, self.stored(listing), listing.uids()
        known = mirror.starred_by_uid(folder)
        if gone := known.keys() - uids.values():
            mirror.drop(folder, gone)
        starred = [uid for id, uid in uids.items() if listing.headers[id].starred]
        if newly_starred := [uid for uid in starred if not known.get(uid, True)]:
            mirror.star(folder, newly_starred)
        if folder.waiting != len(listing.older):
            mirror.set_listed(folder, folder.signature, len(listing.older))
        unknown = {id for id, uid in uids.items() if uid not in known}
        keys = {uids[id]: listing.headers[id].key for id in unknown}
        if listing.role == "junk":
            self._unread_junk.update(keys.values())
        elif listing.role == "inbox" and not self._unread_junk.isdisjoint(keys.values()):
            self.defer(listing, {uid: None for uid in keys if keys[uid] in self._unread_junk})
        new = sorted(unknown - listing.older.keys() - listing.failed)
        if not new:
            return True
        self.store(listing, new, None)
        return len(mirror.starred_by_uid(folder, [uids[id] for id in new])) == len(new)

    def _fetch(self, listing: Listing, header: Header, uid: int, is_new: bool) -> Fetched:
        source = f"{self.account.server.url}/{listing.name};UID={uid}"
        message = fetch(self.link, header, source, listing.role)
        if is_new and header.junk:  # a filter's mark: the user's own comes as a click
            message = message._replace(stamped=True)
        raw = message.raw
        return Fetched(message, route_of(raw), header_checksum(raw), uid, seen=header.read)
