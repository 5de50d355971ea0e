"""Where the user's library is when no one says, and where Hamlight itself is."""

import os
import re
import sys
from pathlib import Path

from platformdirs import user_data_path


def default_library_path() -> Path:
    chosen = os.environ.get("HAMLIGHT_LIBRARY")
    return Path(chosen) if chosen else user_data_path("Hamlight", appauthor=False) / "library.db"


def own_command(library: Path, has_streams: bool) -> list[str]:
    """What another program runs to start Hamlight on a library."""
    # On Windows, a program whose name ends in w opens no console, and has no streams.
    ending = ".exe" if has_streams else "w.exe"
    program = re.sub(r"(python|hamlight)w?\.exe$", rf"\1{ending}", sys.executable)
    module = [] if getattr(sys, "frozen", False) else ["-P", "-m", "hamlight.app.launcher"]
    return [program, *module, "--library", str(library.absolute())]
