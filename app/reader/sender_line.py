"""The line beneath the sender's address: whether it is true, and what is known of it."""

from nbcore.results import SenderHistory
from ..wording import counted, number, tr


def sender_line(history: SenderHistory) -> str:
    check = {
        "verified": tr("Verified as {domain}").format(domain=history.site),
        "unverified": tr("Address not verified"),
        "forged": tr("Address failed its check"),
        "unchecked": tr("Address not checked"),
    }[history.check]
    tie = tr("Your own address") if history.is_own else ""
    tie = tr("You have written to it") if history.is_written_to else tie
    return " · ".join(filter(None, [check, _others(history), tie]))


def about_check(history: SenderHistory) -> str:
    return {
        "verified": tr("Your mail server confirmed its domain. Spammers can own domains too."),
        "unverified": tr("Your mail server could not confirm that it comes from this domain."),
        "forged": tr("Your mail server found that this domain did not send it."),
        "unchecked": tr("It carries no check by your mail server, so anyone could have sent it."),
    }[history.check]


def _others(history: SenderHistory) -> str:
    if not history.others:
        return tr("No other mail from it")
    others = counted(history.others, tr("{n} other message"), tr("{n} other messages"))
    labels = [
        text.format(n=number(count))
        for count, text in ((history.spam, tr("{n} spam")), (history.ham, tr("{n} ham")))
        if count
    ]
    return f"{others}: {', '.join(labels) or tr('unlabelled')}"
