"""The lines that say what a command changed."""

from nbcore.results import Action, Label, MarkPreview, Row
from ..wording import counted, has_chance, messages, percent, subject_line, tr

SUBJECT_CHARACTERS = 44


def one_marked(before: Row, after: Row) -> str:
    subject = subject_line(after.subject)
    if len(subject) > SUBJECT_CHARACTERS:
        subject = subject[:SUBJECT_CHARACTERS].rstrip() + "…"
    # The isolates keep a right-to-left subject from reordering the sentence around it.
    marked = _marked(f"“\u2068{subject}\u2069”", after.label)
    if not (has_chance(before) and has_chance(after)):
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


def confirmed(action: Action | None) -> str:
    if action is None:
        return tr("There was no label left to confirm.")
    return tr("Confirmed the label of {messages} for good.").format(
        messages=messages(action.messages)
    )


def undone(action: Action) -> str:
    return tr("Undid {action}.").format(action=_name(action))


def redone(action: Action) -> str:
    return tr("Redid {action}.").format(action=_name(action))


def marking_question(count: int, label: Label | None) -> tuple[str, str]:
    """With the verb of its button."""
    question, verb = {
        "spam": (tr("Label {messages} as spam?"), tr("Label as Spam")),
        "ham": (tr("Label {messages} as ham?"), tr("Label as Ham")),
        None: (tr("Take the label off {messages}?"), tr("Take Labels Off")),
    }[label]
    return question.format(messages=messages(count)), verb


def marking_cost(preview: MarkPreview, label: Label | None) -> str:
    overturned = {
        "spam": tr("That overturns the ham label on {messages}."),
        "ham": tr("That overturns the spam label on {messages}."),
        None: tr("The filter will forget what it learned from {messages}."),
    }[label]
    moved = tr("{messages} will move from Junk to your inbox.")
    if label == "spam":
        moved = tr("{messages} will move from your inbox to Junk.")
    costs = ((overturned, preview.overturned), (moved, preview.moved))
    return " ".join(text.format(messages=messages(count)) for text, count in costs if count)


def _marked(what: str, label: Label | None) -> str:
    return {
        "spam": tr("Labelled {what} spam."),
        "ham": tr("Labelled {what} ham."),
        None: tr("Took the label off {what}."),
    }[label].format(what=what)


def _name(action: Action) -> str:
    if action.kind == "reset":
        return tr("the reset")
    if action.kind == "rule":
        return counted(action.messages, tr("the change to a rule"), tr("the change to {n} rules"))
    if action.kind == "confirm":
        return tr("confirming the label of {messages}").format(messages=messages(action.messages))
    marks = {
        "spam": tr("labelling {messages} as spam"),
        "ham": tr("labelling {messages} as ham"),
        None: tr("taking the label off {messages}"),
    }
    text = {
        "mark": marks[action.label],
        "import": tr("the import of {messages}"),
        "delete": tr("deleting {messages}"),
        "undelete": tr("bringing back {messages}"),
    }[action.kind]
    return text.format(messages=messages(action.messages))
