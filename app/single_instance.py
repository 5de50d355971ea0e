"""One window for each library: a second launch asks the first to come forward, and leaves."""

import hashlib
import os
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, QStandardPaths, Signal


class SingleInstance(QObject):
    summoned = Signal()

    def __init__(self, library_path: Path) -> None:
        super().__init__()
        cache = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)
        name = hashlib.sha256(os.fsencode(library_path.resolve())).hexdigest()[:16]
        self._bell = Path(cache) / f"{name}.bell"
        self._lock = QLockFile(str(self._bell.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # a lock is stale only once its process has gone
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self.summoned)

    def claim(self) -> bool:
        """True if this process should show the window. If not, the other has been summoned."""
        try:
            self._bell.parent.mkdir(parents=True, exist_ok=True)
            first = self._lock.tryLock(0)
            self._bell.write_text(str(os.getpid()))
        except OSError:
            return True  # two windows on one library are safe, and better than none
        if first:
            self._watcher.addPath(str(self._bell))
        return first or self._lock.error() != QLockFile.LockError.LockFailedError

    def release(self) -> None:
        self._lock.unlock()
