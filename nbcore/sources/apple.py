"""Apple Mail's .emlx: a byte count, the message, and a property list."""

import re

from nbcore.sources.marks import Marks

_FLAGS = re.compile(rb"<key>flags</key>\s*<integer>(\d{1,20})</integer>")
_PLIST = re.compile(rb"\s*<\?xml[^>]*>\s*(<!DOCTYPE plist[^>]*>\s*)?<plist")
# Mail sets its "not junk" bit by itself, even on unread mail, so that bit is no mark of the user's.
_DELETED, _ANSWERED, _FLAGGED, _DRAFT, _JUNK = 1 << 1, 1 << 2, 1 << 4, 1 << 6, 1 << 24


def read_emlx(data: bytes, name: str) -> tuple[bytes, Marks]:
    """The message in an .emlx file, and its marks."""
    count, _, rest = data.partition(b"\n")
    end = int(count) if count.strip().isdigit() and len(count) < 100 else len(rest)
    cut_short = False
    if not _PLIST.match(rest, end):  # the count is stale in files that were edited or converted
        last = rest.rfind(b"<?xml")
        has_plist = last >= 0 and _PLIST.match(rest, last)
        cut_short = not has_plist and end > len(rest)
        end = last if has_plist else len(rest)
    flags = _FLAGS.search(rest, end)
    bits = int(flags[1]) if flags else 0
    return rest[:end], Marks(
        wanted=bool(bits & (_ANSWERED | _FLAGGED)) and not bits & _JUNK,
        deleted=bool(bits & _DELETED),
        role="drafts" if bits & _DRAFT else None,
        stub=cut_short or ".partial." in name.lower(),
    )
