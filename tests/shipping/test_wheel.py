import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest

PROJECT = Path(__file__).parents[2]

SHOW_RESOURCES = """
import json
from hamlight.app import application, resources
names = ("sample", "icons/hamlight.svg", "icons/ui/spam.svg", "style.qss")
paths = [*map(resources.path, names), resources.MANUAL / "building.md"]
print(json.dumps([str(path) for path in paths if path.exists()]))
"""


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def build(kind, folder):
    build = f"import sys, hatchling.build; hatchling.build.build_{kind}(sys.argv[1])"
    run(sys.executable, "-c", build, folder, cwd=PROJECT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def test_the_wheel_holds_two_packages(tmp_path):
    with ZipFile(build("wheel", tmp_path)) as wheel:
        tops = {name.partition("/")[0] for name in wheel.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"hamlight", "nbcore"}


@pytest.mark.parametrize("kind", ["wheel", "editable"])
def test_it_installs_and_works_beside_a_users_own_app_and_resources(tmp_path, kind):
    reads_ansi = sys.platform == "win32" and sys.version_info < (3, 13)
    if kind == "editable" and reads_ansi and not str(PROJECT).isascii():
        pytest.skip("this Python cannot read the checkout's path from a .pth file")
    home = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", home, cwd=tmp_path)
    folders = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python, hamlight = (Path(folders["scripts"], name) for name in ("python", "hamlight"))
    for name in ("app", "resources"):
        Path(folders["purelib"], name).mkdir()
        Path(folders["purelib"], name, "__init__.py").write_text("OWNER = 'user'")
    pip = (sys.executable, "-m", "pip", "--python", home)
    run(*pip, "install", "--no-index", "--no-deps", build(kind, tmp_path), cwd=tmp_path)
    # This lends it our dependencies, but not the .pth file among them that leads to the checkout.
    Path(folders["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    owners = "import app, resources; print(app.OWNER, resources.OWNER)"
    assert run(python, "-c", owners, cwd=tmp_path).split() == ["user", "user"]
    found = json.loads(run(python, "-c", SHOW_RESOURCES, cwd=tmp_path))
    root = home if kind == "wheel" else PROJECT
    assert [Path(path).is_relative_to(root) for path in found] == [True] * 5
    imported = run(hamlight, "--library", "mail.db", "import", found[0], "--json", cwd=tmp_path)
    assert json.loads(imported)["added"] == 60
