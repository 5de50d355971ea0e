"""A folder's .msf: which of the stored messages are still in the folder, and their flags.

An mbox keeps moved and deleted mail until it is compacted, and in IMAP folders nothing marks it.
The index may be stale or damaged, so it hides mail only where it is shown to fit the mbox.
"""

import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from nbcore.sources.flags import Flags
from nbcore.sources.splitter import Piece
from nbcore.sources.thunderbird.mork import Row, is_unfinished, read_tables
from nbcore.sources.thunderbird.status import DOWNLOADED, number, row_status

_COLUMNS = frozenset(
    b"flags junkscore junkscoreorigin dateReceived message-id storeToken msgOffset size"
    b" offlineMsgSize numMsgs expungedBytes keywords".split()
)
_MESSAGES, _FOLDER, _ARRIVING = (
    (b"ns:msg:db:row:scope:%b:all" % scope, 1) for scope in (b"msgs", b"dbfolderinfo", b"pending")
)
_INBOX, _IMAP_FOLDER = 0x1000, 0x2000
# Thunderbird invents or trims identifiers that are not of this form.
_PLAIN_ID = re.compile(rb"[\w.+=$%/@#&*~^{}|!?'-]+")
_ID_HEADER = re.compile(rb"^message-id\s*:\s*(?:<(%b)>\s*$)?" % _PLAIN_ID.pattern, re.I | re.M)


class Outline(NamedTuple):
    """What it takes to pair a message in an mbox with its row."""

    offset: int
    message_id: bytes  # empty unless it is plain
    sizes: range  # from the message's own, to that with its separator and escapes


class _Entry(NamedTuple):
    flags: Flags
    message_id: bytes
    sizes: tuple[int, int]

    def fits(self, stored: Outline) -> bool:
        if stored.message_id and self.message_id:
            return stored.message_id == self.message_id
        return any(size in stored.sizes for size in self.sizes)


class _Comparison(NamedTuple):
    deleted: set[Outline]
    is_complete: bool  # the index accounts for every message in the mbox


def outline(piece: Piece) -> Outline:
    ids = _ID_HEADER.findall(piece.head)
    sizes = range(len(piece.raw or b""), piece.length + 1)
    return Outline(piece.offset, ids[0] if len(ids) == 1 else b"", sizes)


class Index:
    """`survey` goes through the folder's mbox. An index that cannot be read lists nothing."""

    def __init__(self, data: bytes, survey: Callable[[], Iterable[Outline]] = tuple) -> None:
        self._survey = survey
        self._entries: dict[bytes, _Entry] = {}  # by file name, or by offset in decimal
        self._unplaced: set[bytes] = set()  # the identifiers of rows that point nowhere
        self._expunged = 0  # bytes of mail that compacting would drop
        self._is_unfinished = is_unfinished(data)
        with suppress(ValueError, LookupError):
            self._load(data)

    def _load(self, data: bytes) -> None:
        tables = read_tables(data, _COLUMNS)
        rows, (folder,) = tables.get(_MESSAGES, []), tables[_FOLDER]
        is_inbox = bool(number(folder, b"flags") & _INBOX)
        is_imap = number(folder, b"flags") & _IMAP_FOLDER
        entries, unplaced = {}, set(map(_message_id, tables.get(_ARRIVING, [])))
        for row in rows:
            place = row.get(b"storeToken")
            if not place and b"msgOffset" in row:
                place = b"%d" % number(row, b"msgOffset")
            is_stored = not is_imap or number(row, b"flags") & DOWNLOADED
            if place and is_stored and place not in entries:
                sizes = number(row, b"size"), number(row, b"offlineMsgSize")
                entries[place] = _Entry(row_status(row, is_inbox), _message_id(row), sizes)
            else:
                unplaced.add(_message_id(row))
        is_whole = number(folder, b"numMsgs") == len(rows)
        if is_whole and all(row.get(b"message-id") for row in rows):
            self._expunged = number(folder, b"expungedBytes")
        self._entries, self._unplaced = entries, unplaced

    def file_flags(self, name: str) -> Flags | None:
        """The flags of a file in the maildir store, which keeps no deleted mail."""
        entry = self._entries.get(name.encode(errors="replace"))
        return entry.flags if entry else None

    def piece_flags(self, piece: Piece) -> Flags | None:
        """The flags of a message in the mbox store, or None if the index cannot tell."""
        stored = outline(piece)
        if entry := self._entry(stored):
            return entry.flags
        is_deleted = self._expunged and not piece.quoted and stored in self._comparison.deleted
        return Flags(deleted=True) if is_deleted else None

    def is_stale(self) -> bool:
        """Whether it is plainly behind the mbox, and so may list mail that has left the folder."""
        return self._is_unfinished or not self._comparison.is_complete

    def checksum(self, offset: int) -> int:
        """Changes with what the index says of the messages up to `offset`."""
        offsets, checksums = self._running_checksums
        return checksums[bisect_right(offsets, offset)]

    def _entry(self, stored: Outline) -> _Entry | None:
        entry = self._entries.get(b"%d" % stored.offset)
        return entry if entry and entry.fits(stored) else None

    def _may_be_unplaced(self, stored: Outline) -> bool:
        return stored.message_id in self._unplaced if stored.message_id else bool(self._unplaced)

    @cached_property
    def _comparison(self) -> _Comparison:
        listed, last_listed, unlisted = 0, -1, []
        for stored in self._survey():
            if self._entry(stored):
                listed, last_listed = listed + 1, stored.offset
            elif not self._may_be_unplaced(stored):
                unlisted.append(stored)
        if listed < len(self._entries):  # it is the index of another file, or of an earlier one
            return _Comparison(set(), False)
        # Mail after the last row may be newer than the index, unless the expunged bytes are its.
        before = sum(stored.offset < last_listed for stored in unlisted)
        totals = list(accumulate(stored.sizes.start for stored in unlisted))
        accounted = totals.index(self._expunged) + 1 if self._expunged in totals else 0
        deleted = set(unlisted[: max(before, accounted) if self._expunged else 0])
        return _Comparison(deleted, len(deleted) == len(unlisted))

    @cached_property
    def _running_checksums(self) -> tuple[list[int], list[int]]:
        places = sorted((int(place), place) for place in self._entries if _is_offset(place))
        checksums = [zlib.crc32(b"%d" % self._expunged)]
        for _, place in places:
            said = repr((place, *self._entries[place].flags))
            checksums.append(zlib.crc32(said.encode(), checksums[-1]))
        return [offset for offset, _ in places], checksums


def _is_offset(place: bytes) -> bool:
    return place.isdigit() and len(place) < 20


def _message_id(row: Row) -> bytes:
    message_id = row.get(b"message-id", b"")
    return message_id if _PLAIN_ID.fullmatch(message_id) else b""
