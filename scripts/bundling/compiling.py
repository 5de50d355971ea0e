"""Compiles the modules that every message passes through, with mypyc, in a copy of nbcore."""

import os
import shutil
import subprocess
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from setup_steps import PROJECT, environment, say

FOLDER = PROJECT / "build" / "compiled"

# Modules that mostly call NumPy or SQLite gain nothing.
_MODULES = {
    "mail": "addresses body charsets dates encoded_words headers identity links mime parameters "
    "parser recoding transfer",
    "mail/html": "declarations elements looks nesting own_style render rules selectors shaping "
    "style stylesheet values writer",
    "features": "authentication facts folding headers provenance sender signals sites vectors "
    "warnings",
    "sources": "arrival header_flags mbox_reader own_stamp read_ahead recognise splitter",
}


def compile_modules() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.copytree(PROJECT / "nbcore", FOLDER / "nbcore")
    files = [
        f"nbcore/{package}/{name}.py"
        for package, names in _MODULES.items()
        for name in names.split()
    ]
    options = "--config-file=", "--ignore-missing-imports"
    say("Compiling the busiest modules with mypyc")
    done = subprocess.run(
        [environment.program("python"), "-m", "mypyc", *options, *files],
        cwd=FOLDER,
        env=os.environ | {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        shutil.rmtree(FOLDER)
        say(done.stdout[-1000:].decode(errors="replace"))
        say("That failed, so the application is built from plain Python, and reads mail slower")


def extensions() -> list[Path]:
    """What was compiled, by its path in FOLDER."""
    ending = EXTENSION_SUFFIXES[0]
    found = [*FOLDER.glob(f"*{ending}"), *FOLDER.glob(f"nbcore/**/*{ending}")]
    return [path.relative_to(FOLDER) for path in found]
