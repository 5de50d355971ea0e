"""Opens the other areas' dialogs. Each is imported when first wanted, to keep the launch quick."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMainWindow

from ..core.selection import Selection
from ..core.session import LibrarySession
from ..core.switcher import LibrarySwitcher
from ..message_list.query import ListQuery
from ..services.running import Services
from ..widgets.dialogs import present
from ..wording import tr

if TYPE_CHECKING:
    from ..backups.flow import BackupFlow


class Dialogs:
    def __init__(
        self,
        session: LibrarySession,
        selection: Selection,
        switcher: LibrarySwitcher,
        services: Services,
        window: QMainWindow,
    ) -> None:
        self._session = session
        self._selection = selection
        self._switcher = switcher
        self._services = services
        self._window = window

    def import_mail(self, paths: Sequence[Path] = ()) -> None:
        from ..importing.flow import import_mail

        self._switcher.in_own(lambda: import_mail(self._session, self._window, paths))

    def connect_account(self) -> None:
        from ..accounts.account_dialog import AccountDialog

        session, sign_in = self._session, self._services.sync.sign_in
        self._switcher.in_own(lambda: present(AccountDialog(session, self._window, None, sign_in)))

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

    def export_view(self, query: ListQuery) -> None:
        self._session.run_steps(tr("Checking verdicts…"), query.fresh_ids, self._export)

    def settings(self, *, at_accounts: bool = False) -> None:
        from ..settings.dialog import SettingsDialog

        present(
            SettingsDialog(self._session, self._services, self._window, at_accounts=at_accounts)
        )

    def add_to_thunderbird(self) -> None:
        from ..settings.thunderbird import install

        install(self._session, self._window)

    def shortcuts(self) -> None:
        from .shortcut_sheet import ShortcutSheet

        present(ShortcutSheet(self._window))

    def manual(self) -> None:
        from ..help.manual import ManualWindow

        manual = self._window.findChild(ManualWindow) or ManualWindow(self._window)
        manual.show()
        manual.raise_()

    def about(self) -> None:
        from ..help.about import AboutDialog

        present(AboutDialog(self._window))

    def _export(self, ids: list[int]) -> None:
        from ..exporting.dialog import ExportDialog

        if ids:
            present(ExportDialog(self._session, self._window, ids))
        else:
            self._session.notify(tr("There is nothing in this view to export."))

    def _backups(self) -> BackupFlow:
        from ..backups.flow import BackupFlow

        return BackupFlow(self._session, self._switcher.own_path, self._window)
