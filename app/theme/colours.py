"""The light and dark colours. Spam is orange and ham blue, which colour-blind eyes tell apart."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QGuiApplication

from nbcore.results import Label, Verdict


@dataclass(frozen=True, slots=True, eq=False)
class Colours:
    """Every colour that carries text reaches WCAG AA on `base`, `window` and `selection`."""

    base: QColor  # behind lists and messages
    window: QColor  # behind toolbars, side panels and dialogs
    text: QColor
    muted: QColor  # secondary text
    border: QColor
    track: QColor  # the empty part of a bar
    hover: QColor
    selection: QColor
    accent: QColor  # focus, links and default buttons
    spam: QColor
    ham: QColor
    unsure: QColor
    spam_fill: QColor  # bars, which carry no text and so can be brighter
    ham_fill: QColor
    spam_tint: QColor  # behind the strongest words; `text` stays readable on it
    ham_tint: QColor
    found: QColor  # behind a search's words

    def of(self, verdict: Verdict) -> QColor:
        return {"spam": self.spam, "ham": self.ham, "unsure": self.unsure}[verdict]

    def fill(self, label: Label) -> QColor:
        return self.spam_fill if label == "spam" else self.ham_fill


LIGHT = Colours(
    base=QColor("#ffffff"),
    window=QColor("#f5f5f7"),
    text=QColor("#1c1d22"),
    muted=QColor("#5d616d"),
    border=QColor("#d9dae0"),
    track=QColor("#d9dbe3"),
    hover=QColor("#ededf2"),
    selection=QColor("#e5e5f6"),
    accent=QColor("#5049c4"),
    spam=QColor("#b33f05"),
    ham=QColor("#066b97"),
    unsure=QColor("#62656f"),
    spam_fill=QColor("#dd5c16"),
    ham_fill=QColor("#1585b9"),
    spam_tint=QColor("#ffb585"),
    ham_tint=QColor("#92d2f2"),
    found=QColor("#fbec5d"),
)

DARK = Colours(
    base=QColor("#1b1c20"),
    window=QColor("#24252b"),
    text=QColor("#ececf1"),
    muted=QColor("#a8abb7"),
    border=QColor("#3a3c45"),
    track=QColor("#434651"),
    hover=QColor("#2d2f37"),
    selection=QColor("#35365a"),
    accent=QColor("#aaa6ff"),
    spam=QColor("#ff9859"),
    ham=QColor("#5cbdec"),
    unsure=QColor("#a8abb7"),
    spam_fill=QColor("#f58540"),
    ham_fill=QColor("#42aee3"),
    spam_tint=QColor("#93400d"),
    ham_tint=QColor("#115d84"),
    found=QColor("#666000"),
)


@cache  # cleared when the theme changes
def colours() -> Colours:
    """The colours in use. Ask when painting, so that a change of theme needs only a repaint."""
    return DARK if QGuiApplication.palette().base().color() == DARK.base else LIGHT


def blend(first: QColor, second: QColor, share: float) -> QColor:
    """`first`, moved `share` of the way to `second`."""
    return QColor.fromRgbF(
        first.redF() + (second.redF() - first.redF()) * share,
        first.greenF() + (second.greenF() - first.greenF()) * share,
        first.blueF() + (second.blueF() - first.blueF()) * share,
    )
