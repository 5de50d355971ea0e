import shutil
import subprocess

import pytest

from tests import dovecot, mailbag
from tests.shipping.screen import eventually

pytestmark = pytest.mark.skipif(
    not shutil.which("gnome-keyring-daemon"), reason="GNOME Keyring is not installed"
)

# A bus of our own that starts no services, so that the user's keyring is never reached.
BUS = """<busconfig><listen>{address}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@pytest.fixture
def keyring(executable, tmp_path_factory):
    home = tmp_path_factory.mktemp("keys")
    address = f"unix:path={home}/bus"
    (home / "bus.conf").write_text(BUS.format(address=address))
    executable.environment["DBUS_SESSION_BUS_ADDRESS"] = address
    clean = ["env", "-i", f"HOME={home}", f"DBUS_SESSION_BUS_ADDRESS={address}"]
    secrets = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
    bus = subprocess.Popen([*clean, "dbus-daemon", "--nofork", f"--config-file={home}/bus.conf"])
    eventually((home / "bus").exists)
    daemon = subprocess.Popen([*clean, *secrets], stdin=subprocess.PIPE)
    with daemon.stdin:
        daemon.stdin.write(b"the keyring's own password")
    ask = ["dbus-send", f"--bus={address}", "--print-reply", "--dest=org.freedesktop.secrets"]
    ask += ["/org/freedesktop/secrets/collection/login", "org.freedesktop.DBus.Properties.GetAll"]
    ask += ["string:org.freedesktop.Secret.Collection"]
    eventually(lambda: subprocess.run(ask, capture_output=True).returncode == 0)
    yield
    for process in (daemon, bus):
        process.terminate()
        process.wait()


def test_it_keeps_a_password_in_the_keyring_and_syncs_with_it(executable, keyring):
    with dovecot.Dovecot() as running, running.new_user() as user:
        user.deliver(*mailbag.ham(3))
        server = user.server
        certificate = shutil.copy(running.certificate, executable.home)
        options = ["--port", str(server.port), "--certificate", certificate, "--password-stdin"]
        account = ["account", "add", server.host, server.username, *options]
        said = executable.run(*account, given=dovecot.PASSWORD.encode(), loopback=True)
        assert b"no system keyring" not in said
        executable.run("sync", loopback=True)
    assert executable.json("stats")[0]["messages"] == 3
