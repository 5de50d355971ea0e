"""Puts a Message together from its bytes."""

import re

from nbcore.mail.addresses import read_sender
from nbcore.mail.body import list_attachments, read_body
from nbcore.mail.charsets import BYTE_ORDER_MARKS, marked_codec
from nbcore.mail.dates import read_date
from nbcore.mail.headers import decode_header, find_header
from nbcore.mail.limits import MAX_MESSAGE_BYTES, past_limit
from nbcore.mail.message import Message
from nbcore.mail.mime import Part, read_parts
from nbcore.mail.transfer import with_lf

_UNMARKED_UTF16 = re.compile(rb"([!-~]\0){3}|(?:\0[!-~]){3}")
_ODD_LINE_END = re.compile(rb"[^\r\n]*+\r(?!\n)")


def parse(raw: bytes) -> Message:
    """Any bytes give a message, with whatever can be read. Only LimitError is raised."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise past_limit(MAX_MESSAGE_BYTES, "bytes")
    parts = read_parts(_as_sent(raw))
    top = parts[0]
    fields = top.fields
    charset = top.charset or _first_charset(parts)
    name, address = read_sender(fields.get(b"from") or find_header(top.head, "sender"), charset)
    written = read_date(fields.get(b"date", b""))
    body = read_body(top)
    return Message(
        subject=decode_header(fields.get(b"subject", b""), charset),
        sender_name=name,
        sender_address=address,
        message_id=decode_header(fields.get(b"message-id", b"")),
        written=written,
        date=written or read_date(find_header(top.head, "received").rpartition(b";")[2]),
        head=top.head or b"\n",
        text=body.text,
        links=body.links,
        images=body.images,
        attachments=list_attachments(parts),
        parts=[f"{part.content_type} {part.charset} {part.encoding}" for part in parts],
        markup=" ".join(body.markup),
        hidden=body.hidden,
    )


def _as_sent(raw: bytes) -> bytes:
    """Undoes what saving did: an editor's byte-order mark and charset, and odd line ends."""
    if raw.startswith(BYTE_ORDER_MARKS):
        codec = marked_codec(raw)
        raw = raw[3:] if codec == "utf-8-sig" else raw.decode(codec, "replace").encode()
    elif 0 in raw[:2] and (wide := _UNMARKED_UTF16.match(raw)):
        raw = raw.decode("utf-16-le" if wide[1] else "utf-16-be", "replace").encode()
    if _ODD_LINE_END.match(raw):
        raw = with_lf(raw)
    return raw


def _first_charset(parts: list[Part]) -> str:
    for part in parts:
        if part.charset:
            return part.charset
    return ""
