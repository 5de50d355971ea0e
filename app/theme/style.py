"""Gives the application its palette and style sheet, and keeps them in step with the system."""

from dataclasses import fields
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from .. import preferences, resources
from .colours import DARK, LIGHT, Colours, blend, colours

Role = QPalette.ColorRole


def install(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(apply)
    apply()


def apply() -> None:
    """Use the theme that the user chose, or else the system's."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    choice = preferences.THEME.get()
    chosen = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    application.setPalette(_palette(chosen))
    colours.cache_clear()
    application.setStyleSheet(_style_sheet(chosen))


def _palette(chosen: Colours) -> QPalette:
    palette = QPalette(chosen.window, chosen.window)
    for colour, roles in (
        (chosen.base, [Role.Base, Role.ToolTipBase, Role.HighlightedText]),
        (chosen.window, [Role.Window, Role.AlternateBase, Role.Button]),
        (chosen.text, [Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText]),
        (chosen.muted, [Role.PlaceholderText]),
        (chosen.border, [Role.Mid]),
        (chosen.accent, [Role.Highlight, Role.Accent, Role.Link, Role.LinkVisited]),
    ):
        for role in roles:
            palette.setColor(role, colour)
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, blend(chosen.muted, chosen.base, 0.4))
    return palette


def _style_sheet(chosen: Colours) -> str:
    names = {field.name: getattr(chosen, field.name).name() for field in fields(chosen)}
    names["disabled"] = blend(chosen.muted, chosen.base, 0.4).name()
    names["icons"] = resources.path("icons/ui").as_posix()
    template = resources.path("style.qss").read_text(encoding="utf-8")
    return Template(template).substitute(names)
