"""The page that says why the library did not open, and offers the ways back."""

from collections.abc import Callable

from nbcore.errors import DamagedLibraryError, HamlightError
from ..core.session import LibrarySession
from ..status.failures import recovery_offer, unexpected
from ..widgets.basic import button
from ..widgets.placeholder import Placeholder
from ..wording import tr

Command = Callable[[], object]


class UnopenedPage(Placeholder):
    def __init__(
        self, session: LibrarySession, retry: Command, recover: Command, restore: Command
    ) -> None:
        super().__init__()
        self._recover = button(tr("Recover"), recover, "primary")
        self.buttons.addWidget(self._recover)
        self.buttons.addWidget(button(tr("Restore from Backup…"), restore))
        self.buttons.addWidget(button(tr("Try Again"), retry))
        if session.failure:
            self._show(session.failure)
        session.open_failed.connect(self._show)

    def _show(self, error: Exception) -> None:
        damaged = isinstance(error, DamagedLibraryError)
        self._recover.setVisible(damaged)
        if damaged:
            self.say("warning", tr("Your library is damaged"), f"{error}\n\n{recovery_offer()}")
        else:
            text = str(error) if isinstance(error, HamlightError) else unexpected(error)
            self.say("warning", tr("Your library could not be opened"), text)
