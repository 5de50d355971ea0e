# PyInstaller's recipe for the standalone application. Run it with scripts/build.

import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

PROJECT = Path(SPECPATH)
BUNDLING = PROJECT / "scripts" / "bundling"
sys.path[:0] = [str(PROJECT), str(PROJECT / "scripts")]

from bundling import contents, credits

LINUX, WINDOWS, MACOS = (sys.platform == name for name in ("linux", "win32", "darwin"))
ICON = (
    None if LINUX else str(PROJECT / "resources/icons" / f"hamlight.{'ico' if WINDOWS else 'icns'}")
)

datas = [(PROJECT / name, name) for name in ("resources", "docs")] + copy_metadata("hamlight")
datas += collect_data_files("publicsuffixlist", includes=["*.dat"])
if LINUX:
    font = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"))
    datas += [(font, "fonts"), (BUNDLING / "fonts.conf", "fonts")]

analysis = Analysis(
    [str(BUNDLING / "entry.py")],
    pathex=[str(PROJECT)],
    datas=[(str(source), str(folder)) for source, folder in datas],
    # Much is imported by name, and only when it is needed.
    hiddenimports=collect_submodules("nbcore") + collect_submodules("app"),
    excludes=contents.UNUSED_MODULES,
    runtime_hooks=[str(BUNDLING / "linux_startup.py")] if LINUX else [],
)
# The analysis reads the source, since it cannot see what a compiled module imports.
modules, compiled = contents.choose_modules(analysis.pure)
binaries, datas = contents.choose(analysis.binaries + compiled, analysis.datas)

licences = PROJECT / "build" / "third-party.txt"
licences.write_text(credits.third_party_text(binaries + datas), encoding="utf-8")
datas.append(("resources/licences/third-party.txt", str(licences), "DATA"))
if LINUX:
    binaries = contents.shrink(binaries, PROJECT / "build" / "shrunk")

code = [PYZ(modules), analysis.scripts]
programs = [EXE(*code, name="hamlight", icon=ICON, exclude_binaries=True, console=not MACOS)]
if (
    WINDOWS
):  # a program there has either a console for the commands, or no console behind its window
    programs.append(EXE(*code, name="hamlightw", icon=ICON, exclude_binaries=True, console=False))
folder = COLLECT(*programs, binaries, datas, name="hamlight")

if MACOS:
    BUNDLE(
        folder,
        name="Hamlight.app",
        icon=ICON,
        bundle_identifier="app.hamlight.Hamlight",
        version=metadata.version("hamlight"),
        info_plist={"LSApplicationCategoryType": "public.app-category.productivity"},
    )
if "--one-file" in sys.argv:
    EXE(*code, binaries, datas, name="hamlight-single", icon=ICON)
