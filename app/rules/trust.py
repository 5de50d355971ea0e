"""The offer to trust the people whom the user has written to."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from ..core.session import LibrarySession
from ..widgets.dialogs import MessageDialog
from ..widgets.table import ValueTable
from ..wording import counted, tr


class TrustDialog(MessageDialog):
    def __init__(self, session: LibrarySession, parent: QWidget, people: Sequence[str]) -> None:
        question = counted(len(people), tr("Trust {n} person?"), tr("Trust these {n} people?"))
        text = tr("You have written to them. Each one ticked gets an Always ham rule.")
        super().__init__(parent, question, text)
        self._session = session
        self._people = ValueTable(tr("People"), [tr("Address")], (0,), "")
        self._people.fill(((address, [address]) for address in people), ticked=True)
        self._people.put_in(self)
        self.buttons.addButton(tr("Trust"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)

    def accept(self) -> None:
        chosen = [address for address, ticked in self._people.ticks() if ticked]
        self._session.run(lambda library: library.rules.trust(chosen))
        super().accept()
