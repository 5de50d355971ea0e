"""What a message holds besides its words and headers: links, sender, attachments, build."""

import re
from collections.abc import Iterator
from string import ascii_letters, digits

from nbcore.features.provenance import Provenance
from nbcore.features.sites import domains_in, host_of, site

# Enough to characterise a message; more would let a sender drown its other signals.
_MOST_OF_A_KIND = 12

_SHAPES = bytes.maketrans((digits + ascii_letters).encode(), b"0" * 10 + b"a" * 26 + b"x" * 26)
_REST_OF_RUN = re.compile(rb"a(?<=aaa)a*|x(?<=xxx)x*")


def signals(mail: Provenance) -> Iterator[tuple[str, str]]:
    """Each signal's field name and its text."""
    message = mail.message
    if message.links or message.images:
        yield from _links(mail)
    yield from _sender(mail)
    for check in dict.fromkeys(f"{each.method} {each.result}" for each in mail.checks):
        yield "authentication-results", check
    for attachment in message.attachments[:_MOST_OF_A_KIND]:
        yield "attachment", f"{attachment.name[-100:]} {attachment.content_type}"
    has_image = message.images or any(part.startswith("image/") for part in message.parts)
    if has_image and len(message.text[:1000].split()) < 10:
        yield "layout", "image only"
    if message.markup:
        yield "markup", message.markup[:1000]
    yield "message-id shape", _shape(message.message_id)
    yield "date shape", _shape(message.header("date"))


def _sender(mail: Provenance) -> Iterator[tuple[str, str]]:
    message = mail.message
    if message.sender_address.isascii():
        yield "from", message.sender[-300:]
    else:
        yield "from", f"{message.sender_name} <{mail.mailbox}@{mail.domain}>"[-300:]
    for named in domains_in(message.sender_name):
        if site(named) != mail.site and named.lower() != mail.mailbox:
            yield "sender name", "names another domain than its address"
            break


def _links(mail: Provenance) -> Iterator[tuple[str, str]]:
    for host in list(dict.fromkeys(host for _, host in mail.links))[:_MOST_OF_A_KIND]:
        yield "link", host
    if mail.misnamed_links:
        yield "link text", "names another domain than the link"
    for host in list(dict.fromkeys(map(host_of, mail.message.images[:50])))[:_MOST_OF_A_KIND]:
        yield "image", host


def _shape(text: str) -> str:
    """The pattern of digits, letters and marks, which tells the program that wrote it."""
    return _REST_OF_RUN.sub(b"", text[:80].encode().translate(_SHAPES)).decode()
