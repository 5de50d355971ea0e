"""The scripts stop with one plain sentence where the packages could not be installed."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
DEBIAN = {
    "python_version": "3.11.2",
    "system": "Linux",
    "machine": "x86_64",
    "libc_ver": ("glibc", "2.36"),
}


@pytest.mark.parametrize(
    ("system", "said"),
    [
        ({}, ""),
        ({"python_version": "3.15.0rc1", "libc_ver": ("glibc", "2.34")}, ""),
        ({"python_version": "3.9.18"}, "a Python from 3.11 to 3.15, and this is 3.9.18"),
        ({"python_version": "3.16.0"}, "a Python from 3.11 to 3.15, and this is 3.16.0"),
        ({"libc_ver": ("glibc", "2.31")}, "glibc 2.34 or newer, and this is glibc 2.31"),
        ({"libc_ver": ("", "")}, "another C library"),
        ({"machine": "aarch64"}, "glibc 2.39 or newer"),
        ({"machine": "riscv64"}, "and this is riscv64"),
        ({"system": "Darwin", "mac_ver": ("13.7.1",)}, "macOS 14 or newer, and this is 13.7.1"),
        ({"system": "Darwin", "mac_ver": ("14.0",)}, ""),
        ({"system": "Windows"}, ""),
    ],
)
def test_a_system_without_wheels_is_told_what_it_lacks(system, said):
    answers = [f"platform.{name} = lambda: {value!r}" for name, value in (DEBIAN | system).items()]
    program = "\n".join(["import platform", *answers, "import setup_steps"])
    command = [sys.executable, "-B", "-E", "-c", program]
    done = subprocess.run(command, cwd=SCRIPTS, capture_output=True, text=True)
    assert said in done.stderr
    assert (done.returncode, len(done.stderr.splitlines())) == ((1, 1) if said else (0, 0))
