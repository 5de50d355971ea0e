"""The host's loop: the user's requests first, then new mail, then older mail and rescoring."""

import os
import time
from contextlib import suppress
from pathlib import Path

from nbcore.account_values import AccountError
from nbcore.errors import HamlightError
from nbcore.library import Library
from nbcore.results import Change
from nbcore.steps import Steps
from nbcore.thunderbird import ADDON_ID, bar, page
from nbcore.thunderbird.link import ClosedError, Link
from nbcore.thunderbird.mailboxes import Mailboxes
from nbcore.thunderbird.protocol import Event, Explain, Frame, Look, Mark, Overview, Request

_IDLE_SECONDS = 1.0  # between looks at what other processes have changed
_PASS_SECONDS = 120


def serve(library_path: Path, manifest: Path, addon: str) -> None:
    """Talk over standard input and output until Thunderbird hangs up."""
    if addon != ADDON_ID:
        raise HamlightError("This host answers only Hamlight's own add-on.")
    link = Link(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # anything else that is printed would be read as a frame
    with suppress(ClosedError):
        try:
            with Library(library_path) as library:
                Host(library, link, manifest).run()
        except HamlightError as error:
            link.send("trouble", text=str(error))
            raise


class Host:
    def __init__(self, library: Library, link: Link, manifest: Path) -> None:
        self._library, self._link, self._manifest = library, link, manifest
        self._mailboxes = Mailboxes(library, link)
        self._next_look = 0.0  # at the accounts and their folders
        self._needs_pass = False
        self._rescoring: Steps[None] | None = None
        self._trouble: str | None = None

    def run(self) -> None:
        try:
            is_busy = True
            while self._manifest.exists():
                frame = self._link.receive(0 if is_busy else _IDLE_SECONDS)
                is_busy = self.step(frame)
            self._link.send("uninstalled")
        except ClosedError:
            for reader in self._mailboxes.readers.values():
                with suppress(AccountError):  # it has been removed
                    closed = AccountError("Thunderbird is closed.")
                    self._library.accounts.note_attempt(reader.account.id, closed)

    def step(self, frame: Frame | None) -> bool:
        """Deal with a frame, or else do a little work. Whether there may be more to do."""
        try:
            if time.monotonic() >= self._next_look:
                self._look()
            if frame is None:
                return self._work()
            if isinstance(frame, Request):
                self._answer(frame)
            elif isinstance(frame, Look):
                self._next_look = 0
            elif isinstance(frame, Event):
                self._needs_pass = True
                self._mailboxes.note(frame)
        except AccountError:  # it was removed meanwhile, and starts afresh
            self._next_look = 0
            return False
        except HamlightError as error:
            self._say(str(error))
            return False
        return True

    def _look(self) -> None:
        self._mailboxes.find_folders()
        self._next_look, self._needs_pass = time.monotonic() + _PASS_SECONDS, True
        for listing in self._mailboxes.listings():
            listing.failed.clear()

    def _work(self) -> bool:
        change, readers = self._library.changes(), self._mailboxes.readers.values()
        if change & Change.LABELS:
            self._rescoring = self._library.rescore_steps()
        if 0 < self._mailboxes.no_moves_until <= time.monotonic():
            self._mailboxes.no_moves_until, self._needs_pass = 0, True
        if self._needs_pass or change:  # the changes of a pass itself are noted after it
            self._needs_pass = self._mailboxes.sync()
            self._note_own_changes()
            self._say(self._account_trouble())
        elif any(reader.read_older() for reader in readers):
            self._note_own_changes()
            self._needs_pass = not any(each.older for each in self._mailboxes.listings())
        elif self._rescoring:
            if next(self._rescoring, None) is None:
                self._rescoring, self._needs_pass = None, True
            self._library.changes()
        else:
            return False
        return True

    def _note_own_changes(self) -> None:
        if self._library.changes() & Change.LABELS:
            self._rescoring = self._library.rescore_steps()

    def _account_trouble(self) -> str:
        for reader in self._mailboxes.readers.values():
            account = self._library.accounts.get(reader.account.id)
            if account.trouble:
                return f"{account.server.username}: {account.trouble}"
            if account.moving == "paused":
                return f"{account.server.username}: Moving is paused after a burst of spam."
        return ""

    def _answer(self, request: Request) -> None:
        self._needs_pass |= not isinstance(request, Explain | Overview)
        try:
            if isinstance(request, Explain | Mark):
                result: object = bar.answer(self._mailboxes, request)
            else:
                result = page.answer(self._mailboxes, request)
            self._link.send("reply", id=request.id, result=result)
        except HamlightError as error:
            self._link.send("reply", id=request.id, error=str(error))

    def _say(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._trouble = trouble
            self._link.send("trouble", text=trouble)
