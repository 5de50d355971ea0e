"""The real Thunderbird, without a screen, driven through its Marionette port.

    with loopback_only(), Dovecot() as dovecot, dovecot.new_user() as phone:
        with Thunderbird(tmp_path, phone) as thunderbird:
            thunderbird.do("fetch", "INBOX")

`do` calls a function of actions.js, `run` any script, and `command` any Marionette command.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.dovecot import PASSWORD, free_ports

PROGRAM = shutil.which("thunderbird")
ACTIONS = Path(__file__).with_name("actions.js").read_text(encoding="utf-8")
STORES = {"mbox": "berkeleystore", "maildir": "maildirstore"}
PATIENCE = 90  # seconds


class Thunderbird:
    """It has the IMAP account of `user`, a Dovecot `MailProgram`, and Local Folders."""

    def __init__(self, home, user, store="mbox"):
        if not PROGRAM:
            pytest.skip("Thunderbird is not installed (Debian's thunderbird)")
        self.home, self.profile = home, home / "abcd1234.default"
        self.profile.mkdir(parents=True, exist_ok=True)
        (self._port,) = free_ports(1)
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in preferences(user, store, self._port).items()
        )
        (self.profile / "user.js").write_text("".join(lines), encoding="utf-8")

    def __enter__(self):
        # Reopening a folder would ask for the password before there is a way to give it.
        (self.profile / "session.json").unlink(missing_ok=True)
        environment = {
            "HOME": str(self.home),
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "PYTHONPATH": str(Path(__file__).parents[2]),  # for the add-on's host
            "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS": "1",
        }
        with (self.home / "thunderbird.log").open("ab") as log:
            self._process = subprocess.Popen(
                [PROGRAM, "--headless", "--marionette", "--no-remote", "--profile", self.profile],
                env=environment,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        try:
            self._line = self._connect()
            self._receive()  # its greeting
            self.command("WebDriver:NewSession")
            self.command("WebDriver:SetTimeouts", script=PATIENCE * 500)
            self.command("Marionette:SetContext", value="chrome")
            self.do("signIn", PASSWORD)
        except BaseException:
            self._kill()
            raise
        return self

    def __exit__(self, failure, *details):
        try:
            if not failure:
                self.command("Marionette:Quit", flags=["eForceQuit"])
                self._process.wait(PATIENCE)
        finally:
            self._line.close()
            self._kill()

    @property
    def pid(self):
        return self._process.pid

    def do(self, action, *arguments):
        return self.run(f"return {action}(...arguments);", *arguments)

    def run(self, script, *arguments):
        """Run JavaScript with Thunderbird's own privileges. A promise is waited for."""
        done = self.command("WebDriver:ExecuteScript", script=ACTIONS + script, args=arguments)
        return done["value"]

    def on_page(self, script, *arguments):
        """Run JavaScript in the add-on's own page, which must be open."""
        return self.do("onPage", script, arguments)

    def command(self, name, **parameters):
        request = json.dumps([0, 1, name, parameters]).encode()
        self._line.write(b"%d:%b" % (len(request), request))
        self._line.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result

    def _receive(self):
        length = b""
        while (digit := self._line.read(1)) != b":":
            assert digit, "Thunderbird hung up"
            length += digit
        return json.loads(self._line.read(int(length)))

    def _connect(self):
        deadline = time.monotonic() + PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            with (
                suppress(ConnectionRefusedError),
                socket.create_connection(("127.0.0.1", self._port), PATIENCE) as line,
            ):
                return line.makefile("rwb")
            time.sleep(0.05)
        pytest.fail(f"Thunderbird did not start: see {self.home / 'thunderbird.log'}")

    def _kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


def preferences(user, store, port):
    store = f"@mozilla.org/msgstore/{STORES[store]};1"
    return {
        "marionette.port": port,
        "network.manage-offline-status": False,  # loopback alone would count as offline
        "offline.autoDetect": False,
        "offline.send.unsent_messages": 2,  # never, and without asking
        "mail.shell.checkDefaultClient": False,
        "mailnews.start_page.enabled": False,
        "mailnews.database.global.indexer.enabled": False,
        "mail.biff.show_alert": False,
        "mail.biff.play_sound": False,
        "mail.prompt_purge_threshold": False,
        "devtools.console.stdout.chrome": True,
        "devtools.console.stdout.content": True,
        "mail.serverDefaultStoreContractID": store,
        "mail.accountmanager.accounts": "account1,account2",
        "mail.accountmanager.defaultaccount": "account1",
        "mail.accountmanager.localfoldersserver": "server2",
        "mail.account.account1.server": "server1",
        "mail.account.account1.identities": "id1",
        "mail.account.account2.server": "server2",
        "mail.identity.id1.useremail": user.server.username,
        "mail.server.server1.type": "imap",
        "mail.server.server1.hostname": "127.0.0.1",
        "mail.server.server1.port": user.dovecot.starttls_port,
        "mail.server.server1.userName": user.server.username,
        "mail.server.server1.storeContractID": store,
        "mail.server.server1.login_at_startup": False,
        "mail.server.server1.check_new_mail": False,
        "mail.server.server1.use_idle": False,
        "mail.server.server1.using_subscription": False,
        "mail.server.server1.autosync_offline_stores": False,  # `fetch` downloads
        "mail.server.server2.type": "none",
        "mail.server.server2.hostname": "Local Folders",
        "mail.server.server2.userName": "nobody",
        "mail.server.server2.storeContractID": store,
    }
