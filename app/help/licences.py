"""Gathers the licence texts of the Python packages that Hamlight needs."""

import re
from importlib import metadata

from ..resources import path

_LICENCE_FILE = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice)", re.IGNORECASE)


def licence_text() -> str:
    """The licences of the other people's software in this copy of Hamlight."""
    # An executable holds no package metadata, so its build writes the text beforehand.
    written = path("licences/third-party.txt")
    return written.read_text(encoding="utf-8") if written.is_file() else package_notices()


def notice(title: str, text: str) -> str:
    return f"{title}\n{'=' * len(title)}\n\n{text.strip()}\n\n\n"


def package_notices() -> str:
    qt = notice("Qt", path("licences/qt.txt").read_text(encoding="utf-8"))
    return qt + "".join(map(package_notice, required_packages()))


def package_notice(package: metadata.Distribution) -> str:
    return notice(f"{package.name} {package.version}", _licence_of(package))


def required_packages() -> list[metadata.Distribution]:
    """Every installed package that Hamlight requires, directly or not, by name."""
    found: dict[str, metadata.Distribution] = {}
    waiting = list(metadata.requires("hamlight") or ())
    while waiting:
        requirement = waiting.pop()
        if "extra ==" in requirement:
            continue
        name = re.split(r"[^\w.-]", requirement, maxsplit=1)[0]
        # One that only another system needs is not installed, and so is not found.
        for package in metadata.distributions(name=name):
            if package.name.lower() not in found:
                found[package.name.lower()] = package
                waiting += package.requires or ()
    return [found[name] for name in sorted(found)]


def _licence_of(package: metadata.Distribution) -> str:
    texts = [
        file.read_text(encoding="utf-8")
        for file in package.files or ()
        if _LICENCE_FILE.search(file.as_posix())
    ]
    stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License")
    return "\n\n".join(texts or stated or ())
