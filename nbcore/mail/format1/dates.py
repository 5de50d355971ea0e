"""The Date header, as format 1 read it."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_tz

_EPOCH = datetime(1970, 1, 1)
_PLAUSIBLE_YEARS = range(1960, 2200)
_COMMENT = re.compile(r"\([^()]*+\)")
_LOOSE_COLON = re.compile(r"\s*+:\s*+")


def read_date(field: bytes) -> int | None:
    """Epoch seconds, or None for a date that is unreadable or absurd. No zone means UTC."""
    text = field[:300].decode("latin-1")
    try:
        return _mail_date(text) or _untidy_date(text)
    except (ValueError, OverflowError, IndexError):
        return None


def _mail_date(text: str) -> int | None:
    parsed = parsedate_tz(text)
    if not parsed:
        return None
    year, month, day, hour, minute, second, _, _, _, offset = parsed
    if year < 200:  # some programs count years from 1900
        year += 1900
    if year not in _PLAUSIBLE_YEARS:
        return None
    since = datetime(year, month, day, hour, minute, min(second, 59)) - _EPOCH
    zone = offset if offset and abs(offset) < 86_400 else 0
    return since.days * 86_400 + since.seconds - zone


def _untidy_date(text: str) -> int | None:
    """One with comments inside it, with no time of day, or in ISO 8601's form."""
    text = _LOOSE_COLON.sub(":", _COMMENT.sub(" ", text)).strip()
    if not text[:4].isdigit():
        return _mail_date(text if ":" in text else text + " 00:00")
    moment = datetime.fromisoformat(text.replace("/", "-"))
    seconds = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    return seconds if moment.year in _PLAUSIBLE_YEARS else None
