"""strace sees every process and thread, Qt's and the workers' included."""

import shutil
import subprocess
import sys

import pytest

from app import resources
from tests import mailbag
from tests.shipping.screen import Screen

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")


class Tracer:
    def __init__(self, home):
        self._home = home
        self._log = home / "sockets.log"

    def traced(self, *command, display=""):
        strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=socket", "-A"]
        clean = ["env", "-i", f"HOME={self._home}", f"DISPLAY={display}", "LANG=C.UTF-8"]
        return [*strace, "-o", self._log, *clean, *command]

    def run(self, *command, given=b""):
        subprocess.run(self.traced(*command), input=given, stdout=subprocess.DEVNULL, check=True)

    def network_sockets(self):
        return [line for line in self._log.read_text().splitlines() if "AF_INET" in line]


@pytest.fixture
def tracer(tmp_path):
    return Tracer(tmp_path)


def test_the_tracer_would_notice_a_child_process_making_a_socket(tracer):
    tracer.run("/bin/sh", "-c", '"$0" -c "import socket; socket.socket()" & wait', sys.executable)
    assert len(tracer.network_sockets()) == 1


def test_a_whole_run_with_no_account_makes_no_network_socket(tracer, command_line, tmp_path):
    body = '<img src="http://127.0.0.1/seen.png"><a href="http://localhost/">Claim</a> your prize'
    newest = mailbag.message("Images", body, hour=10**5, content_type="text/html")
    (tmp_path / "spam.mbox").write_bytes(mailbag.mbox([*mailbag.spam(600), newest]))
    tracer.run(*command_line, "import", tmp_path / "spam.mbox", "--label", "spam")
    tracer.run(*command_line, "import", resources.path("sample"))
    for command in ("mark ham 602", "list --text", "explain 601", "check"):
        tracer.run(*command_line, *command.split())
    tracer.run(*command_line, "classify", given=newest)

    with (
        Screen(tmp_path) as screen,
        screen.running(tracer.traced(*command_line, display=screen.display)),
    ):
        screen.press("j", "h", "k", "ctrl+z")
        screen.visit_everything()
    assert list(tmp_path.rglob("errors.log")) == []
    assert tracer.network_sockets() == []
