"""Verdicts and evidence in plain words."""

from nbcore.results import Evidence, Group, Needs, Row
from ..wording import number, signed, still_needed, tr


def headline(row: Row) -> str:
    if row.rule:
        return tr("Spam, by your rule") if row.verdict == "spam" else tr("Ham, by your rule")
    return {
        "spam": tr("Looks like spam"),
        "ham": tr("Looks like ham"),
        "unsure": tr("Not sure yet"),
    }[row.verdict]


def reason(row: Row, needs: Needs, because: str) -> str:
    """A sentence or two, for someone who has never heard of log-odds."""
    if row.rule:
        text = tr("Your rule for {sender} decides. The bars show what the filter alone thinks.")
        return text.format(sender=row.rule)
    if row.label:
        return f"{_about_label(row)} {because}"
    return still_needed(needs) if needs.spam or needs.ham else because


def _about_label(row: Row) -> str:
    spam = row.label == "spam"
    if row.origin == "click":
        text = tr("You labelled it spam.") if spam else tr("You labelled it ham.")
    elif row.origin == "flag":
        text = tr("You marked it as junk.") if spam else tr("You answered, starred or rescued it.")
    else:
        text = tr("Its folder labelled it spam.") if spam else tr("Its folder labelled it ham.")
    if row.verdict in (row.label, "unsure"):
        return text
    return text + " " + tr("That decides where it is filed.")


def group_names() -> dict[Group, tuple[str, str]]:
    """Each group's name, and what it holds."""
    return {
        "wording": (tr("Wording"), tr("The words of its subject and its text")),
        "sender": (tr("Sender"), tr("Who it is from, and how that was checked")),
        "links": (tr("Links"), tr("Where its links lead, and where its pictures come from")),
        "route": (tr("Route"), tr("How it is addressed, and the servers that carried it")),
        "format": (tr("Format"), tr("How it is built, and what is attached")),
    }


def describe(evidence: Evidence) -> str:
    """A tooltip: which way it points, how strongly, and where it has been seen."""
    if evidence.weight > 0:
        text = tr("“{text}” points to spam ({weight})")
    elif evidence.weight < 0:
        text = tr("“{text}” points to ham ({weight})")
    else:
        text = tr("“{text}” counts for neither")
    found = evidence.text if evidence.spans else f"{evidence.field}: {evidence.text}"
    lines = [text.format(text=found[:200], weight=signed(evidence.weight))]
    if evidence.seen:
        spam, ham = map(number, evidence.seen)
        lines.append(tr("seen in {spam} spam, {ham} ham").format(spam=spam, ham=ham))
    return ", ".join(lines)
