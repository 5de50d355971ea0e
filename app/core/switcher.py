"""Changes which library is open: the user's own, or a throwaway one that holds sample mail."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt

import nbcore
from .. import resources
from ..wording import tr
from .session import LibrarySession


class LibrarySwitcher:
    def __init__(self, session: LibrarySession, own_path: Path) -> None:
        self._session = session
        self.own_path = own_path
        self._scratch: TemporaryDirectory[str] | None = None

    def open_own(self) -> None:
        self._session.open(self.own_path, first=self.discard_sample)

    def open_sample(self) -> None:
        scratch = TemporaryDirectory(prefix="hamlight-sample-", ignore_cleanup_errors=True)
        path = Path(scratch.name) / "sample.db"

        def fill() -> None:
            from nbcore.sources import RawMessage

            self.discard_sample()
            self._scratch = scratch
            files = sorted(resources.path("sample").glob("*.eml"))
            folder = tr("Sample Mail")  # or the files' names would give away the answers
            with nbcore.Library(path) as library:
                library.receive(RawMessage(f.read_bytes(), str(f), folder=folder) for f in files)

        self._session.open(path, sample=True, first=fill)

    def in_own(self, then: Callable[[], object]) -> None:
        """Leave the sample first, so that real mail never lands in a throwaway library."""
        if self._session.is_sample:
            self._session.opened.connect(then, Qt.ConnectionType.SingleShotConnection)
            self.open_own()
        else:
            then()

    def discard_sample(self) -> None:
        """Call only while the sample library is closed."""
        if self._scratch:
            self._scratch.cleanup()
            self._scratch = None
