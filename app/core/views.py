"""Everywhere that the sidebar leads, in its order."""

from typing import NamedTuple

from ..wording import tr


class ViewInfo(NamedTuple):
    name: str
    icon: str
    section: str
    page: str
    about: str


def views() -> dict[str, ViewInfo]:
    mail, learning, insight = tr("Mail"), tr("Learning"), tr("Insight")
    return {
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
