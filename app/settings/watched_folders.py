"""The Watched Folders tab of Settings."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from nbcore import Library
from nbcore.results import Watch
from nbcore.sources.folder import printable
from ..core.session import LibrarySession
from ..widgets.table import TableSection, ValueTable
from ..wording import tr


class WatchedSection(TableSection):
    def __init__(self, session: LibrarySession) -> None:
        super().__init__(
            tr("Watched folders"),
            tr("New mail in these appears here, scored, within seconds. They are only ever read."),
            ValueTable(
                tr("Watched folders"),
                [tr("Folder or mailbox"), tr("New mail")],
                wide=(0,),
                empty=tr("Nothing is being watched."),
            ),
        )
        self._session = session
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.add_button(tr("Watch a &Folder…"), self._choose_folder)
        self.add_button(tr("Watch a &Mailbox File…"), self._choose_file)
        self.buttons.addStretch()
        self.add_button(tr("&Stop Watching"), self._remove, needs_row=True)
        self._load()

    def _choose_folder(self) -> None:
        self._add(QFileDialog.getExistingDirectory(self, tr("Folder to Watch")))

    def _choose_file(self) -> None:
        self._add(QFileDialog.getOpenFileName(self, tr("Mailbox to Watch"))[0])

    def _add(self, path: str) -> None:
        if path:
            self._change(lambda library: library.watches.add(Path(path)))

    def _remove(self) -> None:
        chosen = self.table.chosen()

        def remove(library: Library) -> None:
            for watch in chosen:
                library.watches.remove(watch.path)

        self._change(remove)

    def _change(self, job: Callable[[Library], object]) -> None:
        self._session.run(job)
        self._load()

    def _load(self) -> None:
        def rows(library: Library) -> list[tuple[Watch, list[str]]]:
            return [(each, [printable(each.path), _fate(each)]) for each in library.watches.all()]

        self._session.read(rows, self.table.fill, owner=self)


def _fate(watch: Watch) -> str:
    if not watch.path.exists():
        return tr("Not found")
    return {"spam": tr("Labelled spam"), "ham": tr("Labelled ham")}.get(watch.label, tr("Scored"))
