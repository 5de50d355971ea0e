"""Installing, and the host as a process that is started as Thunderbird starts it."""

import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock
from zipfile import ZipFile

import pytest

from nbcore.account_values import Server
from nbcore.thunderbird import ADDON_ID, HOST_NAME, installing
from nbcore.thunderbird.link import MAX_FRAME_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they would register for real")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "Ana's home é"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return home


@pytest.fixture
def manifest(home, library):
    installing.install(library.path)
    return home / f".mozilla/native-messaging-hosts/{HOST_NAME}.json"


def start(manifest, addon=ADDON_ID):
    line = [json.loads(manifest.read_text())["path"], manifest, addon]
    return subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def send(host, data):
    host.stdin.write(len(data).to_bytes(4, sys.byteorder) + data)
    host.stdin.flush()


def receive(host):
    """The next frame that matters, from a host whose Thunderbird has no accounts."""
    while True:
        frame = json.loads(host.stdout.read(int.from_bytes(host.stdout.read(4), sys.byteorder)))
        if frame["kind"] == "command":
            send(host, b'{"kind": "answer", "id": %d, "result": []}' % frame["id"])
        elif frame["kind"] != "trouble":
            return frame


def test_it_refuses_bad_frames_and_goes_on_until_it_is_uninstalled(trained, manifest):
    bad = [b"", b"{", b"[]", b'"\xff"', b'{"kind": "reset"}', b'{"kind": "stop", "id": "1"}']
    bad += [b'{"kind": "answer", "id": 0, "result": ' + b"[" * 100_000, bytes(MAX_FRAME_BYTES + 1)]
    with start(manifest) as host:
        for frame in bad:
            send(host, frame)
            assert receive(host)["kind"] == "refused"
        send(host, b'{"kind": "stop", "id": 6, "account": 9}')
        assert receive(host) == {"kind": "reply", "id": 6, "error": "There is no account 9."}
        send(host, b'{"kind": "overview", "id": 7}')
        assert receive(host)["result"]["spam"] == 30
        installing.uninstall(trained)
        assert receive(host) == {"kind": "uninstalled"}
        assert host.wait(60) == 0
    assert trained.check() == []


def test_it_ends_when_thunderbird_hangs_up_in_mid_frame(manifest):
    with start(manifest) as host:
        host.communicate(b"\x40\0\0\0{", timeout=60)
    assert host.returncode == 0


def test_it_answers_no_other_addon(manifest):
    assert json.loads(manifest.read_text())["allowed_extensions"] == [ADDON_ID]
    with start(manifest, "other@example.org") as host:
        assert host.communicate(timeout=60)[0] == b""
    assert host.returncode == 1


def test_it_says_why_a_library_cannot_be_opened(home, manifest):
    (home / "notes.db").write_text("This is no library.")
    installing.install(home / "notes.db")
    with start(manifest) as host:
        assert "notes.db" in json.loads(host.stdout.read()[4:])["text"]


def test_the_commands_install_and_uninstall(hamlight, home, library):
    (home / "snap/thunderbird").mkdir(parents=True)
    _, addon, warning = hamlight("thunderbird", "install").stdout.splitlines()
    assert "Snap" in warning
    with ZipFile(addon) as packed:
        described = json.loads(packed.read("manifest.json"))
        assert {*described["background"]["scripts"], "hamlight.svg"} <= set(packed.namelist())
    assert described["browser_specific_settings"]["gecko"]["id"] == ADDON_ID
    library.accounts.add(Server("account1", "bo@example.net", sign_in="thunderbird"))
    hamlight("thunderbird", "uninstall")
    assert [path for path in home.rglob("*") if path.is_file()] == []
    assert library.accounts.all() == []


def test_no_command_connects_to_its_accounts(hamlight, library):
    library.accounts.add(Server("account1", "bo@example.net", sign_in="thunderbird"))
    assert "bo@example.net (Thunderbird)" in hamlight("status").stdout
    assert hamlight("sync").returncode == 0
    assert "never connects" in hamlight("account", "test", "1").stderr


def test_where_it_registers_on_macos_and_windows(home, library, monkeypatch):
    registry = MagicMock()
    monkeypatch.setitem(sys.modules, "winreg", registry)
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", "darwin")
        installing.install(library.path)
        patched.setattr(sys, "platform", "win32")
        installing.install(home / "100%.db")
    assert (home / f"Library/Mozilla/NativeMessagingHosts/{HOST_NAME}.json").exists()
    _, key, _, manifest = registry.SetValue.call_args.args
    assert key == rf"Software\Mozilla\NativeMessagingHosts\{HOST_NAME}"
    starter = Path(json.loads(Path(manifest).read_text())["path"])
    assert starter.read_text().endswith('100%%.db" "thunderbird" "host" %*\n')
