"""The XML in an .olm, as the properties that Outlook's other files hold."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from nbcore.sources.outlook.item import UNICODE, Item, Tag

_TEXTS = {Tag.SUBJECT: "Subject", Tag.MESSAGE_ID: "MessageID", Tag.IN_REPLY_TO: "InReplyTo"}
_TIMES = {Tag.SENT_TIME: "SentTime", Tag.DELIVERY_TIME: "ReceivedTime"}
_RECIPIENTS = {1: "ToAddresses", 2: "CCAddresses", 3: "BCCAddresses"}
_ADDRESS, _NAME = "OPFContactEmailAddressAddress", "OPFContactEmailAddressName"
# Mail can hold control characters, and XML cannot.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x(\w{1,6})|(\d{1,7}));", re.A)
_HTML = re.compile(r"\s*<(?:!doctype|html|head|body|meta|div|p)\b", re.I)


def emails_in(xml: bytes) -> list[Element]:
    """Damage raises ElementTree.ParseError."""
    text = _NOT_XML.sub(_in_xml, xml.decode("utf-8-sig", "replace"))
    return list(ElementTree.fromstring(text).iter("email"))


def message_item(email: Element) -> Item:
    """The message as MAPI properties, but for its attachments."""

    def field(name: str) -> str:
        return email.findtext(f"OPFMessageCopy{name}", "")

    def people(name: str) -> list[Element]:
        return email.findall(f"OPFMessageCopy{name}/emailAddress")

    def recipients() -> Iterator[Item]:
        for kind, name in _RECIPIENTS.items():
            for person in people(name):
                item = text_item({Tag.NAME: person.get(_NAME), Tag.ADDRESS: person.get(_ADDRESS)})
                item.properties[Tag.RECIPIENT_TYPE] = 0, bytes([kind])
                yield item

    texts: dict[Tag, str | None] = {tag: field(name) for tag, name in _TEXTS.items()}
    for author in (people("FromAddresses") or people("SenderAddress"))[:1]:
        texts |= {Tag.AUTHOR_NAME: author.get(_NAME), Tag.AUTHOR_ADDRESS: author.get(_ADDRESS)}
    body = field("Body")  # which may be HTML too
    texts |= {Tag.TEXT: body, Tag.HTML: field("HTMLBody") or (body if _HTML.match(body) else "")}
    item = text_item(texts)
    item.recipients = recipients
    for tag, name in _TIMES.items():
        with suppress(ValueError, OverflowError):
            time = datetime.fromisoformat(field(name).strip())
            since = time.replace(tzinfo=time.tzinfo or UTC) - datetime(1601, 1, 1, tzinfo=UTC)
            item.properties[tag] = (
                0,
                (since // timedelta(microseconds=1) * 10).to_bytes(8, "little"),
            )
    return item


def text_item(texts: dict[Tag, str | None]) -> Item:
    return Item({tag: (UNICODE, text.encode("utf-16-le")) for tag, text in texts.items() if text})


def _in_xml(match: re.Match[str]) -> str:
    """The character or the reference, if XML allows it."""
    with suppress(ValueError):
        code = int(match[1], 16) if match[1] else int(match[2] or 0)
        if code in (9, 10, 13) or 32 <= code < 0xD800 or 0xE000 <= code < 0xFFFE:
            return match[0]
        if 0x10000 <= code < 0x110000:
            return match[0]
    return "\ufffd"
