import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

PROJECT = Path(__file__).parents[2]

SHOW_RESOURCES = """
import json, resources
names = ("sample", "icons/hamlight.svg", "icons/ui/spam.svg", "style.qss")
paths = [*map(resources.path, names), resources.manual_folder() / "building.md"]
print(json.dumps([str(path) for path in paths if path.exists()]))
"""


def test_a_built_wheel_installs_and_works_outside_the_checkout(tmp_path):
    def run(*command, cwd=tmp_path):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    home = tmp_path / "environment"
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=PROJECT)
    run(sys.executable, "-m", "venv", "--without-pip", home)
    folders = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    python, hamlight = (Path(folders["scripts"], name) for name in ("python", "hamlight"))
    pip = (sys.executable, "-m", "pip", "--python", home)
    run(*pip, "install", "--no-index", "--no-deps", *tmp_path.glob("*.whl"))
    # This lends it our dependencies, but not the .pth file among them that leads to the checkout.
    Path(folders["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    found = json.loads(run(python, "-c", SHOW_RESOURCES))
    assert [Path(path).is_relative_to(home) for path in found] == [True] * 5
    imported = run(hamlight, "--library", "mail.db", "import", found[0], "--json")
    assert json.loads(imported)["added"] == 60
