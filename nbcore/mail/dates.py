"""The time in a Date or Received header."""

from datetime import UTC, datetime
from email.utils import parsedate_tz

_EPOCH = datetime(1970, 1, 1)
_LATEST = 7_258_118_400  # the year 2200


def read_date(field: bytes) -> int | None:
    """Epoch seconds, or None for a date that is unreadable or absurd. No zone means UTC."""
    text = field[:200].decode("latin-1")
    try:
        seconds = _mail_date(text) or _mail_date(text + " 00:00") or _iso_date(text)
    except (ValueError, OverflowError, IndexError):
        return None
    return seconds if 0 < seconds < _LATEST else None


def _mail_date(text: str) -> int | None:
    parsed = parsedate_tz(text)
    if not parsed:
        return None
    year, month, day, hour, minute, second, _, _, _, offset = parsed
    if year < 200:  # some programs count years from 1900
        year += 1900
    since = datetime(year, month, day, hour, minute, min(second, 59)) - _EPOCH
    return since.days * 86_400 + since.seconds - (offset or 0)


def _iso_date(text: str) -> int:
    moment = datetime.fromisoformat(text.strip())
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
