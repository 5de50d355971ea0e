"""Tells what a file holds from its first bytes."""

import re
from typing import Literal

Kind = Literal["message", "mbox", "emlx", "msg", "pst", "zip", "tar", "empty", "other"]
Buffer = bytes | bytearray

HEAD_BYTES = 1 << 16  # how much of a file `kind_of` wants
SEPARATOR_BYTES = 1 << 13  # how much `is_separator` wants, from the start of the line
BOM = b"\xef\xbb\xbf"
# Begins each message that Hamlight exports, and shows that every other "From " line is escaped.
EXPORT_SEPARATOR = b"From export@hamlight.invalid "

_TELLING = rb"from|to|subject|received|message-id|return-path|delivered-to|mime-version"
_USUAL = _TELLING + (
    rb"|date|cc|sender|reply-to|status|content-type|content-length|envelope-to|x-[\w-]+"
    rb"|dkim-signature|authentication-results|arc-seal"
)
_TELLING_HEADER = re.compile(rb"^(?:%b)[ \t]*:" % _TELLING, re.I | re.M)
_USUAL_HEADER = re.compile(rb"\n(?i:%b):" % _USUAL)
_ANY_HEADER = re.compile(rb"[A-Za-z][\w.-]*[ \t]*:")
_BLANK_LINE = re.compile(rb"\n\r*\n")
_BINARY = re.compile(rb"[\x00-\x08]")
_LINE_STARTS = b"\n\0" + BOM[-1:]  # crashes leave NULs, and joined files keep their marks
_EMLX = re.compile(rb"\d{1,10}[ \t]*\r?\n")

_USUAL_SEPARATOR = re.compile(
    rb"From \S+ +\w\w\w \w\w\w [ \d]\d \d\d:\d\d[ :+\w-]{5,24}\r?\n(?i:%b):" % _USUAL
)
_FROM_LINE = re.compile(rb"From (?![ \t]*:)([^\n]{0,400})(?:\n|\Z)")
_DATED = re.compile(rb"\d:\d\d.*\b\d{4}\b|\b\d{4}\b.*\d:\d\d|\d:\d\d:\d\d")
_SENDER_FIRST = re.compile(rb"\s*(\S*\s*$|\S+@\S+\s+(Mon|Tue|Wed|Thu|Fri|Sat|Sun|\d)|- )")


def kind_of(head: bytes, name: str = "") -> Kind:
    """What a file that starts with `head` holds. Its name only settles doubtful cases."""
    if head.startswith(b"!BDN"):
        return "pst"
    if head.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return "msg"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
        return "tar"
    text = head.removeprefix(BOM).lstrip()
    if not text:
        return "empty"
    if has_cr_line_ends(text):
        text = text.replace(b"\r", b"\n")
    if (count := _EMLX.match(text)) and is_message(text[count.end() :]):
        return "emlx"
    if (line := _FROM_LINE.match(text)) and (
        is_separator(text, 0) or is_message(text[line.end() :])
    ):
        return "mbox"
    name = name.lower()
    if _ANY_HEADER.match(text) and is_message(text) and not name.endswith((".mbox", ".mbx")):
        return "message"
    if any(is_separator(text, line.start()) for line in re.finditer(rb"From ", text)):
        return "mbox"
    damaged = name.endswith(".eml") and (_ANY_HEADER.match(text) or _TELLING_HEADER.search(text))
    return "message" if damaged or is_message(text) else "other"


def has_cr_line_ends(head: Buffer) -> bool:
    """Whether lines end in a lone carriage return, as on the classic Mac OS."""
    start = head[:1024]
    if start.startswith(EXPORT_SEPARATOR):  # its first message may be of that kind by itself
        return b"\r" in start.partition(b"\n")[0].rstrip()
    return start.count(b"\r") > 2 * start.count(b"\n") + 1


def is_message(text: Buffer) -> bool:
    """Whether `text` starts with a message's headers, allowing for a damaged first line."""
    if _TELLING_HEADER.match(text):
        return True
    head = _first_paragraph(text)
    telling = len(_TELLING_HEADER.findall(head))
    # Indexes and databases hold headers too, among binary data.
    return telling >= 1 if _ANY_HEADER.match(text) else telling >= 2 and not _BINARY.search(head)


def is_separator(data: Buffer, at: int) -> bool:
    """Whether the "From " at `at` starts a message, rather than a sentence.

    Programs write the line in many ways, so the headers after it count for more than its form.
    """
    if _USUAL_SEPARATOR.match(data, at):
        # A message that was cut short in mid-line has the next one joined on to it.
        return not at or data[at - 1] not in b'> \t:"'
    if at and data[at - 1] not in _LINE_STARTS:
        return False
    if data.startswith(EXPORT_SEPARATOR, at):
        return True
    line = _FROM_LINE.match(data, at)
    if not line:
        return False
    dated, addressed = _DATED.search(line[1]), _SENDER_FIRST.match(line[1])
    if not (dated or addressed):
        return False
    # Stopping at the next such line keeps a file that is full of them quick to read.
    stop = data.find(b"\nFrom ", line.end() - 1, at + SEPARATOR_BYTES) + 1
    after = data[line.end() : stop or at + SEPARATOR_BYTES]
    if _ANY_HEADER.match(after):
        return _count_headers(after) >= (1 if dated else 2)
    if not (dated and addressed):
        return False
    if stop == line.end():  # an empty message
        return bool(_USUAL_SEPARATOR.match(data, stop))
    # The message is damaged, or the file ends before its first header does.
    headers = _count_headers(after.lstrip(b"\r\n"))
    return headers >= 2 or bool(_BINARY.search(after, 0, 80)) or b"\n" not in after


def _count_headers(text: Buffer) -> int:
    return len(_USUAL_HEADER.findall(b"\n" + _first_paragraph(text)))


def _first_paragraph(text: Buffer) -> Buffer:
    blank = _BLANK_LINE.search(text)
    return text[: blank.start()] if blank else text
