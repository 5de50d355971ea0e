"""Mailboxes in one file: Thunderbird's folders, Apple's and Gmail's exports, Unix spools."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path

from nbcore.results import Skipped
from nbcore.sources.folder import (
    NOT_MAIL,
    TOO_LARGE,
    Folder,
    Items,
    Known,
    RawMessage,
    never,
    unreadable,
)
from nbcore.sources.marks import header_marks
from nbcore.sources.recognise import BOM, is_message
from nbcore.sources.roles import Role
from nbcore.sources.splitter import Piece, Splitter
from nbcore.sources.unpacking import READ_ERRORS, open_unpacked, unpacked_size

_ABOUT_THE_BODY = {b"content-type", b"content-length"}


class Mbox(Folder):
    """A mailbox file, which may be compressed."""

    def __init__(self, path: Path, name: str, role: Role, head: bytes) -> None:
        super().__init__(path, name, role)
        self.is_mixed = role == "other" and b"\nX-Gmail-Labels:" in head[:1024]
        self.size = unpacked_size(path)

    def resumes(self, bookmark: str) -> bool:
        if not bookmark:
            return False
        _, offset, _, checksum = map(int, bookmark.split())
        with suppress(*READ_ERRORS), open_unpacked(self.path, offset) as stream:
            last = next(iter(Splitter(stream, offset)), None)
            return bool(last and last.separator and _checksum(last) == checksum)
        return False

    def read(self, bookmark: str = "", known: Known = never) -> Items:
        try:
            if bookmark:
                number, offset, length, checksum = map(int, bookmark.split())
                with open_unpacked(self.path, offset) as stream:
                    pieces = iter(Splitter(stream, offset))
                    last = next(pieces, None)
                    if last and last.separator and _checksum(last) == checksum:
                        if last.length > length + 2:  # it was still being written
                            pieces, number = chain([last], pieces), number - 1
                        yield from read_pieces(pieces, self.key, self.role, number)
                        return
            with open_unpacked(self.path) as stream:
                yield from read_pieces(Splitter(stream), self.key, self.role)
        except READ_ERRORS as error:
            yield unreadable(self.key, error)


def read_pieces(pieces: Iterable[Piece], source: str, role: Role, number: int = 0) -> Items:
    """The messages among a mailbox's pieces, numbered on from `number`."""
    for piece in pieces:
        offset, length, separator, raw, headers, head_length, unfinished = piece
        if raw is not None and head_length < 8:  # blank lines or nothing where headers should be
            raw = raw.lstrip()
        if raw is not None and not separator:
            raw = raw.strip(b"\0").removeprefix(BOM).lstrip()
            if raw and not is_message(raw):
                yield Skipped(f"{source} (text before the first message)", NOT_MAIL)
                continue
        if raw == b"" or (b"x-imap" in headers and b"FOLDER INTERNAL DATA" in (raw or b"")):
            continue
        number += 1
        if raw is None:
            yield Skipped(f"{source}#{number}", TOO_LARGE)
            continue
        if unfinished and head_length >= len(raw) and not raw.endswith((b"\n", b"\r")):
            # Too little of it to be paired with the whole message when that arrives.
            yield Skipped(f"{source}#{number}", "cut short in its headers, or still being written")
            continue
        bookmark = f"{number} {offset} {length} {_checksum(piece)}"
        found = RawMessage(raw, f"{source}#{number}", role, None, unfinished, length, bookmark)
        if not headers or headers.keys() <= _ABOUT_THE_BODY:
            yield found
        else:
            yield header_marks(headers, raw[:head_length], separator).on(found)


def _checksum(piece: Piece) -> int:
    """Recognises a message again. It avoids the first headers, which programs rewrite in place."""
    end = piece.head_length
    return zlib.crc32((piece.raw or b"")[max(end - 512, 0) : end + 128])
