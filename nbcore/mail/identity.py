"""What makes two copies one message.

This is frozen, with all that it imports. Libraries, label backups and the record of removed mail
hold its results, so it reads only the MIME structure and the decoded bytes: no charset is guessed,
and nothing here decides how mail is shown.
"""

import re
from calendar import timegm
from collections.abc import Iterator
from hashlib import sha256

from nbcore.mail.encoded_words import split_words
from nbcore.mail.headers import find_header
from nbcore.mail.mime import MESSAGE_TYPES, Part
from nbcore.mail.parameters import parameters
from nbcore.mail.recoding import exact_codec, in_utf8
from nbcore.mail.transfer import with_lf

_MONTHS = b"jan feb mar apr may jun jul aug sep oct nov dec".split()
_DATE = re.compile(
    rb"\s*+(?:[a-z]{3},\s*+)?(\d\d?)\s++(%b)\s++([12]\d{3})\s++(\d\d):(\d\d)(?::(\d\d))?"
    rb"\s++(?:gmt|utc?|([-+])(\d\d)(\d\d))\s*+(?:\([^()]*+\)\s*+)?" % b"|".join(_MONTHS)
)
# Each trip through an mbox may add a mark. A soft line break can leave it in mid-line.
_ESCAPED_FROM = re.compile(rb">(?<!>>)>*+From ")
_CUT_ESCAPE = re.compile(rb">(?<!>>)>*+(?:F|Fr|Fro|From)?\Z")
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1a]")


def identity(parts: list[Part]) -> bytes:
    """Sixteen bytes from the chosen headers, and from each part's type, file name and content."""
    digest = sha256()
    for fact in _facts(parts):
        digest.update(len(fact).to_bytes(8))
        digest.update(fact)
    return digest.digest()[:16]


def is_part_of(partial: list[Part], whole: list[Part], is_stub: bool) -> bool:
    """Whether one copy is what is left of another. Mail is merged on this, so it must be sure."""
    top, whole_top = partial[0], whole[0]
    if _headers(top) != _headers(whole_top):
        return False
    if _body(whole_top).startswith(_CUT_ESCAPE.sub(b"", _body(top)).rstrip()):
        return True
    if not is_stub:
        return False
    if not top.children:  # a preview or a notice may stand in the place of the text
        return bool(_header(top, "message-id"))
    files = _files(whole)
    return _files(partial) <= files | {(name, b"") for name, _ in files}


def _facts(parts: list[Part]) -> Iterator[bytes]:
    yield from _headers(parts[0])
    for part in parts:
        if not part.children:
            yield from (part.content_type.encode(), _file_name(part), _content(part))
        elif part.content_type in MESSAGE_TYPES:
            yield from _headers(part.children[0])


def _headers(message: Part) -> list[bytes]:
    """Those that the sender wrote, and that transport leaves alone."""
    message_id = _header(message, "message-id")
    return [
        message_id,
        _header(message, "from") or _header(message, "sender"),
        _header(message, "reply-to"),
        _date(message.fields.get(b"date", b"")),
        _decoded(message.fields.get(b"subject", b"")),
        # Servers rewrite recipients, so they count only where no Message-ID tells mail apart.
        *(b"" if message_id else _header(message, name) for name in ("to", "cc")),
    ]


def _header(message: Part, name: str) -> bytes:
    """An address or a Message-ID, without the brackets that are optional around a lone one."""
    value = _decoded(message.fields.get(name.encode()) or find_header(message.head, name))
    return value.strip(b"<>")


def _date(value: bytes) -> bytes:
    """The moment, since Exchange writes it again in another zone. An odd date stays as written."""
    found = _DATE.fullmatch(value.lower())
    if not found:
        return _decoded(value)
    day, month, year, hour, minute, second, sign, hours, minutes = found.groups(b"0")
    clock = int(year), _MONTHS.index(month) + 1, int(day), int(hour), int(minute), int(second)
    offset = int(hours) * 3600 + int(minutes) * 60
    return b"@%d" % (timegm(clock) + (offset if sign == b"-" else -offset))


def _file_name(part: Part) -> bytes:
    disposition = parameters(part.fields.get(b"content-disposition", b""))
    return _decoded(disposition.get("filename") or part.parameters.get("name", b""))


def _decoded(value: bytes) -> bytes:
    """A header's value, the same however it was folded, quoted or encoded."""
    if b"=?" in value:
        words = split_words(value, exact_codec)
        value = b"".join(in_utf8(data, codec or "") for codec, data in words)
    return value.translate(None, b' \t\n"\\')


def _files(parts: list[Part]) -> set[tuple[bytes, bytes]]:
    return {(_file_name(part), _content(part)) for part in parts if not part.children}


def _content(part: Part) -> bytes:
    content = part.content()
    if part.content_type.startswith("text/"):
        return _as_written(in_utf8(content, exact_codec(part.charset)))
    # Text of other types, such as JSON, may travel bare on one route and encoded on another.
    is_exact = part.encoding in ("base64", "uuencode") and _BINARY.search(content)
    return content if is_exact else _as_written(content)


def _body(message: Part) -> bytes:
    return _as_written(message.raw[message.start : message.end])


def _as_written(text: bytes) -> bytes:
    """Without the changes that transport and storage make to line ends, edges and "From "."""
    if b">From " in text:
        text = _ESCAPED_FROM.sub(b"From ", text)
    return with_lf(text).strip()
