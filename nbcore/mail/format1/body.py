"""The text of a message, as format 1 read it."""

import re

from nbcore.mail.format1.charsets import codec_for, decode_text
from nbcore.mail.format1.headers import decode_header
from nbcore.mail.format1.page import read_page
from nbcore.mail.mime import MESSAGE_TYPES, Part
from nbcore.mail.parameters import parameters
from nbcore.mail.plain import strip_enriched, tidy, unflow

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_REPORT_TYPES = ("delivery-status", "disposition-notification", "feedback-report")
# Text that is meant for programs.
_DATA_TYPES = ("amp-html", "calendar", "css", "directory", "rtf", "vcard", "watch-html")
_META_CHARSET = re.compile(rb"""<meta\s[^<>]*?charset\s*+=[\s"']*+([\w-]++)""", re.IGNORECASE)
_FORWARDED_FIELDS = ("From", "Date", "Subject")


def read_body(part: Part, guess: str) -> tuple[str, bool]:
    """The text, and whether there is an image."""
    children = part.children
    if not children:
        return _read_text(part, guess) if _is_shown(part, guess) else ("", False)
    if part.content_type == "multipart/alternative":
        last_first = children[::-1]
        return _first_readable(sorted(last_first, key=_lacks_html), guess)
    if part.content_type == "multipart/related":
        return _first_readable(sorted(children, key=lambda each: not _is_root(each, part)), guess)
    bodies = [read_body(child, guess) for child in children]
    if part.content_type in MESSAGE_TYPES:
        bodies.insert(0, (_forwarded_heading(children[0], guess), False))
    return "\n\n".join(text for text, _ in bodies if text), any(image for _, image in bodies)


def _is_shown(part: Part, guess: str) -> bool:
    kind, disposition = part.content_type, part.fields.get(b"content-disposition", b"")
    if disposition.lstrip(b' \t\n"').lower().startswith(b"attachment"):
        return False
    if kind == "text/plain" or kind in _HTML_TYPES or kind.endswith(_REPORT_TYPES):
        return True
    if not kind.startswith("text/") or kind.endswith(_DATA_TYPES):
        return False
    name = parameters(disposition).get("filename") or part.parameters.get("name", b"")
    return not decode_header(name, part.charset, guess)


def _lacks_html(part: Part) -> bool:
    return part.content_type not in _HTML_TYPES and all(map(_lacks_html, part.children))


def _is_root(part: Part, related: Part) -> bool:
    start = related.parameters.get("start")
    return bool(start and start in part.head)


def _first_readable(parts: list[Part], guess: str) -> tuple[str, bool]:
    return next(filter(any, (read_body(part, guess) for part in parts)), ("", False))


def _read_text(part: Part, guess: str) -> tuple[str, bool]:
    content = part.content()
    if part.content_type in _HTML_TYPES:
        return read_page(decode_text(content, _html_charset(part, content), guess))
    text = tidy(decode_text(content, part.charset, guess))
    if part.parameters.get("format", b"").lower() == b"flowed":
        text = unflow(text, part.parameters.get("delsp", b"").lower() == b"yes")
    elif part.content_type in ("text/enriched", "text/richtext"):
        text = strip_enriched(text)
    return text, False


def _html_charset(part: Part, content: bytes) -> str:
    meta = not codec_for(part.charset) and _META_CHARSET.search(content, 0, 4096)
    # A page whose tags can be read as ASCII is not in UTF-16, whatever it says.
    return meta[1].decode().lower().replace("utf-16", "utf-8") if meta else part.charset


def _forwarded_heading(message: Part, guess: str) -> str:
    fields = ((name, message.fields.get(name.lower().encode())) for name in _FORWARDED_FIELDS)
    lines = (
        f"{name}: {decode_header(value, message.charset, guess)}" for name, value in fields if value
    )
    return "\n".join(lines).rstrip()
