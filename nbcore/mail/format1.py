"""The identity that format 1 gave a message, which its label backups and removals hold."""

import re
from hashlib import sha256

from nbcore.mail.message import Message
from nbcore.mail.parser import parse

# Each trip through an mbox may add a mark. Markup and soft line breaks can leave it mid-line.
_ESCAPED_FROM = re.compile(r">(?<!>>)>*+From\b")


def format1_identities(raw: bytes) -> set[bytes]:
    return {identity(parse(raw))}


def identity(message: Message) -> bytes:
    """Sixteen bytes from the Message-ID, sender, date, subject and text.

    Whatever transport and storage change, such as Received headers and line ends, is left out.
    """
    text = message.text
    if ">From" in text:
        text = _ESCAPED_FROM.sub("From", text)
    facts = f"{message.message_id}\0{message.sender}\0{message.written}\0{message.subject}\0"
    digest = sha256(facts.encode())
    digest.update(text.encode())
    return digest.digest()[:16]
