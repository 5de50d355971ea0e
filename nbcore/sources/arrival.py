"""Times of arrival, in epoch seconds."""

import re
from contextlib import suppress
from datetime import datetime

_MONTHS = {
    name: b"%02d" % number
    for number, name in enumerate(b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(), 1)
}
# Only at the end of the line, since a sender chooses the address before it.
_IN_SEPARATOR = re.compile(
    rb" (%b) +(\d\d?) (\d\d:\d\d(?::\d\d)?)(?: ([+-]\d{4})| [A-Z]{3,5})? (\d{4})"
    rb"(?: ([+-]\d{4}))?(?: remote from \S+)?\s*\Z" % b"|".join(_MONTHS)
)


def time_of(separator: bytes | bytearray) -> int | None:
    """The time in an mbox separator. Without a zone it is UTC, as RFC 4155 has it."""
    if time := _IN_SEPARATOR.search(separator, 0, 1024):
        month, day, clock, zone, year, last_zone = time.groups()
        zone = zone or last_zone or b"Z"
        text = b"%b-%b-%bT%b%b" % (year, _MONTHS[month], day.zfill(2), clock, zone)
        with suppress(ValueError):
            return plausible_time(int(datetime.fromisoformat(text.decode()).timestamp()))
    return None


def plausible_time(seconds: int) -> int | None:
    """None for the zeros and the nonsense that programs write when they do not know a time."""
    return seconds if 86_400 < seconds < 1 << 32 else None


def earliest(*times: int | None) -> int | None:
    return min(filter(None, times), default=None)
