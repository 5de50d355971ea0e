"""Standard input and output, made fit for text in any script."""

import errno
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


def exit_if_pipe_closed(error: OSError) -> None:
    """Typer ends quietly on EPIPE, but Windows reports EINVAL, which has other causes too."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        try:
            print(flush=True)
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
            sys.exit(1)
