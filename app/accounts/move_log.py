"""What Hamlight has moved in an account, with a way to take each move back."""

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from nbcore.account_values import INTO_JUNK, Account, LoggedMove
from ..core.session import LibrarySession
from ..services.account_sync import AccountSync
from ..widgets.basic import label
from ..widgets.dialogs import close_button
from ..widgets.table import TableSection, ValueTable
from ..wording import long_date, messages, subject_line, tr
from .move_preview import reason_name


class MoveLog(QDialog):
    def __init__(
        self, session: LibrarySession, parent: QWidget, account: Account, sync: AccountSync
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Moves"))
        self._session = session
        self._account = account
        self._sync = sync
        self._shown: list[LoggedMove] = []
        self.table = ValueTable(
            tr("Moves"),
            [tr("When"), tr("From"), tr("Subject"), tr("Moved to"), tr("Why")],
            wide=(1, 2),
            empty=tr("Hamlight has moved nothing in this account."),
        )
        section = TableSection(
            tr("Moves in {account}").format(account=account.server.name),
            tr("A message that you put back is never moved again. Label it ham to teach as well."),
            self.table,
        )
        self._undo = section.add_button(tr("&Put Back in Inbox"), self._put_back)
        self._note = label(role="muted")
        section.buttons.addWidget(self._note, 1)
        section.buttons.addWidget(close_button(self))
        QVBoxLayout(self).addWidget(section)
        self.resize(900, 480)
        self.table.itemSelectionChanged.connect(self._enable)
        sync.changed.connect(self._load)
        self._enable()
        self._load()

    def _load(self) -> None:
        id = self._account.id
        if any(account.id == id for account in self._sync.accounts):
            self._session.read(
                lambda library: library.accounts.log(id), self._show, owner=self, key="moves"
            )

    def _show(self, log: list[LoggedMove]) -> None:
        if log != self._shown:
            self._shown = log
            self.table.fill((move, _cells(move)) for move in log)

    def _undoable(self) -> list[int]:
        return [move.id for move in self.table.chosen() if move.undoable]

    def _enable(self) -> None:
        self._undo.setEnabled(bool(self._undoable()))

    def _put_back(self) -> None:
        id, moves = self._account.id, self._undoable()

        def asked(count: int) -> None:
            self._note.setText(tr("{count} to go back.").format(count=messages(count)))
            self._sync.sync_now()

        self._session.run(lambda library: library.accounts.undo_moves(id, moves), asked, owner=self)


def _cells(move: LoggedMove) -> list[str]:
    row = move.message
    target = move.target if move.reason in INTO_JUNK else tr("Inbox")
    when, subject = long_date(move.time), subject_line(row.subject)
    return [when, row.sender, subject, target, reason_name(move.reason)]
