"""Everywhere that the sidebar leads, in its order."""

from collections.abc import Sequence
from typing import NamedTuple

from nbcore.account_values import Account
from nbcore.results import AccountFolder
from ..wording import tr


class ViewInfo(NamedTuple):
    name: str
    icon: str
    section: str
    page: str
    about: str
    is_usual: bool = True  # it is in the sidebar even when empty


def views() -> dict[str, ViewInfo]:
    mail, learning, insight = tr("Mail"), tr("Learning"), tr("Insight")
    return {
        "inbox": ViewInfo(
            tr("Inbox"), "mail", mail, "mail", tr("What is in your inboxes now."), is_usual=False
        ),
        "moved": ViewInfo(
            tr("Moved to Junk"),
            "moved",
            mail,
            "mail",
            tr("Mail that Hamlight moves appears here, for as long as it is in Junk."),
            is_usual=False,
        ),
        "all": ViewInfo(tr("All Mail"), "all", mail, "mail", tr("Every message in your library.")),
        "unsure": ViewInfo(
            tr("Unsure"), "unsure", mail, "mail", tr("Mail that is too close to call appears here.")
        ),
        "spam": ViewInfo(
            tr("Spam"),
            "spam",
            mail,
            "mail",
            tr("Junk appears here, whether you or the filter said so."),
        ),
        "ham": ViewInfo(
            tr("Ham"),
            "ham",
            mail,
            "mail",
            tr("Ham is the mail that you want, whether you or the filter said so."),
        ),
        "unlabelled": ViewInfo(
            tr("Unlabelled"),
            "unlabelled",
            mail,
            "mail",
            tr("Mail that you have not labelled spam or ham appears here."),
        ),
        "senders": ViewInfo(
            tr("Senders"), "senders", mail, "senders", tr("Label all of a sender’s mail at once.")
        ),
        "deleted": ViewInfo(
            tr("Deleted"),
            "deleted",
            mail,
            "mail",
            tr("Mail that you cleared from the other views. Hamlight keeps what it taught."),
            is_usual=False,
        ),
        "teach": ViewInfo(
            tr("Teach"), "teach", learning, "teach", tr("Answer the questions that help most.")
        ),
        "check": ViewInfo(
            tr("Check These Labels"),
            "check",
            learning,
            "mail",
            tr("A label appears here if the rest of your labels contradict it."),
        ),
        "learned": ViewInfo(
            tr("Learned Elsewhere"),
            "learned",
            learning,
            "mail",
            tr("Labels taken from what you did in other programs. Press U to take one back."),
            is_usual=False,
        ),
        "statistics": ViewInfo(
            tr("Statistics"),
            "statistics",
            insight,
            "statistics",
            tr("How well the filter is doing, and the words that it knows."),
        ),
        "textbook": ViewInfo(
            tr("Textbook"),
            "textbook",
            insight,
            "textbook",
            tr("The arithmetic, step by step, on a small example."),
        ),
    }


def account_views(
    accounts: Sequence[Account], folders: Sequence[AccountFolder]
) -> dict[str, ViewInfo]:
    """Their keys are "preview/" with an account's id, and "folder/" with a folder's."""
    found = {}
    for account in accounts:
        section = account.server.name
        found[preview_of(account)] = ViewInfo(
            tr("Would Move"),
            "moved",
            section,
            "mail",
            tr("Spam that is still in this account’s inbox appears here."),
        )
        for folder in sorted(folders, key=lambda each: (each.role != "inbox", each.role != "junk")):
            if folder.account == account.id:
                about = tr("What is in this folder now.")
                found[f"folder/{folder.id}"] = ViewInfo(
                    folder.name, "folder", section, "mail", about
                )
    return found


def preview_of(account: Account) -> str:
    return f"preview/{account.id}"


def goes_by_arrival(view: str) -> bool:
    """These follow where mail is, and mark what is new."""
    return view in ("inbox", "moved") or view.startswith("folder/")
