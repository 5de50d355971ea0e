"""Arguments, file names and output in any script, whatever the system's own encoding."""

import json
import os
import subprocess
import sys

import pytest

from tests import mailbag

SUBJECT = "Grüße 中奖 счёт"


@pytest.fixture
def run(tmp_path):
    """Under an ASCII locale on Linux. On Windows, a pipe has the ANSI code page."""
    if sys.platform != "win32" and sys.version_info < (3, 13) and not __file__.isascii():
        pytest.skip("under this locale, this Python cannot read the checkout's path from a .pth")
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    environment.pop("PYTHONIOENCODING", None)
    launcher = [sys.executable, "-m", "app.launcher", "--library", "почта é.db"]

    def run(*arguments, status=0):
        done = subprocess.run(
            [*launcher, *arguments], cwd=tmp_path, env=environment, capture_output=True
        )
        assert done.returncode == status, done.stderr
        return (done.stdout + done.stderr).decode()

    return run


def test_mail_is_imported_found_and_printed_whole(run, tmp_path):
    (tmp_path / "信.eml").write_bytes(mailbag.message(SUBJECT))
    run("import", "信.eml")
    assert SUBJECT in run("list", "--search", "счёт")
    assert json.loads(run("list", "--json"))["source"].endswith("信.eml")
    assert (tmp_path / "почта é.db").exists()


def test_a_failure_names_its_file_whole(run):
    assert "没有.eml" in run("classify", "没有.eml", status=1)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has programs without a console")
def test_a_command_works_without_standard_streams(tmp_path, library):
    (tmp_path / "one.eml").write_bytes(mailbag.message(SUBJECT))
    start = (
        "import sys, app.launcher; sys.stdin = sys.stdout = sys.stderr = None; app.launcher.main()"
    )
    arguments = ["--library", "library.db", "import", "one.eml", "--json"]
    subprocess.run([sys.executable, "-c", start, *arguments], cwd=tmp_path, check=True)
    assert [row.subject for row in library.messages()] == [SUBJECT]
