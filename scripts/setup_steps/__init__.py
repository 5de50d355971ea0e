"""Sets up what the scripts need, using nothing but the standard library."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from setup_steps.requirements import unmet_requirement

PROJECT = Path(__file__).resolve().parents[2]

if unmet_requirement():  # pip would only say that it finds no matching version
    sys.exit(unmet_requirement())


def say(text: str) -> None:
    print(f"==> {text}", file=sys.stderr, flush=True)


def must_run(*command: "str | Path") -> None:
    """Runs a step in the project's folder, keeping standard output for the program itself."""
    status = subprocess.call(command, cwd=PROJECT, stdout=sys.stderr)
    if status:
        sys.exit(f"This step failed with status {status}: {' '.join(map(str, command))}")


def hand_over(program: Path, *arguments: str) -> NoReturn:
    """Becomes the program, so that Ctrl+C and other signals go to it alone."""
    if sys.platform == "win32":  # which cannot replace a process
        sys.exit(subprocess.call([program, *arguments]))
    os.execv(program, [str(program), *arguments])
