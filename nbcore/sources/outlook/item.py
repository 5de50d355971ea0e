"""An Outlook item's properties, whichever kind of file they came from. See [MS-OXPROPS]."""

import codecs
import locale
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.domain.model import UnrecognizedCodePageError, UnsupportedEncodingError

UNICODE, ANSI = 0x1F, 0x1E  # property types


class Tag(IntEnum):
    """The properties that Hamlight reads."""

    CLASS = 0x001A
    SUBJECT = 0x0037
    SENT_TIME = 0x0039
    AUTHOR_NAME = 0x0042
    AUTHOR_ADDRESS = 0x0065
    HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DELIVERY_TIME = 0x0E06
    FLAGS = 0x0E07
    SIZE = 0x0E08
    TEXT = 0x1000
    RTF = 0x1009
    HTML = 0x1013
    MESSAGE_ID = 0x1035
    IN_REPLY_TO = 0x1042
    LAST_VERB = 0x1081
    FLAG_STATUS = 0x1090
    NAME = 0x3001
    ADDRESS = 0x3003
    CREATION_TIME = 0x3007
    TOP_FOLDER = 0x35E0
    TRASH_FOLDER = 0x35E3
    SENT_FOLDER = 0x35E4
    FOLDER_CLASS = 0x3613
    ATTACHMENT_DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    MIME_TYPE = 0x370E
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    LOCALE = 0x3FF1
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02


# Each Windows code page, with the Internet code pages and the languages that imply it.
_ANSI_CODE_PAGES = {
    874: "th",
    932: "50220 50221 50222 51932 20932 ja",
    936: "52936 54936 zh_CN zh_SG",
    949: "50225 51949 ko",
    950: "zh_TW zh_HK zh_MO",
    1250: "28592 cs hr hu pl ro sk sl sq",
    1251: "20866 21866 28595 be bg kk mk ru uk",
    1253: "28597 el",
    1254: "28599 tr",
    1255: "28598 38598 he",
    1256: "28596 ar fa ur",
    1257: "28594 28603 et lt lv",
    1258: "vi",
}


@dataclass
class Item:
    """A message, recipient, attachment or folder."""

    properties: dict[int, tuple[int, bytes]]  # by tag: the type and the stored bytes
    recipients: Callable[[], Iterable["Item"]] = tuple
    attachments: Callable[[], Iterable["Item"]] = tuple
    embedded: "Item | None" = None  # the message that an attachment holds

    def data(self, tag: Tag) -> bytes:
        return self.properties.get(tag, (0, b""))[1]

    def number(self, tag: Tag) -> int:
        return int.from_bytes(self.data(tag)[:4], "little")

    def text(self, tag: Tag, encoding: str) -> str:
        """A string, for which `encoding` matters unless it is stored as Unicode."""
        kind, data = self.properties.get(tag, (0, b""))
        return data.decode("utf-16-le" if kind == UNICODE else encoding, "replace").rstrip("\0")

    def time(self, tag: Tag) -> datetime | None:
        ticks = int.from_bytes(self.data(tag)[:8], "little")  # of 100 ns
        if not 0 < ticks < 1 << 59:  # Outlook writes "no date" as the year 4501
            return None
        return datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)

    def ansi_encoding(self) -> str:
        """The encoding of strings that are not Unicode, which old files seldom state."""
        language = locale.windows_locale.get(self.number(Tag.LOCALE), "")
        clues = (str(self.number(Tag.INTERNET_CODE_PAGE)), language, language.partition("_")[0])
        implied = (
            page
            for clue in clues
            for page, implying in _ANSI_CODE_PAGES.items()
            if clue in (str(page), *implying.split())
        )
        return encoding_of(self.number(Tag.CODE_PAGE)) or f"cp{next(implied, 1252)}"


def encoding_of(code_page: int) -> str | None:
    """Python's name for a Windows code page."""
    # Python's own "cp" codecs come first: oxmsg gives subsets for 932, 936 and others.
    with suppress(LookupError):
        return codecs.lookup(f"cp{code_page}").name
    with suppress(LookupError, UnrecognizedCodePageError, UnsupportedEncodingError):
        return codecs.lookup(encoding_from_codepage(code_page)).name
    return None
