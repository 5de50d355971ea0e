"""All of Thunderbird's accounts: passes over them, and what the user does in them."""

import time
from collections import defaultdict
from contextlib import suppress

from nbcore import steps
from nbcore.account_values import AccountError, OvertakenError
from nbcore.library import Library
from nbcore.results import Label
from nbcore.sources import Role
from nbcore.thunderbird.link import CommandError, Link
from nbcore.thunderbird.listing import Listing, fetch, role_of
from nbcore.thunderbird.marking import mark_folder, set_marks
from nbcore.thunderbird.moving import Mover
from nbcore.thunderbird.protocol import (
    SPAM_TAG,
    Changed,
    Event,
    Header,
    MailAccount,
    Replied,
    Updated,
)
from nbcore.thunderbird.reading import Reader

_NOTE_SECONDS = 30  # noting every pass would keep other processes busy following
_YIELD_SECONDS = 3  # after its Junk button, Thunderbird may move the message itself


class Mailboxes:
    def __init__(self, library: Library, link: Link) -> None:
        self.library, self.link = library, link
        self.readers: dict[tuple[str, str], Reader] = {}
        self._movers: dict[Reader, Mover] = {}
        self.no_moves_until = 0.0

    def find_folders(self) -> None:
        held = {account.id for account in self.library.accounts.all()}
        known = {key: each for key, each in self.readers.items() if each.account.id in held}
        readers = {}
        for account in self.link.call("accounts", list[MailAccount]):
            # Local Folders often has nothing but an outbox and a bin.
            if any(role_of(folder) not in ("trash", "drafts") for folder in account.folders):
                key = account.id, account.name
                readers[key] = known.get(key) or Reader(self.library, self.link, account)
                readers[key].set_folders(account.folders)
        self.readers = readers
        self._movers = {each: self._movers.get(each) or Mover(each) for each in readers.values()}

    def sync(self) -> bool:
        """One pass over each account. Whether another is needed at once."""
        has_more = False
        for reader in self.readers.values():
            trouble = None
            try:
                has_more |= self._sync(reader)
            except OvertakenError:
                self.find_folders()
                return True
            except (AccountError, CommandError) as error:
                trouble = error if isinstance(error, AccountError) else AccountError(str(error))
            self.library.accounts.note_attempt(reader.account.id, trouble)
        return has_more

    def _sync(self, reader: Reader) -> bool:
        if not reader.read_new():
            return True
        self._movers[reader].finish()
        while reader.mirror.follow_some() is not None:
            pass
        for listing in reader.listings.values():
            if listing.role != "junk":  # there the marks change when the mail is moved out
                mark_folder(reader, listing)
        if not any(listing.older for listing in reader.listings.values()):
            steps.run(reader.mirror.finish_learning())
        if time.time() - (self.library.accounts.get(reader.account.id).synced or 0) > _NOTE_SECONDS:
            reader.mirror.set_synced()
        return time.monotonic() >= self.no_moves_until and self._movers[reader].start()

    def listings(self) -> list[Listing]:
        return [listing for each in self.readers.values() for listing in each.listings.values()]

    def note(self, event: Event) -> None:
        # Mail that has moved on since cannot be fetched, and its move is the next event.
        with suppress(CommandError):
            if isinstance(event, Changed):
                self._changed(event)
            elif isinstance(event, Updated):
                self._updated(event)
            elif isinstance(event, Replied):
                self._star(event.message)

    def label(self, header: Header, label: Label) -> int:
        id = self.known(header) or self._take(header)
        self.library.mark([id], label)
        return id

    def known(self, header: Header) -> int | None:
        """Its id in the library, if that is on record."""
        if not (place := self._place(header)):
            return None
        reader, listing, uid = place
        return reader.mirror.messages_by_uid(reader.stored(listing), [uid]).get(uid)

    def _changed(self, event: Changed) -> None:
        implied = self._label_of_move(event)
        label = implied if event.selected else None
        known = {each.key: self.known(each) for each in event.gone if label or implied == "ham"}
        if label:
            self._note_dragged(event.gone, label)
        listings = {listing.id: listing for listing in self.listings()}
        for header in event.gone:
            if header.folder in listings:
                listings[header.folder].remove(header.id)
        for header in event.come:
            if header.folder in listings:
                listings[header.folder].add(header)
        if label:
            is_one_each = len(known) == len(event.come)
            ids = [
                (is_one_each and known.get(each.key)) or self._take_or_defer(each, label)
                for each in event.come
            ]
            self.library.mark(filter(None, ids), label)
            if label == "ham" and (place := self._place(event.come[0])):
                place[0].mirror.keep_out_of_junk(filter(None, ids))
        elif implied == "ham":  # with no record of it in Junk, it would pass for new mail
            for header in event.come:
                if not known.get(header.key) and not self.known(header):
                    self._defer(header, None)

    def _note_dragged(self, gone: list[Header], label: Label) -> None:
        uids: defaultdict[tuple[Reader, Listing], list[int]] = defaultdict(list)
        for reader, listing, uid in filter(None, map(self._place, gone)):
            uids[reader, listing].append(uid)
        for (reader, listing), dragged in uids.items():
            reader.mirror.note_dragged(reader.stored(listing), dragged, label == "spam")

    def _take_or_defer(self, header: Header, label: Label) -> int | None:
        """Its id. If it cannot be fetched now, it gets the label once it has been."""
        try:
            return self.known(header) or self._take(header)
        except CommandError:
            self._defer(header, label)
            return None

    def _defer(self, header: Header, label: Label | None) -> None:
        if place := self._place(header):
            reader, listing, uid = place
            reader.defer(listing, {uid: label})

    def _label_of_move(self, event: Changed) -> Label | None:
        sources, targets = set(map(self._role, event.gone)), set(map(self._role, event.come))
        if targets == {"junk"} and not sources & {"junk", "sent", "drafts"}:
            return "spam"
        return "ham" if (sources, targets) == ({"junk"}, {"inbox"}) else None

    def _updated(self, event: Updated) -> None:
        header = event.message
        if place := self._place(header):
            place[1].add(header)
        elif header.starred and event.selected:
            self._take(header)
        if not event.junk_changed:
            return
        if event.selected and not (header.junk and SPAM_TAG in header.tags):
            self.no_moves_until = time.monotonic() + _YIELD_SECONDS
            label: Label = "spam" if header.junk else "ham"
            if id := self._take_or_defer(header, label):
                self.library.mark([id], label)
            if SPAM_TAG in header.tags:  # or the user's next junk mark would pass for Hamlight's
                set_marks(self.link, header, None)
        elif header.junk and place and (id := self.known(header)):  # some filter's doing
            place[0].mirror.note_marked([id])

    def _star(self, header: Header) -> None:
        if (place := self._place(header)) and (self.known(header) or self._take(header)):
            reader, listing, uid = place
            reader.mirror.star(reader.stored(listing), [uid])
        else:
            self._take(header, is_wanted=True)

    def _take(self, header: Header, is_wanted: bool = False) -> int:
        """Store one message now, wherever it is."""
        if place := self._place(header):
            place[0].store(place[1], [header.id], "auto")
            if header.id in place[1].failed:
                raise CommandError("Thunderbird could not read this message.")
            id = self.known(header)
        else:
            message = fetch(self.link, header, "Thunderbird", self._role(header))
            (id,) = self.library.receive([message._replace(flag="ham") if is_wanted else message])
        if id is None:
            raise CommandError("This message is past a limit, or was removed from the library.")
        return id

    def _place(self, header: Header) -> tuple[Reader, Listing, int] | None:
        for reader in self.readers.values():
            listing = reader.listings.get(header.folder)
            listed = listing.headers.get(header.id) if listing else None
            if listing and listed and listed.key == header.key:
                return reader, listing, listing.uids()[header.id]
        return None

    def _role(self, header: Header) -> Role:
        folders = (each.folders.get(header.folder) for each in self.readers.values())
        return next((role_of(folder) for folder in folders if folder), "other")
