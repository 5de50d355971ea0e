"""Registers the host with Thunderbird for this user, and packs the add-on."""

import json
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from platformdirs import user_data_path

from nbcore.library import Library
from nbcore.paths import own_command
from nbcore.thunderbird import ADDON_ID, HOST_NAME

_REGISTRY_KEY = rf"Software\Mozilla\NativeMessagingHosts\{HOST_NAME}"
_SANDBOXES = {"Snap": "snap/thunderbird", "Flatpak": ".var/app/org.mozilla.[Tt]hunderbird*"}


def is_installed() -> bool:
    return _manifest().exists()


def addon_file() -> Path:
    return _folder() / "hamlight.xpi"


def install(library: Path) -> Path:
    """Give the add-on's file. Its host will use this library."""
    _folder().mkdir(parents=True, exist_ok=True)
    with ZipFile(addon_file(), "w", ZIP_DEFLATED, strict_timestamps=False) as packed:
        for path in sorted(_addon_source().iterdir()):
            packed.write(path, path.name)
        packed.write(_addon_source().parent / "icons" / "hamlight.svg", "hamlight.svg")
    manifest = {
        "name": HOST_NAME,
        "description": "Hamlight's spam filter",
        "path": str(_write_starter(library)),
        "type": "stdio",
        "allowed_extensions": [ADDON_ID],
    }
    _manifest().parent.mkdir(parents=True, exist_ok=True)
    _manifest().write_text(json.dumps(manifest, indent=2), encoding="utf-8")
    if sys.platform == "win32":
        import winreg

        winreg.SetValue(winreg.HKEY_CURRENT_USER, _REGISTRY_KEY, winreg.REG_SZ, str(_manifest()))
    return addon_file()


def uninstall(library: Library) -> None:
    """Mail and labels stay. A host that is running has the add-on remove itself."""
    _manifest().unlink(missing_ok=True)
    if sys.platform == "win32":
        import winreg

        with suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _REGISTRY_KEY)
    with suppress(FileNotFoundError):
        shutil.rmtree(_folder())
    for account in library.accounts.all():
        if account.server.in_thunderbird:
            library.accounts.remove(account.id)


def sandbox() -> str | None:
    """The kind of sandbox that this user has run Thunderbird in, which cannot start the host."""
    return next((kind for kind, path in _SANDBOXES.items() if any(Path.home().glob(path))), None)


def _folder() -> Path:
    return user_data_path("Hamlight", appauthor=False) / "thunderbird"


def _manifest() -> Path:
    folders = {
        "win32": _folder(),
        "darwin": Path.home() / "Library/Mozilla/NativeMessagingHosts",  # not Firefox's folder
    }
    usual = Path.home() / ".mozilla/native-messaging-hosts"
    return folders.get(sys.platform, usual) / f"{HOST_NAME}.json"


def _addon_source() -> Path:
    root = Path(__file__).parents[2]
    in_wheel = root / "hamlight" / "resources" / "addon"
    return in_wheel if in_wheel.is_dir() else root / "resources" / "addon"


def _write_starter(library: Path) -> Path:
    """A manifest names a program, but can give it no arguments."""
    words = [*own_command(library, has_streams=True), "thunderbird", "host"]
    if sys.platform == "win32":
        line = " ".join(f'"{word}"' for word in words).replace("%", "%%")
        starter, text = _folder() / "host.bat", f"@echo off\nchcp 65001 >nul <nul\n{line} %*\n"
    else:
        starter, text = _folder() / "host", f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n'
    starter.write_text(text, encoding="utf-8", errors="surrogateescape")
    starter.chmod(0o700)
    return starter
