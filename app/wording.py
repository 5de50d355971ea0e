"""Translation, and the ways of writing numbers that the whole window shares."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from PySide6.QtCore import QCoreApplication, QDate, QDateTime, QLocale, Qt

from nbcore.results import WARNINGS, Needs, Row, Verdict, WarningCode


def tr(text: str) -> str:
    """Translate. Qt's lupdate files these calls under no context."""
    return QCoreApplication.translate("", text)


def number(count: int) -> str:
    return QLocale().toString(count)


def counted(count: int, one: str, many: str) -> str:
    """`one` or `many`, with the count in place of {n}."""
    return (one if count == 1 else many).replace("{n}", number(count))


def messages(count: int) -> str:
    return counted(count, tr("{n} message"), tr("{n} messages"))


def percent(share: float) -> str:
    """A probability, never rounded to a certainty that the filter does not have."""
    if share > 0.999:
        return ">99.9%"
    if share < 0.001:
        return "<0.1%"
    return f"{share:.0%}" if 0.04 < share < 0.96 else f"{share:.1%}"


def has_chance(row: Row) -> bool:
    """Whether its chance of spam means enough to be shown."""
    return row.held not in ("one-class", "impersonation")


def signed(weight: float) -> str:
    return f"{weight:+.2f}".replace("-", "−") if round(weight, 2) else "0.00"


def long_date(seconds: int) -> str:
    moment, locale = QDateTime.fromSecsSinceEpoch(seconds), QLocale()
    day = locale.toString(moment.date(), tr("d MMM yyyy"))
    return f"{day}, {locale.toString(moment.time(), QLocale.FormatType.ShortFormat)}"


def short_date(when: int | str | None) -> str:
    """The time if it is today, and else the day, of epoch seconds or an ISO 8601 date."""
    return _short_date(when, date.today())


@lru_cache(maxsize=256)  # each click reads the rows in sight again
def _short_date(when: int | str | None, day: date) -> str:
    if isinstance(when, int):
        moment = QDateTime.fromSecsSinceEpoch(when)
    else:
        moment = QDateTime.fromString(when or "", Qt.DateFormat.ISODate).toLocalTime()
    today = QDate(day.year, day.month, day.day)
    if moment.date() == today:
        return QLocale().toString(moment.time(), QLocale.FormatType.ShortFormat)
    this_year = moment.date().year() == today.year()
    return QLocale().toString(moment.date(), tr("d MMM") if this_year else tr("d MMM yyyy"))


def verdict_name(verdict: Verdict) -> str:
    return {"spam": tr("Spam"), "ham": tr("Ham"), "unsure": tr("Unsure")}[verdict]


def model_name(model: str) -> str:
    return {
        "combined": tr("Combined"),
        "multinomial": tr("Multinomial"),
        "bernoulli": tr("Bernoulli"),
        "logistic": tr("Logistic"),
    }[model]


def subject_line(subject: str) -> str:
    return " ".join(subject[:300].split()) or tr("(no subject)")


def warning_lines(codes: Iterable[WarningCode]) -> str:
    return "\n".join(tr(WARNINGS[code]) for code in codes)


def still_needed(needs: Needs) -> str:
    """What the user must do for the filter to give verdicts freely, or nothing."""
    if needs.spam and needs.ham:
        text = tr("Label {spam} more as spam and {ham} more as ham to get verdicts.")
    elif needs.spam:
        text = tr("Label {spam} more as spam to get verdicts.")
    elif needs.ham:
        text = tr("Label {ham} more as ham to get verdicts.")
    elif needs.teach:
        text = tr("Answer {teach} more in Teach to catch more spam.")
    elif needs.variety:
        text = tr("Label ham from more senders, newsletters too, to catch more spam.")
    else:
        return ""
    return text.format(spam=needs.spam, ham=needs.ham, teach=needs.teach)
