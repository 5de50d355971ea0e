"""The licence text for everything in the executable."""

import platform
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from importlib import metadata
from pathlib import Path

from app.help.licences import notice, package_notice, package_notices
from bundling.contents import Entry

_SYSTEM_FOLDERS = ("/usr/lib/", "/usr/lib64/", "/usr/share/fonts/")
_DEBIAN_LICENCES = Path("/usr/share/common-licenses")


def third_party_text(files: list[Entry]) -> str:
    mypyc = package_notice(metadata.distribution("mypy"))  # compiled modules hold its runtime
    return package_notices() + mypyc + _python_notice() + _system_notices(files)


def _python_notice() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    text = next(Path(folder).glob("LICENSE*.txt")).read_text(encoding="utf-8")  # conda renames it
    return notice(f"Python {platform.python_version()}", text)


def _system_notices(files: list[Entry]) -> str:
    sources = [Path(source).resolve() for _, source, _ in files]
    borrowed = [path for path in sources if path.as_posix().startswith(_SYSTEM_FOLDERS)]
    if not borrowed:
        return ""
    names = "\n".join(sorted(path.name for path in borrowed))
    origin = platform.freedesktop_os_release()["PRETTY_NAME"]
    text = notice(
        "System libraries",
        f"These files are unmodified from {origin}, which publishes their source code. Where one "
        f"offers a choice of licences, Hamlight takes it under the one that is not the GPL.\n\n"
        f"{names}",
    )
    if shutil.which("dpkg-query"):
        sharing: dict[str, list[str]] = defaultdict(list)
        for package in _debian_packages(borrowed):
            sharing[Path("/usr/share/doc", package, "copyright").read_text("utf-8")].append(package)
        text += "".join(notice(", ".join(packages), terms) for terms, packages in sharing.items())
        for name in ("Apache-2.0", "LGPL-2.1"):  # those files cite these without quoting them
            text += notice(name, (_DEBIAN_LICENCES / name).read_text("utf-8"))
    return text


def _debian_packages(files: list[Path]) -> list[str]:
    # Debian records some files under /lib and some under /usr/lib, though the two are one folder.
    patterns = ["*/" + path.relative_to("/usr").as_posix() for path in files]
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    return sorted({line.partition(":")[0] for line in found.stdout.splitlines()})
