"""What makes two copies one message.

This is frozen. Libraries, label backups and the record of removed mail all hold its results, so it
reads only the MIME structure and the decoded bytes, and nothing that decides how mail is shown.
"""

import binascii
import re
from collections.abc import Iterator
from hashlib import sha256

import webencodings

from nbcore.mail.headers import find_header
from nbcore.mail.mime import MESSAGE_TYPES, Part
from nbcore.mail.parameters import parameters
from nbcore.mail.transfer import decode_base64

# The sender wrote these, and transport leaves them alone.
_HEADERS = ("message-id", "from", "reply-to", "date", "subject")
# Servers rewrite recipients, so they count only where there is no Message-ID to tell mail apart.
_RECIPIENTS = ("to", "cc")

_ENCODED_WORD = re.compile(rb"=\?([^?*\s]*+)[^?\s]*+\?([bBqQ])\?([^?]*+)\?=")
# Each trip through an mbox may add a mark.
_ESCAPED_FROM = re.compile(rb">(?<!>>)>*+From ")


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
    if _body(whole_top).startswith(_body(top)):
        return True
    if not is_stub:
        return False
    if not top.children:  # a preview or a notice may stand in the place of the text
        return bool(_header(top, "message-id"))
    downloaded = {_content(part) for part in partial if not part.children} - {b""}
    return downloaded <= {_content(part) for part in whole if not part.children}


def _facts(parts: list[Part]) -> Iterator[bytes]:
    yield from _headers(parts[0])
    for part in parts:
        if not part.children:
            yield from (part.content_type.encode(), _file_name(part), _content(part))
        elif part.content_type in MESSAGE_TYPES:
            yield from _headers(part.children[0])


def _headers(message: Part) -> list[bytes]:
    values = [_header(message, name) for name in _HEADERS]
    return values + [b"" if values[0] else _header(message, name) for name in _RECIPIENTS]


def _header(message: Part, name: str) -> bytes:
    return _decoded(message.fields.get(name.encode()) or find_header(message.head, name))


def _file_name(part: Part) -> bytes:
    disposition = parameters(part.fields.get(b"content-disposition", b""))
    return _decoded(disposition.get("filename") or part.parameters.get("name", b""))


def _decoded(value: bytes) -> bytes:
    """A header's value, the same however it was folded, quoted or encoded."""
    return _ENCODED_WORD.sub(_decoded_word, value).translate(None, b' \t\n"')


def _decoded_word(word: re.Match[bytes]) -> bytes:
    is_base64 = word[2] in b"bB"
    data = decode_base64(word[3]) if is_base64 else binascii.a2b_qp(word[3], header=True)
    return _in_utf8(data, word[1].decode("latin-1"))


def _content(part: Part) -> bytes:
    if part.content_type.startswith("text/"):
        return _unwrapped(_in_utf8(part.content(), part.charset))
    return part.content() if part.encoding in ("base64", "uuencode") else _unwrapped(part.content())


def _body(message: Part) -> bytes:
    return _unwrapped(message.raw[message.start : message.end])


def _unwrapped(text: bytes) -> bytes:
    """Without the line ends and the escapes that transport and storage change."""
    if b">From " in text:
        text = _ESCAPED_FROM.sub(b"From ", text)
    return text.translate(None, b"\r\n").strip()


def _in_utf8(data: bytes, charset: str) -> bytes:
    """Bytes that their charset does not explain stay as they are: nothing is guessed or dropped."""
    encoding = None if data.isascii() or not charset.isascii() else webencodings.lookup(charset)
    try:
        return encoding.codec_info.decode(data)[0].encode() if encoding else data
    except UnicodeError:
        return data
