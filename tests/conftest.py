import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import nbcore
from nbcore import Library
from tests import mailbag

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """On Linux the scripts install every program, so in CI a missing one is a failure."""
    report = yield
    in_ci = os.environ.get("CI") == "true" and sys.platform == "linux"
    if in_ci and report.skipped and "not installed" in str(report.longrepr):
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library.db") as opened:
        yield opened


@pytest.fixture
def trained(library):
    """30 labelled spam, 30 labelled ham, and 20 of each that are unlabelled."""
    mailbag.add(library, mailbag.spam(30), "spam")
    mailbag.add(library, mailbag.ham(30), "ham")
    mailbag.add(library, mailbag.spam(20, start=30) + mailbag.ham(20, start=30))
    return library


@pytest.fixture
def command_line(tmp_path):
    """How to start the command on the same file that `library` opens."""
    return [sys.executable, "-m", "app.launcher", "--library", str(tmp_path / "library.db")]


@pytest.fixture(autouse=True)
def _checkout_on_path(monkeypatch):
    """Commands run the same nbcore as the tests, which may be the compiled one."""
    for folder in (ROOT, Path(nbcore.__file__).parents[1]):
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONSAFEPATH", "1")


@pytest.fixture
def hamlight(command_line):
    """Runs a command. Output is text, unless `input` is bytes."""

    def run(*arguments, input="", **options):
        encoding = None if isinstance(input, bytes) else "utf-8"
        return subprocess.run(
            [*command_line, *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding=encoding,
            **options,
        )

    return run


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("other people's mail, in ../shared, is absent")
    return folder
