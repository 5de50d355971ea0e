"""When a message was written or received."""

from datetime import datetime
from email.utils import parsedate_tz

_EPOCH = datetime(1970, 1, 1)
_DAY = 86_400  # seconds: more than any time zone's offset
# A clock that was reset says 1970 or 1980.
_EARLIEST, _LATEST = ((datetime(year, 1, 1) - _EPOCH).days * _DAY for year in (1981, 2100))


def read_date(field: bytes) -> int | None:
    """Epoch seconds, or None for a date that is unreadable or absurd. No zone means UTC."""
    try:
        parsed = parsedate_tz(field[:300].decode("latin-1"))
        if not parsed or abs(offset := parsed[9] or 0) >= _DAY:
            return None
        since = datetime(*parsed[:6]) - _EPOCH
    except (ValueError, OverflowError, IndexError):
        return None
    return _unless_absurd(since.days * _DAY + since.seconds - offset)


def plausible_date(written: int | None, arrived: int | None) -> int | None:
    """The written date, unless it is missing, absurd or well after the arrival."""
    written, arrived = _unless_absurd(written), _unless_absurd(arrived)
    if written is None or (arrived is not None and written > arrived + _DAY):
        return arrived
    return written


def _unless_absurd(time: int | None) -> int | None:
    return time if time is not None and _EARLIEST <= time < _LATEST else None
