"""Everywhere that the sidebar leads, in its order."""

from typing import NamedTuple

from app.wording import tr


class Place(NamedTuple):
    name: str
    icon: str
    section: str
    page: str
    about: str


def places() -> dict[str, Place]:
    mail, learning, insight = tr("Mail"), tr("Learning"), tr("Insight")
    return {
        "all": Place(tr("All Mail"), "all", mail, "mail", tr("Every message in your library.")),
        "unsure": Place(
            tr("Unsure"), "unsure", mail, "mail", tr("Mail that is too close to call appears here.")
        ),
        "spam": Place(
            tr("Spam"),
            "spam",
            mail,
            "mail",
            tr("Junk appears here, whether you or the filter said so."),
        ),
        "ham": Place(
            tr("Ham"),
            "ham",
            mail,
            "mail",
            tr("Ham is the mail that you want, whether you or the filter said so."),
        ),
        "unlabelled": Place(
            tr("Unlabelled"),
            "unlabelled",
            mail,
            "mail",
            tr("Mail that you have not labelled spam or ham appears here."),
        ),
        "teach": Place(
            tr("Teach"), "teach", learning, "teach", tr("Answer the questions that help most.")
        ),
        "check": Place(
            tr("Check These Labels"),
            "check",
            learning,
            "mail",
            tr("A label appears here if the rest of your labels contradict it."),
        ),
        "statistics": Place(
            tr("Statistics"),
            "statistics",
            insight,
            "statistics",
            tr("How well the filter is doing, and the words that it knows."),
        ),
        "textbook": Place(
            tr("Textbook"),
            "textbook",
            insight,
            "textbook",
            tr("The arithmetic, step by step, on a small example."),
        ),
    }
