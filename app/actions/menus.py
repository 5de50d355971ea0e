"""Where the actions appear: the menu bar, the toolbar and the list's context menu."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from ..wording import tr
from .definitions import Actions

Group = Sequence[QAction | QMenu]


def fill_menu_bar(bar: QMenuBar, actions: Actions, sorting: QMenu, rules: QMenu) -> None:
    _fill(
        bar.addMenu(tr("&File")),
        [actions.import_mail, actions.sample],
        [actions.export_view, actions.export_selection],
        [actions.accounts, actions.sync],
        [actions.back_up, actions.restore, actions.restore_labels],
        [actions.close, actions.quit],
    )
    _fill(
        bar.addMenu(tr("&Edit")),
        [actions.undo, actions.redo],
        [actions.copy, actions.select_all, actions.find],
        [actions.reset],
        [actions.settings],
    )
    _fill(
        bar.addMenu(tr("&View")),
        actions.views,
        [sorting, actions.update_list],
        [actions.next, actions.previous],
        actions.reading.panes,
        actions.reading.zooms,
    )
    _fill(
        bar.addMenu(tr("&Message")),
        [actions.spam, actions.ham, actions.no_label, actions.confirm, actions.skip],
        [*actions.by_sender, rules, actions.source],
        [actions.put_back],
        [actions.delete, actions.undelete, actions.erase],
    )
    _fill(bar.addMenu(tr("&Help")), [actions.manual, actions.shortcuts], [actions.about])


def context_menu(parent: QWidget, actions: Actions, rules: QMenu) -> QMenu:
    menu = QMenu(parent)
    _fill(
        menu,
        [actions.spam, actions.ham, actions.no_label],
        [*actions.by_sender, rules],
        [actions.put_back, actions.export_selection],
        [actions.delete, actions.undelete, actions.erase],
    )
    return menu


def toolbar(actions: Actions, search: QWidget) -> QToolBar:
    bar = QToolBar(tr("Toolbar"), movable=False, iconSize=QSize(20, 20))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
    bar.addAction(actions.import_mail)
    bar.addSeparator()
    bar.addActions([actions.spam, actions.ham, actions.no_label])
    bar.addSeparator()
    bar.addActions([actions.undo, actions.redo])
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(gap)
    bar.addWidget(search)
    bar.addAction(actions.settings)
    for action in (actions.undo, actions.redo, actions.settings):
        if isinstance(button := bar.widgetForAction(action), QToolButton):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
    return bar


def _fill(menu: QMenu, *groups: Group) -> None:
    for group in groups:
        if not menu.isEmpty():
            menu.addSeparator()
        menu.addActions([item.menuAction() if isinstance(item, QMenu) else item for item in group])
