"""Files that are dragged onto a window."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent


def accept_files(event: QDropEvent) -> list[Path]:
    """Accept a drag or a drop if it carries files, and give their paths."""
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    # Never a move, after which the other program would delete its files.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(paths))
    return paths
