"""Keeps the project's virtual environment in step with the pinned versions."""

import hashlib
import importlib.util
import sys
from pathlib import Path

from setup_steps import PROJECT, must_run, say
from setup_steps.system import Need, provide

_FOLDER = PROJECT / ".venv"
_PINS = PROJECT / "constraints.txt"


def program(name: str) -> Path:
    if sys.platform == "win32":
        return _FOLDER / "Scripts" / f"{name}.exe"
    return _FOLDER / "bin" / name


def prepare(extra: str = "") -> None:
    """Installs Hamlight, with one of its sets of extras, unless nothing has changed since."""
    if not program("pip").exists() or not program("python").exists():
        _create()
    recipe = (PROJECT / "pyproject.toml").read_bytes() + _PINS.read_bytes() + bytes(PROJECT)
    wanted = hashlib.sha256(recipe).hexdigest()
    stamp = _FOLDER / f"installed-{extra or 'hamlight'}"
    if not stamp.exists() or stamp.read_text() != wanted:
        say(f"Installing Python packages into {_FOLDER}")
        target = f".[{extra}]" if extra else "."
        pip = (program("python"), "-m", "pip", "install", "--quiet", "--only-binary=:all:")
        must_run(*pip, "--constraint", _PINS.name, "--editable", target)
        stamp.write_text(wanted)


def _create() -> None:
    if importlib.util.find_spec("ensurepip") is None:  # Debian packages it apart from Python
        version = f"python3.{sys.version_info.minor}"
        provide(Need(f"/usr/lib/{version}/ensurepip/__init__.py", f"{version}-venv"))
    say(f"Making a virtual environment in {_FOLDER}")
    must_run(sys.executable, "-m", "venv", "--clear", _FOLDER)
