"""When a message was written or received."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

# A clock that was reset says 1970 or 1980.
_PLAUSIBLE = range(*(int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (1981, 2100)))
_SLACK = 86_400  # seconds: more than any wrong time zone


def read_date(field: bytes) -> int | None:
    """Epoch seconds, or None for a date that is unreadable or absurd. No zone means UTC."""
    try:
        moment = parsedate_to_datetime(field[:300].decode("latin-1"))
    except (ValueError, OverflowError, IndexError):
        return None
    return _unless_absurd(
        int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
    )


def plausible_date(written: int | None, arrived: int | None) -> int | None:
    """The written date, unless it is missing, absurd or well after the arrival."""
    written, arrived = _unless_absurd(written), _unless_absurd(arrived)
    if written is None or (arrived is not None and written > arrived + _SLACK):
        return arrived
    return written


def _unless_absurd(time: int | None) -> int | None:
    return time if time is not None and _PLAUSIBLE.start <= time < _PLAUSIBLE.stop else None
