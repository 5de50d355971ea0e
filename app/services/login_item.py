"""Starts Hamlight in the tray when the user logs in, in each system's own way."""

import os
import re
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QSettings

from nbcore.paths import own_command

_RUN_KEY = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Run"
_AGENT = "org.hamlight.Hamlight"


class LoginItem:
    def __init__(self, library_path: Path, system: str = sys.platform) -> None:
        self._library_path = library_path
        self._system = system

    def is_on(self) -> bool:
        return _run_key().contains("Hamlight") if self._system == "win32" else self._file().exists()

    def turn(self, on: bool) -> None:
        if self._system == "win32":
            if on:
                _run_key().setValue("Hamlight", subprocess.list2cmdline(self._command()))
            else:
                _run_key().remove("Hamlight")
        elif on:
            write = _launch_agent if self._system == "darwin" else _desktop_entry
            self._file().parent.mkdir(parents=True, exist_ok=True)
            self._file().write_bytes(write(self._command()))
        else:
            self._file().unlink(missing_ok=True)

    def _file(self) -> Path:
        if self._system == "darwin":
            return Path.home() / "Library" / "LaunchAgents" / f"{_AGENT}.plist"
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return settings / "autostart" / "hamlight.desktop"

    def _command(self) -> list[str]:
        return [*own_command(self._library_path, has_streams=False), "--tray"]


def _run_key() -> QSettings:
    return QSettings(_RUN_KEY, QSettings.Format.NativeFormat)


def _launch_agent(command: list[str]) -> bytes:
    import plistlib

    agent = {"Label": _AGENT, "ProgramArguments": command, "RunAtLoad": True}
    return plistlib.dumps(agent | {"ProcessType": "Interactive"})


def _desktop_entry(command: list[str]) -> bytes:
    """Exec is escaped twice over: as a command line, and then as a value of the file."""
    quoted = " ".join('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    value = quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
    return os.fsencode(
        f"[Desktop Entry]\nType=Application\nName=Hamlight\nIcon=hamlight\nExec={value}\n"
    )
