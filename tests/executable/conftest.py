"""Runs what scripts/build made, with no Python on PATH and, on Linux, no network.

With HAMLIGHT_ROOT set, as scripts/prove sets it, the executable runs inside that minimal system.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
ROOT = os.environ.get("HAMLIGHT_ROOT")
PATIENCE_SECONDS = 300


class Executable:
    def __init__(self, program, home, shared):
        self.program, self.home, self._shared = program, home, shared
        self.library = home / "mon courrier é.db"
        self.environment = {"HOME": str(home), "PATH": str(home / "no programs")}

    def command(self, *arguments, loopback=False):
        line = [self.program, "--library", self.library, *arguments]
        if sys.platform != "linux":
            return line
        line = ["/usr/bin/env", "-i", *map("=".join, self.environment.items()), *line]
        if ROOT:
            line = [PROJECT / "scripts/enter-root", ROOT, self._shared, *line]
        privilege = ["--map-root-user"] if os.geteuid() else []
        return line if loopback else ["unshare", *privilege, "--net", *line]

    def run(self, *arguments, given=b"", loopback=False):
        done = subprocess.run(
            self.command(*arguments, loopback=loopback),
            input=given,
            capture_output=True,
            env=None if sys.platform == "linux" else os.environ | self.environment,
            timeout=PATIENCE_SECONDS,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout

    def json(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments, "--json").splitlines()]


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """The program from the newest archive, under a path with spaces and accents."""
    archives = [*PROJECT.glob("dist/hamlight-*.tar.gz"), *PROJECT.glob("dist/hamlight-*.zip")]
    assert archives, "run scripts/build first"
    folder = tmp_path_factory.mktemp("application") / "Boîte à courrier"
    shutil.unpack_archive(max(archives, key=os.path.getmtime), folder)
    inside = {"darwin": "Hamlight.app/Contents/MacOS/hamlight", "win32": "hamlight/hamlight.exe"}
    return folder / inside.get(sys.platform, "hamlight/hamlight")


@pytest.fixture
def executable(unpacked, tmp_path, tmp_path_factory):
    return Executable(unpacked, tmp_path, tmp_path_factory.getbasetemp())
