"""Apple Mail's .emlx: a byte count, the message, and a property list."""

import re

from nbcore.results import Skipped
from nbcore.sources.arrival import plausible_time
from nbcore.sources.flags import Flags, ham_if
from nbcore.sources.folder import RawMessage

_FLAGS = re.compile(rb"<key>flags</key>\s*<integer>(\d{1,20})</integer>")
_ARRIVED = re.compile(rb"<key>date-received</key>\s*<(?:integer|real)>(\d{1,20})")
_PLIST = re.compile(rb"\s*<\?xml[^>]*>\s*(<!DOCTYPE plist[^>]*>\s*)?<plist")
# Mail sets its "not junk" bit by itself, even on unread mail, so that bit is no flag of the user's.
_DELETED, _ANSWERED, _FLAGGED, _DRAFT, _JUNK = 1 << 1, 1 << 2, 1 << 4, 1 << 6, 1 << 24


def read_emlx(file: RawMessage) -> RawMessage | Skipped:
    """Replace the bytes of an .emlx file with the message that it holds."""
    count, _, rest = file.raw.partition(b"\n")
    end = int(count) if count.strip().isdigit() and len(count) < 100 else len(rest)
    cut_short = False
    if not _PLIST.match(rest, end):  # the count is stale in files that were edited or converted
        last = rest.rfind(b"<?xml")
        has_plist = last >= 0 and _PLIST.match(rest, last)
        cut_short = not has_plist and end > len(rest)
        end = last if has_plist else len(rest)
    flags, arrived = _FLAGS.search(rest, end), _ARRIVED.search(rest, end)
    bits = int(flags[1]) if flags else 0
    return Flags(
        ham_if(bits & (_ANSWERED | _FLAGGED) and not bits & _JUNK),
        deleted=bool(bits & _DELETED),
        role="drafts" if bits & _DRAFT else None,
        stub=file.source.lower().endswith(".partial.emlx"),
        arrived=plausible_time(int(arrived[1])) if arrived else None,
    ).apply(file.holding(rest[:end])._replace(partial=cut_short))
