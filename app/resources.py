"""Finds the files that ship with Hamlight. Checkouts, wheels and executables lay them out alike."""

from pathlib import Path

_ROOT = Path(__file__).parents[1]

MANUAL = _ROOT / "docs"


def path(name: str) -> Path:
    """Where a shipped file or folder is, such as "icons/hamlight.svg" or "sample"."""
    return _ROOT / "resources" / name
