"""How an account's state is named and coloured, in the sidebar and in the tray alike."""

from PySide6.QtGui import QColor

from nbcore.account_values import AccountState
from ..wording import tr

NEEDS_USER: tuple[AccountState, ...] = ("sign-in", "paused", "offline")
WORST_FIRST: tuple[AccountState, ...] = (*NEEDS_USER, "reading", "filtering")


def state_name(state: AccountState) -> str:
    return {
        "filtering": tr("Filtering"),
        "reading": tr("Reading only"),
        "paused": tr("Paused"),
        "offline": tr("Offline"),
        "sign-in": tr("Needs a sign-in"),
    }[state]


def state_colour(state: AccountState) -> QColor:
    """Mid-tones, which show on both themes and on any tray."""
    return QColor(
        {
            "filtering": "#2a9d63",
            "reading": "#8a8e9b",
            "paused": "#d99a00",
            "offline": "#d99a00",
            "sign-in": "#d9453b",
        }[state]
    )
