"""Installs the libraries and programs that a Linux system lacks."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from setup_steps import must_run, say


class Need(NamedTuple):
    """A shared library, a program or a path, and the packages that hold it."""

    name: str
    debian: str
    fedora: str = ""  # dnf finds a shared library by its own name

    def is_met(self) -> bool:
        if self.name.startswith("/"):
            return any(Path("/").glob(self.name[1:]))
        if ".so." not in self.name:
            return bool(shutil.which(self.name) or shutil.which(self.name, path="/usr/sbin"))
        try:
            ctypes.CDLL(self.name)
        except OSError:
            return False
        return True


QT = (
    Need("libEGL.so.1", "libegl1"),
    Need("libGL.so.1", "libgl1"),
    Need("libX11-xcb.so.1", "libx11-xcb1"),
    Need("libdbus-1.so.3", "libdbus-1-3"),
    Need("libfontconfig.so.1", "libfontconfig1"),
    Need("libglib-2.0.so.0", "libglib2.0-0"),
    Need("libgssapi_krb5.so.2", "libgssapi-krb5-2"),
    Need("libxcb-cursor.so.0", "libxcb-cursor0"),
    Need("libxcb-icccm.so.4", "libxcb-icccm4"),
    Need("libxcb-keysyms.so.1", "libxcb-keysyms1"),
    Need("libxcb-randr.so.0", "libxcb-randr0"),
    Need("libxcb-shape.so.0", "libxcb-shape0"),
    Need("libxcb-sync.so.1", "libxcb-sync1"),
    Need("libxcb-xfixes.so.0", "libxcb-xfixes0"),
    Need("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    Need("/usr/share/fonts/**/*.[ot]tf", "fonts-dejavu-core", "dejavu-sans-fonts"),
)
DOVECOT = Need("/usr/lib*/dovecot/imap", "dovecot-imapd", "dovecot")
TESTING = (
    DOVECOT,
    Need("procmail", "procmail", "procmail"),
    Need("Xvfb", "xvfb", "xorg-x11-server-Xvfb"),
    Need("xdotool", "xdotool", "xdotool"),
    Need("trayer", "trayer", "trayer"),
    Need("strace", "strace", "strace"),
    Need("thunderbird", "thunderbird", "thunderbird"),
)
KEYRING = (
    Need("dbus-daemon", "dbus-daemon", "dbus-daemon"),
    Need("dbus-send", "dbus-bin", "dbus-tools"),
    Need("gnome-keyring-daemon", "gnome-keyring", "gnome-keyring"),
)
BUILDING: tuple[Need, ...] = (
    Need("gcc", "gcc", "gcc"),
    Need("/usr/include/stdio.h", "libc6-dev", "glibc-devel"),
    Need("objdump", "binutils", "binutils"),
    Need("/usr/share/fonts/**/DejaVuSans.ttf", "fonts-dejavu-core", "dejavu-sans-fonts"),
)
if sys.base_prefix == "/usr":  # a system's own Python has its library and headers in other packages
    _VERSION = f"3.{sys.version_info.minor}"
    BUILDING += (
        Need(f"libpython{_VERSION}.so.1.0", f"libpython{_VERSION}"),
        Need(
            f"/usr/include/python{_VERSION}/Python.h", f"libpython{_VERSION}-dev", "python3-devel"
        ),
    )


def provide(*needs: Need) -> None:
    """What cannot be installed is named, and the caller goes on, as it may not need it all."""
    missing = [need for need in needs if sys.platform == "linux" and not need.is_met()]
    if not missing:
        return
    commands = _install_commands(missing)
    as_root = _as_root()
    if not commands or as_root is None:
        say("Please install these yourself: " + ", ".join(need.name for need in missing))
        for command in commands:
            say("As root, run: " + " ".join(command))
        return
    for command in commands:
        say("Installing system packages: " + " ".join(as_root + command))
        if command[-1] == "update":  # one stale repository need not stop the installation
            subprocess.call(as_root + command, stdout=sys.stderr)
        else:
            must_run(*as_root, *command)
    if DOVECOT in missing and Path("/run/systemd/system").exists():
        say("Turning off the Dovecot service that came with it: the tests start their own")
        must_run(*as_root, "systemctl", "disable", "--now", "dovecot.service")


def _install_commands(missing: list[Need]) -> list[list[str]]:
    if shutil.which("apt-get"):
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        packages = [need.debian for need in missing]
        return [[*apt, "update"], [*apt, "install", "--no-install-recommends", *packages]]
    if shutil.which("dnf"):
        packages = [need.fedora or f"{need.name}()(64bit)" for need in missing]
        return [["dnf", "install", "-y", *packages]]
    return []


def _as_root() -> list[str] | None:
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    return ["sudo"] if shutil.which("sudo") else None
