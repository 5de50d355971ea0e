"""The program without a console. Nothing here can click, so its window is drawn off the screen."""

import os
import subprocess
import sys

import pytest

from nbcore import recovery
from tests import mailbag
from tests.nbcore.recovery import harm
from tests.shipping.screen import eventually

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has hamlightw.exe")


@pytest.fixture
def hamlightw(executable):
    return [executable.program.with_name("hamlightw.exe"), "--library", executable.library]


def test_its_window_opens_an_old_library_and_a_second_launch_gives_way(executable, hamlightw):
    harm.sample(executable.library)
    environment = os.environ | executable.environment | {"QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen(hamlightw, env=environment) as window:
        try:
            eventually(lambda: not recovery.is_outdated(executable.library))
            subprocess.run(hamlightw, env=environment, check=True, timeout=120)
            assert window.poll() is None
        finally:
            window.kill()
    executable.run("check")


def test_its_workers_parse_a_large_mailbox(executable, hamlightw):
    (executable.home / "mbox").write_bytes(mailbag.mbox(mailbag.spam(3000)))
    subprocess.run([*hamlightw, "import", executable.home / "mbox"], check=True, timeout=300)
    assert executable.json("stats")[0]["messages"] == 3000
