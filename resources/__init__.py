"""Files that ship with Hamlight: icons, sample mail, the manual and licences."""

from pathlib import Path

_HERE = Path(__file__).parent


def path(name: str) -> Path:
    """Where a shipped file or folder is, such as "icons/hamlight.svg" or "sample"."""
    return _HERE / name


def manual_folder() -> Path:
    """The Markdown pages of the manual, which wheels and executables carry a copy of."""
    packaged = path("manual")
    return packaged if packaged.is_dir() else _HERE.parent / "docs"


def licences() -> str:
    """The licences of the other people's software in this copy of Hamlight."""
    # An executable holds no package metadata, so its build writes the text beforehand.
    written = path("licences/third-party.txt")
    if written.is_file():
        return written.read_text(encoding="utf-8")
    from resources.notices import package_notices

    return package_notices()
