"""Verdicts and evidence in plain words."""

import re
from functools import lru_cache

from nbcore.results import Evidence, Needs, Row
from ..wording import number, signed, still_needed, tr

_PATTERNS = {"message-id shape", "date shape", "header order", "markup"}  # unreadable when cut
_ADDRESS = r"([^\s<]+@[^\s>,]+)"
_DOMAIN = r"@([^>]+)"
_GISTS = {
    "received": r"^(?:from|by) (\S+)",
    "content-type": r"^([^;]+)",
    "list-id": r"<([^>]+)",
    "message-id": _DOMAIN,
    "in-reply-to": _DOMAIN,
    "references": _DOMAIN,
    "from": _ADDRESS,
    "to": _ADDRESS,
    "reply-to": _ADDRESS,
    "return-path": _ADDRESS,
}


def headline(row: Row) -> str:
    if row.rule:
        return tr("Spam, by your rule") if row.verdict == "spam" else tr("Ham, by your rule")
    return {
        "spam": tr("Looks like spam"),
        "ham": tr("Looks like ham"),
        "unsure": tr("Not sure yet"),
    }[row.verdict]


def reason(row: Row, needs: Needs) -> str:
    """A sentence or two, for someone who has never heard of log-odds."""
    if row.rule:
        text = tr("Your rule for {sender} decides. The bars show what the filter alone thinks.")
        return text.format(sender=row.rule)
    if row.label:
        return _about_label(row, needs)
    if row.verdict == "unsure":
        held_back = needs.spam or needs.ham or (needs.teach and row.p_spam > 0.5)
        close = tr("The evidence is too weak to call. Labelling this one will help.")
        return still_needed(needs) if held_back else close
    if row.verdict == "spam":
        return tr("It is much more like your spam than your wanted mail.")
    return tr("It is much more like your wanted mail than your spam.")


def _about_label(row: Row, needs: Needs) -> str:
    spam = row.label == "spam"
    if row.origin == "click":
        text = tr("You labelled it spam.") if spam else tr("You labelled it ham.")
    elif row.origin == "flag":
        text = tr("You marked it as junk.") if spam else tr("You answered, starred or rescued it.")
    else:
        text = tr("Its folder labelled it spam.") if spam else tr("Its folder labelled it ham.")
    if row.verdict == "unsure" and still_needed(needs):
        return text + " " + tr("Verdicts begin after a few more labels.")
    if row.verdict == row.label:
        return text + " " + tr("Hamlight has learned from it.")
    return text + " " + tr("That label decides where it is filed.")


@lru_cache(maxsize=256)
def field_name(field: str) -> str:
    """Where evidence was found: nothing for the body, and a plain word for obscure headers."""
    plain = {
        "body": "",
        "subject": tr("Subject"),
        "from": tr("From"),
        "received": tr("Route"),
        "content-type": tr("Format"),
        "content-transfer-encoding": tr("Encoding"),
        "markup": tr("Layout"),
        "authentication-results": tr("Sender check"),
        "return-path": tr("Bounces to"),
        "x-mailer": tr("Sent with"),
        "user-agent": tr("Sent with"),
        "message-id": tr("Made at"),
        "message-id shape": tr("Style of its ID"),
        "date shape": tr("Style of its date"),
        "header order": tr("Order of its headers"),
        "in-reply-to": tr("Answers"),
        "references": tr("Thread from"),
        "list-id": tr("List"),
        "mime-version": tr("MIME version"),
    }
    return plain.get(field, field.capitalize())


def gist(evidence: Evidence) -> str:
    """The part of some evidence that tells a person most, for a line with little room."""
    field, text = evidence.field, evidence.text
    if field in _PATTERNS:
        return ""
    if field in _GISTS and (found := re.search(_GISTS[field], text)):
        return found[1]
    return text if len(text) != 1 or text.isalnum() else f"“{text}”"  # or it looks like a speck


def describe(evidence: Evidence) -> str:
    """A tooltip: which way it points, how strongly, and where it has been seen."""
    if evidence.weight > 0:
        text = tr("“{text}” points to spam ({weight})")
    elif evidence.weight < 0:
        text = tr("“{text}” points to ham ({weight})")
    else:
        text = tr("“{text}” counts for neither")
    lines = [text.format(text=evidence.text[:200], weight=signed(evidence.weight))]
    if evidence.seen:
        spam, ham = map(number, evidence.seen)
        lines.append(tr("seen in {spam} spam, {ham} ham").format(spam=spam, ham=ham))
    return "\n".join(lines)
