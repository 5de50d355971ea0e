"""Rebuilds an Internet message from an Outlook item."""

import base64
import hashlib
import mimetypes
import re
from collections.abc import Iterator
from email.header import Header
from email.utils import encode_rfc2231, format_datetime, quote

from nbcore.mail.limits import MAX_MESSAGE_BYTES
from nbcore.results import Skipped
from nbcore.sources.arrival import plausible_time
from nbcore.sources.flags import Flags, ham_if
from nbcore.sources.folder import TOO_LARGE, RawMessage
from nbcore.sources.outlook import rtf
from nbcore.sources.outlook.item import ANSI, Item, Tag, encoding_of

_NOT_MAIL = {
    "ipm.contact": "a contact",
    "ipm.distlist": "a contact group",
    "ipm.appointment": "an appointment",
    "ipm.task": "a task",
    "ipm.stickynote": "a note",
    "ipm.activity": "a journal entry",
}
_MAIL = ("ipm.note", "ipm.post", "ipm.schedule.meeting", "ipm.taskrequest", "report.")
_UNSENT, _REPLY_VERBS, _FLAGGED = 0x8, (102, 103), 2
_RECIPIENT_HEADERS = {1: "To", 2: "Cc", 3: "Bcc"}
_HEADER = re.compile(r"^([!-9;-~]+):.*(?:\n[ \t].*)*", re.M)
_ADDRESS = re.compile(r"[^\s<>@]+@[^\s<>@]+")


def convert(item: Item, blank: RawMessage) -> RawMessage | Skipped:
    """`blank` with the item as its message, or the reason why it is not one."""
    kind = item.text(Tag.CLASS, "ascii").lower()
    if kind not in ("", "ipm") and not kind.startswith(_MAIL):
        what = _NOT_MAIL.get(".".join(kind.split(".")[:2]), "an Outlook item")
        return Skipped(blank.source, f"{what}, not mail")
    if item.number(Tag.SIZE) > MAX_MESSAGE_BYTES or len(raw := _message(item)) > MAX_MESSAGE_BYTES:
        return Skipped(blank.source, TOO_LARGE)
    # A sender can ask for the follow-up flag.
    asked = "x-message-flag:" in item.text(Tag.HEADERS, "ascii").lower()
    flagged = item.number(Tag.FLAG_STATUS) == _FLAGGED and not asked
    delivered = item.time(Tag.DELIVERY_TIME)
    return Flags(
        ham_if(flagged or item.number(Tag.LAST_VERB) in _REPLY_VERBS),
        role="drafts" if item.number(Tag.FLAGS) & _UNSENT else None,
        arrived=plausible_time(int(delivered.timestamp())) if delivered else None,
    ).apply(blank.holding(raw))


def _message(item: Item) -> bytes:
    encoding = item.ansi_encoding()
    head = "".join(f"{header}\n" for header in _headers(item, encoding)).encode()
    head += b"MIME-Version: 1.0\n"
    attachments = list(item.attachments())
    if attachments and item.text(Tag.CLASS, "ascii").lower().endswith(".multipartsigned"):
        return head + attachments[0].data(Tag.ATTACHMENT_DATA)  # the signed body, kept whole
    body = _body(item, encoding)
    if not attachments:
        return head + body
    parts = [body, *(_attachment(attachment, encoding) for attachment in attachments)]
    boundary = hashlib.sha256(b"".join(parts)).hexdigest()[:32].encode()
    head += b'Content-Type: multipart/mixed; boundary="%b"\n' % boundary
    return (b"\n--%b\n" % boundary).join([head, *parts]) + b"\n--%b--\n" % boundary


def _headers(item: Item, encoding: str) -> Iterator[str]:
    """The headers that it arrived with, and any that only its properties can supply."""
    original = item.text(Tag.HEADERS, encoding).replace("\r", "").strip().partition("\n\n")[0]
    present = set()
    for header in _HEADER.finditer(original):
        name = header[1].lower()
        if name != "mime-version" and not name.startswith("content-"):
            present.add(name)
            yield header[0]
    for name, value in _from_properties(item, encoding).items():
        if value and name.lower() not in present:
            yield f"{name}: {value}"


def _from_properties(item: Item, encoding: str) -> dict[str, str]:
    subject = item.text(Tag.SUBJECT, encoding)
    date = item.time(Tag.SENT_TIME) or item.time(Tag.DELIVERY_TIME) or item.time(Tag.CREATION_TIME)
    author = (Tag.AUTHOR_NAME, Tag.AUTHOR_SMTP_ADDRESS, Tag.AUTHOR_ADDRESS)
    sender = (Tag.SENDER_NAME, Tag.SENDER_SMTP_ADDRESS, Tag.SENDER_ADDRESS)
    headers = {
        "From": _mailbox(item, encoding, *author) or _mailbox(item, encoding, *sender),
        # In a .pst, two characters before the subject give the length of its "Re: ".
        "Subject": _encoded(subject[2:] if subject.startswith("\x01") else subject),
        "Date": format_datetime(date) if date else "",
        "Message-ID": _one_line(item.text(Tag.MESSAGE_ID, encoding)),
        "In-Reply-To": _one_line(item.text(Tag.IN_REPLY_TO, encoding)),
    }
    people: dict[str, list[str]] = {}
    for person in item.recipients():
        name = _RECIPIENT_HEADERS.get(person.number(Tag.RECIPIENT_TYPE) & 0xF, "To")
        mailbox = _mailbox(person, encoding, Tag.NAME, Tag.SMTP_ADDRESS, Tag.ADDRESS)
        people.setdefault(name, []).append(mailbox)
    return headers | {name: ",\n ".join(filter(None, each)) for name, each in people.items()}


def _mailbox(item: Item, encoding: str, name_tag: Tag, *address_tags: Tag) -> str:
    name = _one_line(item.text(name_tag, encoding))
    # Exchange's own addresses, "/O=FIRM/CN=ANA", mean nothing outside it.
    address = next(filter(_ADDRESS.fullmatch, (item.text(t, encoding) for t in address_tags)), "")
    if name in ("", address):
        return address
    name = f'"{quote(name)}"' if name.isascii() else _encoded(name)
    return f"{name} <{address}>" if address else name


def _body(item: Item, encoding: str) -> bytes:
    stored_as_ansi = item.properties.get(Tag.HTML, (0,))[0] == ANSI
    sent_as = None if stored_as_ansi else encoding_of(item.number(Tag.INTERNET_CODE_PAGE))
    html = item.text(Tag.HTML, sent_as or encoding)
    rich = b"" if html else rtf.unpack(item.data(Tag.RTF))
    html = rtf.content_of(rich) if rtf.wraps_html(rich) else html
    text = html or item.text(Tag.TEXT, encoding) or rtf.content_of(rich)
    head = f"Content-Type: text/{'html' if html else 'plain'}; charset=utf-8\n"
    return f"{head}Content-Transfer-Encoding: 8bit\n\n{text}".replace("\r\n", "\n").encode()


def _attachment(item: Item, encoding: str) -> bytes:
    names = (item.text(tag, encoding) for tag in (Tag.FILE_NAME, Tag.SHORT_FILE_NAME, Tag.NAME))
    name = next(filter(None, names), "attachment")
    head = f"Content-Disposition: attachment; filename*={encode_rfc2231(name, 'utf-8')}\n"
    if item.embedded:
        return f"{head}Content-Type: message/rfc822\n\n".encode() + _message(item.embedded)
    kind = item.text(Tag.MIME_TYPE, encoding) or mimetypes.guess_type(name)[0] or ""
    if not re.fullmatch(r"(?!multipart/|message/)[\w.+-]+/[\w.+-]+", kind, re.ASCII | re.I):
        kind = "application/octet-stream"
    head += f"Content-Type: {kind}\nContent-Transfer-Encoding: base64\n\n"
    return head.encode() + base64.encodebytes(item.data(Tag.ATTACHMENT_DATA))


def _encoded(text: str) -> str:
    text = _one_line(text)
    return text if text.isascii() else Header(text, "utf-8").encode()


def _one_line(text: str) -> str:
    return " ".join(text.split())
