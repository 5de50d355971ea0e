"""Reads the mail in one stream: a small file, an archive's member or standard input."""

import io
from itertools import chain, islice

from nbcore.errors import SourceError
from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.results import Skipped
from nbcore.sources.apple import read_emlx
from nbcore.sources.folder import NOT_MAIL, TOO_LARGE, Items, RawMessage, unreadable
from nbcore.sources.mbox_reader import MboxReader, sample
from nbcore.sources.recognise import BOM, EXPORT_SEPARATOR, HEAD_BYTES, kind_of
from nbcore.sources.splitter import Splitter
from nbcore.sources.thunderbird.index import Index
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
            yield from read_contents(plain, RawMessage(b"", _STANDARD_INPUT))
    except READ_ERRORS as error:
        yield unreadable(_STANDARD_INPUT, error)


def read_contents(
    stream: io.BufferedReader,
    blank: RawMessage,
    *,
    one_message: bool = False,
    index: Index | None = None,
) -> Items:
    """The mail in a stream. `blank` has its source, role, folder and size.

    `one_message` says that it cannot be a mailbox, and `index` is Thunderbird's if it is one.
    """
    source, head = blank.source, stream.peek()
    kind = kind_of(head, source)
    if kind == "mbox" and (not one_message or head.startswith(EXPORT_SEPARATOR)):
        is_kept, pieces = sample(Splitter(stream))
        items = MboxReader(blank, is_kept, index).messages(pieces)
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
    elif blank.size > MAX_MESSAGE_BYTES or (data := _read_within_limit(stream)) is None:
        yield Skipped(source, TOO_LARGE)
    elif kind == "msg":
        from nbcore.sources.outlook.msg import read_msg

        yield read_msg(blank._replace(raw=data))
    elif kind == "emlx":
        yield read_emlx(blank._replace(raw=data.removeprefix(BOM).lstrip()))
    else:
        yield blank.holding(data.removeprefix(BOM).lstrip())


def _read_within_limit(stream: io.BufferedReader) -> bytes | None:
    held = io.BytesIO()
    while chunk := stream.read(HEAD_BYTES):
        held.write(chunk)
        if held.tell() > MAX_MESSAGE_BYTES:
            return None
    return held.getvalue()
