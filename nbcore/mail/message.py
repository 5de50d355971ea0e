"""A parsed message."""

from dataclasses import dataclass
from typing import NamedTuple

from nbcore.mail.addresses import addresses_in
from nbcore.mail.charsets import decode_header
from nbcore.mail.headers import find_header


class Link(NamedTuple):
    """An anchor or a bare address: its span in the text, in code points, and its real target."""

    start: int
    end: int
    url: str


class Attachment(NamedTuple):
    name: str
    content_type: str
    size: int  # estimated, since attachments are never decoded


@dataclass(slots=True)
class Message:
    subject: str  # without other filters' tags
    sender_name: str
    sender_address: str  # lower case
    message_id: str
    received: int | None  # the time in the topmost Received header, in epoch seconds
    date: int | None  # the Date header's time if that is plausible, or else `received`
    head: bytes  # the raw header block, each line ending in LF
    text: str  # the body as its reader sees it
    links: list[Link]
    images: list[str]  # the source of each visible image
    attachments: list[Attachment]
    parts: list[str]  # "content-type charset transfer-encoding" of each MIME part
    markup: str  # the distinct names of the visible HTML's tags and attributes
    hidden: int  # how many characters of text the HTML hid

    @property
    def sender(self) -> str:
        if self.sender_name and self.sender_address:
            return f"{self.sender_name} <{self.sender_address}>"
        return self.sender_address or self.sender_name

    def header(self, name: str) -> str:
        """The first header of that name, unfolded and decoded, or an empty string."""
        return decode_header(find_header(self.head, name))

    def recipients(self) -> list[str]:
        """The distinct addresses in To, Cc and Bcc, in lower case."""
        fields = (find_header(self.head, name) for name in ("to", "cc", "bcc"))
        return list(dict.fromkeys(address for field in fields for address in addresses_in(field)))
