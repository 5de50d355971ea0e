"""Puts a Message together from its bytes."""

from nbcore.mail.addresses import read_sender
from nbcore.mail.body import list_attachments, read_body
from nbcore.mail.charsets import decode_header
from nbcore.mail.dates import plausible_date, read_date
from nbcore.mail.direction import in_reading_order
from nbcore.mail.headers import find_header
from nbcore.mail.links import all_links
from nbcore.mail.message import Message
from nbcore.mail.mime import Part, read_parts
from nbcore.mail.smime import open_signed
from nbcore.mail.subject_tags import without_tags
from nbcore.mail.wrapping import without_report


def parse(raw: bytes) -> Message:
    """Any bytes give a message, with whatever can be read. Only LimitError is raised."""
    return parse_parts(read_parts(raw))


def parse_parts(parts: list[Part]) -> Message:
    parts = open_signed(without_report(parts))
    top = parts[0]
    fields = top.fields
    charset = top.charset or _first_charset(parts)
    name, address = read_sender(fields.get(b"from") or find_header(top.head, "sender"), charset)
    subject = decode_header(fields.get(b"subject", b""), charset)
    written = read_date(fields.get(b"date", b""))
    received = read_date(find_header(top.head, "received").rpartition(b";")[2])
    body = read_body(parts)
    return Message(
        subject=in_reading_order(without_tags(subject)),
        sender_name=in_reading_order(name),
        sender_address=address,
        message_id=decode_header(fields.get(b"message-id", b"")),
        received=received,
        date=plausible_date(written, received),
        head=top.head or b"\n",
        text=body.text,
        links=all_links(body.text, body.links),
        images=body.images,
        attachments=list_attachments(parts) + body.files,
        parts=[f"{part.content_type} {part.charset} {part.encoding}" for part in parts],
        markup=" ".join(body.markup),
        hidden=body.hidden,
    )


def _first_charset(parts: list[Part]) -> str:
    for part in parts:
        if part.charset:
            return part.charset
    return ""
