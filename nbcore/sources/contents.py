"""Reads the mail in one stream: a small file, an archive's member or standard input."""

import io
from itertools import chain, islice

from nbcore.errors import SourceError
from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.results import Skipped
from nbcore.sources.apple import read_emlx
from nbcore.sources.folder import NOT_MAIL, TOO_LARGE, Items, RawMessage, unreadable
from nbcore.sources.mbox import read_pieces
from nbcore.sources.recognise import BOM, HEAD_BYTES, kind_of
from nbcore.sources.roles import Role
from nbcore.sources.splitter import Splitter
from nbcore.sources.unpacking import READ_ERRORS, Allowance, unpacked

_STANDARD_INPUT = "-"


def read_stream(data: bytes) -> Items:
    """The mail on standard input. Text that is in no format at all is taken as one message."""
    try:
        with unpacked(
            io.BufferedReader(io.BytesIO(data), HEAD_BYTES), Allowance(len(data))
        ) as plain:
            if kind_of(plain.peek()) == "empty":
                raise SourceError("it is empty")
            yield from read_contents(plain, _STANDARD_INPUT, "other", 0, one_message=False)
    except READ_ERRORS as error:
        yield unreadable(_STANDARD_INPUT, error)


def read_contents(
    stream: io.BufferedReader, source: str, role: Role, size: int, *, one_message: bool = False
) -> Items:
    """The mail in a stream of `size` bytes. `one_message` says that it cannot be a mailbox."""
    kind = kind_of(stream.peek(), source)
    if kind == "mbox" and not one_message:
        items = read_pieces(Splitter(stream), source, role)
        first = list(islice(items, 2))
        match first:
            case [RawMessage() as only]:  # a message that was saved with its "From " line
                yield only._replace(source=source, partial=False, bookmark="")
            case _:
                yield from chain(first, items)
    elif kind in ("zip", "tar", "pst"):
        yield Skipped(source, "an archive inside other mail: unpack it and import it by itself")
    elif kind == "empty":
        yield Skipped(source, "an empty file")
    elif kind == "other" and source != _STANDARD_INPUT:
        yield Skipped(source, NOT_MAIL)
    elif size > MAX_MESSAGE_BYTES or (data := _read_within_limit(stream)) is None:
        yield Skipped(source, TOO_LARGE)
    elif kind == "msg":
        from nbcore.sources.outlook.msg import read_msg

        yield read_msg(RawMessage(data, source, role, size=size))
    elif kind == "emlx":
        raw, marks = read_emlx(data.removeprefix(BOM).lstrip(), source)
        yield marks.on(RawMessage(raw, source, role, size=size))
    else:
        yield RawMessage(data.removeprefix(BOM).lstrip(), source, role, size=size)


def _read_within_limit(stream: io.BufferedReader) -> bytes | None:
    held = io.BytesIO()
    while chunk := stream.read(HEAD_BYTES):
        held.write(chunk)
        if held.tell() > MAX_MESSAGE_BYTES:
            return None
    return held.getvalue()
