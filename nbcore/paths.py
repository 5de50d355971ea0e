"""Where the user's library is, when no one says."""

import os
from pathlib import Path

from platformdirs import user_data_path


def default_library_path() -> Path:
    chosen = os.environ.get("HAMLIGHT_LIBRARY")
    return Path(chosen) if chosen else user_data_path("Hamlight", appauthor=False) / "library.db"
