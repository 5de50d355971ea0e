"""The lines that say what a command changed."""

from nbcore.results import Action, Label, Row
from ..wording import messages, percent, subject_line, tr

SUBJECT_CHARACTERS = 44


def one_marked(before: Row, after: Row) -> str:
    subject = subject_line(after.subject)
    if len(subject) > SUBJECT_CHARACTERS:
        subject = subject[:SUBJECT_CHARACTERS].rstrip() + "…"
    # The isolates keep a right-to-left subject from reordering the sentence around it.
    marked = _marked(f"“\u2068{subject}\u2069”", after.label)
    if "one-class" in (before.held, after.held):
        return marked
    old, new = percent(before.p_spam), percent(after.p_spam)
    stays = tr("Its chance of being spam stays at {new}.")
    moved = tr("Its chance of being spam went from {old} to {new}.")
    return f"{marked} {(stays if old == new else moved).format(old=old, new=new)}"


def many_marked(action: Action | None, label: Label | None) -> str:
    if action:
        return _marked(messages(action.messages), label)
    return {
        "spam": tr("Already labelled spam."),
        "ham": tr("Already labelled ham."),
        None: tr("There was no label to take off."),
    }[label]


def undone(action: Action) -> str:
    return tr("Undid {action}.").format(action=_name(action))


def redone(action: Action) -> str:
    return tr("Redid {action}.").format(action=_name(action))


def rule_set(pattern: str, label: Label | None) -> str:
    return {
        "spam": tr("Mail from {sender} is now always spam."),
        "ham": tr("Mail from {sender} is now always ham."),
        None: tr("There is no longer a rule for {sender}."),
    }[label].format(sender=pattern)


def _marked(what: str, label: Label | None) -> str:
    return {
        "spam": tr("Labelled {what} spam."),
        "ham": tr("Labelled {what} ham."),
        None: tr("Took the label off {what}."),
    }[label].format(what=what)


def _name(action: Action) -> str:
    if action.kind == "reset":
        return tr("the reset")
    marks = {
        "spam": tr("labelling {messages} as spam"),
        "ham": tr("labelling {messages} as ham"),
        None: tr("taking the label off {messages}"),
    }
    text = tr("the import of {messages}") if action.kind == "import" else marks[action.label]
    return text.format(messages=messages(action.messages))
