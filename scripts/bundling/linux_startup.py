"""Runs inside the Linux executable, before Hamlight itself."""

import os
import sys
from pathlib import Path

_bundle = Path(vars(sys)["_MEIPASS"])

if not Path("/etc/fonts/fonts.conf").exists():
    os.environ.setdefault("FONTCONFIG_FILE", str(_bundle / "fonts" / "fonts.conf"))

# The browser that opens a link must not load our libraries in place of its own. Worker processes
# then find theirs afresh, which is too slow for the single file: each would unpack it again.
if _bundle.name == "_internal":
    del os.environ["LD_LIBRARY_PATH"]
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
