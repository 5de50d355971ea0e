"""Which files go into the executable."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports, resolve_library_path

from bundling import compiling, icu

# PyInstaller's name for a file: where it goes, where it comes from, and its kind.
Entry = tuple[str, str, str]

UNUSED_MODULES = [
    "readline",  # GPL
    "dbm",  # links to GDBM, which is GPL
    "_curses",
    "_pydecimal",  # a second copy of decimal, for Pythons without the one in C
    "hypothesis",
    "multiprocessing",
    "mypy",
    "numpy.f2py",
    "numpy.fft",
    "numpy.polynomial",
    "numpy.testing",
    "pydoc",
    "pydoc_data",
    "psutil",
    "pytest",
    "scipy",
    "setuptools",
    "sqlite3",  # the library uses the SQLite inside apsw
    "threadpoolctl",
    "tkinter",
    "zstandard._cffi",  # a second copy of its C back end, for PyPy
    "PySide6.QtDBus",
    "PySide6.QtOpenGL",
    "PySide6.QtTest",
]

# Rich brings Pygments, with a lexer for every language, though it never colours code here.
_LEXERS = re.compile(r"pygments\.(lexers|formatters)\.(?!_mapping)")
_QT_PLUGINS = re.compile(
    r"/(platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)|styles/|iconengines/"
    r"|imageformats/(lib)?q(svg|ico|jpeg|gif)\.|platformthemes/libqxdgdesktopportal"
    r"|platforminputcontexts/lib(compose|ibus)|wayland-decoration-client/"
    r"|wayland-shell-integration/libxdg-shell)"
)
_UNUSED_FILES = re.compile(
    r"/translations/|opengl32sw|dist-info/(?!METADATA|entry_points)|__pycache__|\.(c|h|pxd|pxi|pyi|pyx)$"
    r"|docs/screenshot\.png"  # only the README shows it
)
# Every Linux has these, and an older copy would break the libraries of a newer system.
_FROM_THE_SYSTEM = re.compile(r"lib(stdc\+\+|gcc_s)\.so")
# PyInstaller leaves these to the system for the sake of graphics drivers, which we never load.
_ALSO_BUNDLED = ("libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1")
# Not every library: strip breaks some whose wheels were patched after linking, as NumPy's were.
_WITH_SYMBOLS = re.compile(
    r"libpython|lib-dynload|zstandard|pypff|cryptography|selectolax|apsw|chardet|mypyc"
    r"|libicu(uc|i18n)|numpy/random|_cffi_backend|nbcore"
)
_UNDER_THE_GPL = re.compile(
    r"readline|gdbm|virtualkeyboard|Qt6?(Charts|Graphs|DataVis|Quick3D|Lottie|WaylandCompositor)",
    re.IGNORECASE,
)


def choose(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Drops unused Qt plugins, then every library that only they needed."""
    binaries = [entry for entry in binaries if _is_wanted(entry)]
    if sys.platform == "linux":
        binaries += [(name, resolve_library_path(name), "BINARY") for name in _ALSO_BUNDLED]
    binaries = _reachable(binaries)
    datas = [entry for entry in datas if _is_wanted(entry)]
    if refused := [name for name, _, _ in binaries if _UNDER_THE_GPL.search(name)]:
        sys.exit(f"These are under the GPL, and must not ship: {', '.join(refused)}")
    return binaries, datas


def choose_modules(modules: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Those that stay Python, and the extensions that take the place of the others."""
    paths = compiling.extensions()
    compiled = {".".join(path.parts).partition(path.suffixes[0])[0] for path in paths}
    return (
        [each for each in modules if each[0] not in compiled and not _LEXERS.match(each[0])],
        [(str(path), str(compiling.FOLDER / path), "EXTENSION") for path in paths],
    )


def shrink(binaries: list[Entry], folder: Path) -> list[Entry]:
    """Puts smaller copies, made in `folder`, in the place of Linux libraries that allow it."""
    folder.mkdir(parents=True, exist_ok=True)
    shrunk = []
    for name, source, kind in binaries:
        if "libicudata" in name:
            source = str(icu.write_small_copy(Path(source), folder))
        elif _WITH_SYMBOLS.search(name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)  # many are called __init__
            source = str(shutil.copy(source, folder / name))
            subprocess.run(["strip", "--strip-unneeded", source], check=True)
        shrunk.append((name, source, kind))
    return shrunk


def _is_wanted(entry: Entry) -> bool:
    name = Path(entry[0]).as_posix()
    if entry[2] == "SYMLINK" and sys.platform == "linux":
        return False  # these libraries find each other by their own search paths
    if name.startswith("PySide6/") and "/plugins/" in name:
        return bool(_QT_PLUGINS.search(name))
    return not (_UNUSED_FILES.search(name) or _FROM_THE_SYSTEM.match(name))


def _reachable(binaries: list[Entry]) -> list[Entry]:
    if sys.platform != "linux":  # elsewhere, packages also load libraries that they do not link to
        return [entry for entry in binaries if not re.search(r"Qt6?(Qml|Quick|Virtual)", entry[0])]
    loaded = [
        entry
        for entry in binaries
        if entry[2] == "EXTENSION" or "/plugins/" in entry[0] or "libpython" in entry[0]
    ]
    linked = {name for _, source, _ in loaded for name, _ in get_imports(source)}
    return [entry for entry in binaries if entry in loaded or Path(entry[0]).name in linked]
