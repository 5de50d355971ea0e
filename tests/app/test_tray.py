"""The tray icon in a real tray, and starting at login."""

# ruff: noqa: F811
import configparser
import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from app.services.account_states import state_colour
from app.services.login_item import LoginItem
from tests.dovecot import JUNK, PASSWORD, dovecot, mail  # noqa: F401
from tests.nbcore.imap.syncing import Synced, spam
from tests.shipping.screen import HEIGHT, WIDTH, Screen, eventually

TRAY = (WIDTH - 48, HEIGHT - 48, WIDTH, HEIGHT)
KEYRING = f"""
from keyring.backends.null import Keyring as Null

class Keyring(Null):
    def get_password(self, service, username):
        return {PASSWORD!r}
"""


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    if not shutil.which("trayer"):
        pytest.skip("trayer is not installed")
    (tmp_path / "knowing.py").write_text(KEYRING, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "knowing.Keyring")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")  # or the user's own tray gets it
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with Screen(tmp_path) as screen:
        monkeypatch.setenv("DISPLAY", screen.display)
        corner = "--edge bottom --align right --widthtype pixel --width 48 --height 48"
        with subprocess.Popen(["trayer", *corner.split()], stderr=subprocess.DEVNULL) as tray:
            try:
                eventually(lambda: screen.pixels(*TRAY).any())
                yield screen
            finally:
                tray.kill()


def light(screen, state):
    colour = state_colour(state).getRgb()[:3]
    return np.argwhere(np.abs(screen.pixels(*TRAY) - colour).sum(axis=2) < 12)


def shows(screen, state):
    return len(light(screen, state)) > 8


def test_a_closed_window_goes_on_filtering_from_the_tray(desktop, trained, mail, command_line):
    account = Synced(trained, mail)
    account.sync()
    account.start_moving()
    mail.deliver(spam("First"))
    with subprocess.Popen(command_line) as program:
        try:
            eventually(lambda: mail.subjects(JUNK))
            desktop.focus("Hamlight")
            desktop.press("ctrl+w")
            desktop.focus("Stop filtering.")
            desktop.press("Return")
            eventually(lambda: not desktop.has_window("Hamlight"))
            eventually(lambda: shows(desktop, "filtering"))
            mail.deliver(spam("Second"))
            eventually(lambda: len(mail.subjects(JUNK)) == 2)
            trained.accounts.stop_moving(account.id)
            eventually(lambda: shows(desktop, "reading") and not shows(desktop, "filtering"))
            top, left = light(desktop, "reading")[0]
            desktop.click(TRAY[0] + left, TRAY[1] + top)
            desktop.focus("Hamlight")
            desktop.press("ctrl+q")
            assert program.wait(60) == 0
        finally:
            program.kill()

    desktop.click(0, 0)  # the pointer would hide the light
    account.start_moving()
    mail.deliver(spam("Third"))
    with subprocess.Popen([*command_line, "--tray"]) as program:
        try:
            eventually(lambda: len(mail.subjects(JUNK)) == 3 and shows(desktop, "filtering"))
            assert not desktop.has_window("Hamlight")
        finally:
            program.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="its paths are escaped otherwise")
def test_the_linux_login_item_keeps_an_awkward_path_as_one_word(tmp_path):
    item = LoginItem(Path('/mail/100% "my" $own.db'), "linux")
    item.turn(True)
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(Path(os.environ["XDG_CONFIG_HOME"], "autostart/hamlight.desktop"), "utf-8")
    ending = r'"--library" "/mail/100%% \\"my\\" \\$own.db" "--tray"'
    assert entry["Desktop Entry"]["Exec"].endswith(ending)
    item.turn(False)
    assert not item.is_on()


def test_the_macos_login_item_is_a_command_that_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    LoginItem(tmp_path / "my mail.db", "darwin").turn(True)
    (file,) = tmp_path.glob("Library/LaunchAgents/*.plist")
    agent = plistlib.loads(file.read_bytes())
    assert (agent["Label"], agent["RunAtLoad"]) == (file.stem, True)
    subprocess.run([*agent["ProgramArguments"], "reset", "--help"], check=True)
