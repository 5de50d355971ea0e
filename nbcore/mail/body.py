"""Decides which parts a reader is shown, and which are attachments."""

import re

from nbcore.mail.charsets import codec_for, decode_header, decode_text
from nbcore.mail.direction import in_reading_order
from nbcore.mail.invitations import CALENDAR_TYPES, read_invitations
from nbcore.mail.message import Attachment
from nbcore.mail.mime import MESSAGE_TYPES, Part
from nbcore.mail.parameters import parameters
from nbcore.mail.passage import Passage, join_passages
from nbcore.mail.plain import strip_enriched, tidy, unflow
from nbcore.mail.uuencoded import without_files

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_REPORT_TYPES = ("delivery-status", "disposition-notification", "feedback-report")
# Text that is meant for programs.
_DATA_TYPES = ("amp-html", "calendar", "css", "directory", "rtf", "vcard", "watch-html")
_META_CHARSET = re.compile(rb"""<meta\s[^<>]*?charset\s*+=[\s"']*+([\w-]++)""", re.IGNORECASE)
_FORWARDED_FIELDS = ("From", "Date", "Subject")


def read_body(parts: list[Part], shaped: bool = False) -> Passage:
    """What the reader sees of a message. An invitation shows beside whichever text is chosen."""
    body = _read_part(parts[0], shaped)
    calendars = [part for part in parts if part.content_type in CALENDAR_TYPES]
    if not calendars:
        return body
    return join_passages([body, Passage(in_reading_order(read_invitations(calendars, body.text)))])


def _read_part(part: Part, shaped: bool) -> Passage:
    """What the reader sees of a part and the parts inside it."""
    if not part.children:
        return _read_text(part, shaped) if _is_shown(part) else Passage()
    if part.content_type in MESSAGE_TYPES:
        inner = part.children[0]
        return join_passages([_forwarded_heading(inner), _read_part(inner, shaped)])
    if part.content_type == "multipart/alternative":
        # The last is the sender's best, but mail programs show HTML wherever it stands.
        last_first = part.children[::-1]
        return _first_readable(sorted(last_first, key=_lacks_html), shaped)
    if part.content_type == "multipart/related":
        # The others are the root's resources, and show only where it refers to them.
        root_first = sorted(part.children, key=lambda child: not _is_root(child, part))
        return _first_readable(root_first, shaped)
    return join_passages([_read_part(child, shaped) for child in part.children])


def list_attachments(parts: list[Part]) -> list[Attachment]:
    return [
        Attachment(_file_name(part), part.content_type, _decoded_size(part))
        for part in parts
        if (part.content_type in MESSAGE_TYPES and _is_attached(part))
        or not (part.children or _is_shown(part))
    ]


def _is_attached(part: Part) -> bool:
    disposition = part.fields.get(b"content-disposition")
    return bool(disposition and disposition.lstrip(b' \t\n"').lower().startswith(b"attachment"))


def _is_shown(part: Part) -> bool:
    kind = part.content_type
    if _is_attached(part):
        return False
    if kind == "text/plain" or kind in _HTML_TYPES or kind.endswith(_REPORT_TYPES):
        return True
    return kind.startswith("text/") and not kind.endswith(_DATA_TYPES) and not _file_name(part)


def _lacks_html(part: Part) -> bool:
    return part.content_type not in _HTML_TYPES and all(map(_lacks_html, part.children))


def _is_root(part: Part, related: Part) -> bool:
    start = related.parameters.get("start")
    return bool(start and start in part.head)


def _first_readable(parts: list[Part], shaped: bool) -> Passage:
    hidden = 0
    for part in parts:
        passage = _read_part(part, shaped)
        hidden = passage.hidden = passage.hidden + hidden
        if not passage.is_blank():
            break
    return passage


def _read_text(part: Part, shaped: bool) -> Passage:
    content = part.content()
    if part.content_type in _HTML_TYPES:
        return _read_html(decode_text(content, _html_charset(part, content)), shaped)
    text, files = without_files(tidy(decode_text(content, part.charset)))
    if files:
        text = tidy(text)
    if part.parameters.get("format", b"").lower() == b"flowed":
        text = unflow(text, part.parameters.get("delsp", b"").lower() == b"yes")
    elif part.content_type in ("text/enriched", "text/richtext"):
        text = strip_enriched(text)
    return Passage(in_reading_order(text), files=files)


def _read_html(source: str, shaped: bool) -> Passage:
    from nbcore.mail.html import Page, read_html  # most runs on one message never need it

    if not shaped:
        return read_html(source, Page())
    from nbcore.mail.html.shaping import ShapedPage

    return read_html(source, ShapedPage())


def _html_charset(part: Part, content: bytes) -> str:
    meta = not codec_for(part.charset) and _META_CHARSET.search(content, 0, 4096)
    # A page whose tags can be read as ASCII is not in UTF-16, whatever it says.
    return meta[1].decode().lower().replace("utf-16", "utf-8") if meta else part.charset


def _forwarded_heading(message: Part) -> Passage:
    fields = ((name, message.fields.get(name.lower().encode())) for name in _FORWARDED_FIELDS)
    lines = (f"{name}: {decode_header(value, message.charset)}" for name, value in fields if value)
    return Passage("\n".join(lines).rstrip())


def _file_name(part: Part) -> str:
    disposition = parameters(part.fields.get(b"content-disposition", b""))
    name = disposition.get("filename") or part.parameters.get("name", b"")
    return decode_header(name, part.charset)


def _decoded_size(part: Part) -> int:
    size = part.end - part.start
    # A line of 76 base64 letters holds 57 bytes.
    return size * 57 // 77 if part.encoding == "base64" else size
