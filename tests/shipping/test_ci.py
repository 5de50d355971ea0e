import os
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems lack the programs")
@pytest.mark.parametrize(("ci", "outcome"), [("true", "1 error"), ("", "1 skipped")])
def test_a_missing_program_is_a_failure_only_in_ci(ci, outcome):
    test = "tests/shipping/test_offline.py"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", test, "-k", "would_notice"]
    environment = os.environ | {"CI": ci, "PATH": ""}
    done = subprocess.run(command, cwd=PROJECT, env=environment, capture_output=True, text=True)
    assert "strace is not installed" in done.stdout
    assert outcome in done.stdout
