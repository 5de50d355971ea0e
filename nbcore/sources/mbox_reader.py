"""Turns the pieces of an mbox into messages, with their flags and bookmarks."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from nbcore.results import Skipped
from nbcore.sources.arrival import earliest, time_of
from nbcore.sources.flags import Flags
from nbcore.sources.folder import (
    NOT_MAIL,
    TOO_LARGE,
    Items,
    RawMessage,
)
from nbcore.sources.header_flags import has_bookkeeping, mbox_flags
from nbcore.sources.own_stamp import is_stamped
from nbcore.sources.recognise import BOM, EXPORT_SEPARATOR, is_message
from nbcore.sources.splitter import Piece, Splitter
from nbcore.sources.thunderbird.index import Index
from nbcore.sources.thunderbird.status import UNLISTED

_FEWEST_KEPT, _SAMPLE = 3, 6  # messages that it takes to show a program's hand
_SERVER_NOTE = re.compile(rb"^Subject:.*FOLDER INTERNAL DATA", re.M)


def sample(pieces: Iterable[Piece]) -> tuple[bool, Iterator[Piece]]:
    """Whether a program keeps its flags in all the first messages, and the pieces over again."""
    rest, first, is_kept = iter(pieces), [], True
    for piece in islice(rest, _SAMPLE):
        first.append(piece)
        if not has_bookkeeping(piece.head) and not _is_server_note(piece):
            is_kept = False
            break
    return is_kept and len(first) >= _FEWEST_KEPT, chain(first, rest)


class MboxReader:
    """Turns one mailbox's pieces into messages. `blank` has the source, role and folder."""

    def __init__(self, blank: RawMessage, is_kept: bool, index: Index | None) -> None:
        self._blank = blank
        self._is_kept = is_kept
        self._index = index

    def messages(self, pieces: Iterable[Piece], number: int = 0) -> Items:
        """The messages among the pieces, numbered on from `number`."""
        blank = self._blank
        for piece in pieces:
            raw = piece.raw
            if raw and len(piece.head) < 8 and not piece.separator.startswith(EXPORT_SEPARATOR):
                raw = raw.lstrip()  # blank lines where headers should be
            if raw is not None and not piece.separator:
                raw = raw.strip(b"\0").removeprefix(BOM).lstrip()
                if raw and not is_message(raw):
                    yield Skipped(f"{blank.source} (text before the first message)", NOT_MAIL)
                    continue
            if raw == b"" or _is_server_note(piece):
                continue
            number += 1
            source = f"{blank.source}#{number}"
            if raw is None:
                yield Skipped(source, TOO_LARGE)
            elif piece.unfinished and len(piece.head) >= len(raw) and raw[-1] not in b"\r\n":
                # Too little of it to be paired with the whole message when that arrives.
                yield Skipped(source, "cut short in its headers, or still being written")
            else:
                message = RawMessage(
                    raw,
                    source,
                    blank.role,
                    partial=piece.unfinished,
                    size=piece.length,
                    bookmark=f"{number} {piece.offset} {piece.length} {self._checksum(piece)}",
                    folder=blank.folder,
                    arrived=time_of(piece.separator),
                    stamped=is_stamped(raw),
                )
                flags = self._flags(piece, message)
                yield flags.apply(message) if flags else message

    def resume(self, stream: IO[bytes], bookmark: str) -> Items | None:
        """The messages after `bookmark`, or None if anything up to it has changed."""
        number, offset, length, checksum = map(int, bookmark.split())
        splitter = Splitter(stream)
        splitter.skip(offset)
        pieces = iter(splitter)
        last = next(pieces, None)
        if not last or self._checksum(last) != checksum:
            return None
        if last.length > length + 2:  # it was still being written
            return self.messages(chain([last], pieces), number - 1)
        return self.messages(pieces, number)

    def _flags(self, piece: Piece, message: RawMessage) -> Flags | None:
        if self._index and (flags := self._index.piece_flags(piece)):
            if message.role == "junk" and self._index.is_stale():
                flags = flags._replace(doubtful=True)
            # The index may have only the sender's date, and the separator only that of a download.
            return flags._replace(arrived=earliest(flags.arrived, message.arrived))
        flags = None
        if not piece.quoted and not piece.separator.startswith(EXPORT_SEPARATOR):
            flags = mbox_flags(piece.head, piece.separator, message.role, self._is_kept)
        return (flags or UNLISTED)._replace(doubtful=True) if self._index else flags

    def _checksum(self, piece: Piece) -> int:
        """Covers all that the flags of the messages up to this one depend on."""
        of_index = self._index.checksum(piece.offset) if self._index else 0
        return piece.checksum ^ of_index ^ self._is_kept


def _is_server_note(piece: Piece) -> bool:
    """IMAP servers keep a note for themselves as the first message, which nobody delivered."""
    if piece.offset or b"X-IMAP:" not in piece.head or piece.separator.startswith(EXPORT_SEPARATOR):
        return False
    return b"\nreceived:" not in b"\n" + piece.head.lower() and bool(
        _SERVER_NOTE.search(piece.head)
    )
