"""Opens the other areas' dialogs. Each is imported when first wanted, to keep the launch quick."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMainWindow

from app.commands.libraries import Libraries
from app.control.controller import Controller
from app.control.selection import Selection
from app.inbox.query import Query
from app.widgets.dialogs import present
from app.wording import tr

if TYPE_CHECKING:
    from app.backups.commands import Backups


class Dialogs:
    def __init__(
        self,
        controller: Controller,
        selection: Selection,
        libraries: Libraries,
        window: QMainWindow,
    ) -> None:
        self._controller = controller
        self._selection = selection
        self._libraries = libraries
        self._window = window

    def import_mail(self, paths: Sequence[Path] = ()) -> None:
        from app.importing.flow import import_mail

        self._libraries.in_own(lambda: import_mail(self._controller, self._window, paths))

    def back_up(self) -> None:
        self._backups().back_up()

    def restore(self) -> None:
        self._backups().restore()

    def restore_labels(self) -> None:
        self._backups().restore_labels()

    def recover(self) -> None:
        self._backups().recover()

    def export_selection(self) -> None:
        self._export(self._selection.ids)

    def export_view(self, query: Query) -> None:
        self._controller.run_long(tr("Checking verdicts…"), query.fresh_ids, self._export)

    def settings(self, *, at_accounts: bool = False) -> None:
        from app.settings.dialog import SettingsDialog

        present(SettingsDialog(self._controller, self._window, at_accounts=at_accounts))

    def shortcuts(self) -> None:
        from app.commands.shortcut_sheet import ShortcutSheet

        present(ShortcutSheet(self._window))

    def manual(self) -> None:
        from app.help.manual import ManualWindow

        manual = self._window.findChild(ManualWindow) or ManualWindow(self._window)
        manual.show()
        manual.raise_()

    def about(self) -> None:
        from app.help.about import AboutDialog

        present(AboutDialog(self._window))

    def _export(self, ids: list[int]) -> None:
        from app.exporting.flow import export

        if ids:
            export(self._controller, self._window, ids)
        else:
            self._controller.notify(tr("There is nothing in this view to export."))

    def _backups(self) -> Backups:
        from app.backups.commands import Backups

        return Backups(self._controller, self._libraries.own_path, self._window)
