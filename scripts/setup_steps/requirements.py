"""The systems for which every package in constraints.txt has a wheel. Old Pythons read this too."""

import platform
import sys
import sysconfig

OLDEST_PYTHON, NEWEST_PYTHON = "3.11", "3.15"
OLDEST_GLIBC = {"x86_64": "2.34", "aarch64": "2.39"}
OLDEST_MACOS = "14"


def unmet_requirement() -> str:
    """Why Hamlight cannot be installed here, or nothing if it can."""
    python = platform.python_version()
    if not _numbers(OLDEST_PYTHON) <= _numbers(python) <= _numbers(NEWEST_PYTHON):
        return _needs(f"a Python from {OLDEST_PYTHON} to {NEWEST_PYTHON}", python)
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return _needs("the usual build of Python", "a free-threaded one")
    if sys.maxsize < 2**32:
        return _needs("a 64-bit Python", "a 32-bit one")
    if platform.system() == "Darwin":
        macos = platform.mac_ver()[0]
        # A Python that was built for macOS 10 is told 10.16 by every later system.
        if macos != "10.16" and _numbers(macos) < _numbers(OLDEST_MACOS):
            return _needs(f"macOS {OLDEST_MACOS} or newer", macos)
    if platform.system() == "Linux":
        oldest = OLDEST_GLIBC.get(platform.machine())
        if not oldest:
            return _needs("an x86-64 or ARM64 processor", platform.machine())
        library, version = platform.libc_ver()
        if library != "glibc" or _numbers(version) < _numbers(oldest):
            found = f"glibc {version}" if library == "glibc" else "one with another C library"
            return _needs(f"a Linux with glibc {oldest} or newer", found)
    return ""


def _needs(wanted: str, found: str) -> str:
    return f"Hamlight needs {wanted}, and this is {found}."


def _numbers(version: str) -> "list[int]":
    return [int(part) for part in version.split(".")[:2]]
