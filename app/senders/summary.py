"""Says in words what a group or a selection holds."""

from nbcore.results import Contents, MailCounts, SenderGroup
from ..wording import counted, messages, number, subject_line, tr

NAME_CHARACTERS = 40


def standing(counts: MailCounts) -> str:
    """Labels and the filter's guesses, kept apart."""
    parts = (
        (counts.labelled_spam, tr("{n} labelled spam")),
        (counts.spam - counts.labelled_spam, tr("{n} guessed spam")),
        (counts.unsure, tr("{n} unsure")),
        (counts.ham - counts.labelled_ham, tr("{n} guessed ham")),
        (counts.labelled_ham, tr("{n} labelled ham")),
    )
    return ", ".join(text.format(n=number(count)) for count, text in parts if count)


def title(group: SenderGroup) -> str:
    if group.kind == "campaign":
        return subject_line(group.name)
    # A newsletter's list is mostly named by a machine.
    return short_name(group.sender if group.addresses == 1 else group.name)


def origin(group: SenderGroup) -> str:
    if group.kind == "campaign":
        return tr("Near-copies from {n} addresses").format(n=number(group.addresses))
    if group.kind == "list":
        return tr("Mailing list {name}").format(name=group.list_id)
    return group.address or tr("No address")


def short_name(sender: str) -> str:
    name = sender[:300].rpartition("<")[0].strip('" ') or sender[:300].strip("<>")
    return " ".join(name.split()) or tr("(no sender)")


def selection(contents: Contents) -> str:
    lines = [f"{standing(contents)}.", ""]
    for group in contents.largest:
        name = title(group)
        name = name if len(name) <= NAME_CHARACTERS else name[:NAME_CHARACTERS] + "…"
        lines.append(f"\u2068{name}\u2069: {messages(group.messages)}")
    if others := contents.senders - len(contents.largest):
        lines.append(counted(others, tr("and {n} other sender"), tr("and {n} other senders")))
    return "\n".join(lines)
