"""Standard input and output, made fit for text in any script."""

import io
import os
import sys
from pathlib import Path


def set_up_streams() -> None:
    if sys.platform == "win32":
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            # hamlightw has none of the three, and its commands must still work.
            stream = getattr(sys, name) or Path(os.devnull).open(mode)  # noqa: SIM115
            setattr(sys, name, stream)
            # Pipes and files would get the ANSI code page, which lacks most characters.
            if isinstance(stream, io.TextIOWrapper) and not os.environ.get("PYTHONIOENCODING"):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack some of mail's scripts
