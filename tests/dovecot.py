"""A real Dovecot on loopback, a user's other mail program, and a line that can be cut."""

import itertools
import os
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import keyring
import pytest
import trustme
from imapclient import IMAPClient
from keyring.backend import KeyringBackend

from nbcore.account_values import Server
from tests.dovecot_settings import write_settings

PROGRAM = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
PASSWORD = 'correct "hörse" battery'
JUNK = "Körbchen ✉"  # found by its mark alone
MAILBOX = '  mailbox "{}" {{\n    special_use = \\{}\n    auto = create\n  }}'
MARKS = {JUNK: "Junk", "Bin": "Trash", "Outgoing": "Sent", "Archive": "Archive", "Every": "All"}
USERS = 500


class Dovecot:
    """`capabilities` replaces what the server advertises once signed in. With `introspection`,
    the URL at which to check them, it takes OAuth tokens too."""

    def __init__(self, capabilities="", introspection=""):
        if not PROGRAM:
            pytest.skip("Dovecot is not installed (Debian's dovecot-imapd)")
        import grp
        import pwd

        # Not under pytest's folder, which only its owner can enter: Dovecot will not serve as root.
        self.root = Path(tempfile.mkdtemp(prefix="dovecot-"))
        self.root.chmod(0o755)
        as_root = os.getuid() == 0
        self.owner = pwd.getpwnam("dovecot") if as_root else pwd.getpwuid(os.getuid())
        (self.root / "home").mkdir()
        self.give(self.root / "home")
        authority = trustme.CA()
        self.certificate = self.root / "authority.pem"
        authority.cert_pem.write_to_path(self.certificate)
        issued = authority.issue_cert("127.0.0.1")
        issued.private_key_and_cert_chain_pem.write_to_path(self.root / "server.pem")
        users = "".join(f"user{n}@example.org:{{PLAIN}}{PASSWORD}\n" for n in range(USERS))
        (self.root / "users").write_text(users, encoding="utf-8")
        self.tls_port, self.starttls_port = free_ports(2)
        write_settings(
            PROGRAM,
            self.root,
            introspection,
            user=self.owner.pw_name,
            group=grp.getgrgid(self.owner.pw_gid).gr_name,
            login_user="dovenull" if as_root else self.owner.pw_name,
            capabilities=f"imap_capability = {capabilities}" if capabilities else "",
            mailboxes="\n".join(MAILBOX.format(*each) for each in MARKS.items()),
            tls_port=self.tls_port,
            starttls_port=self.starttls_port,
        )
        self._numbers = itertools.count()
        self._process = subprocess.Popen(
            [PROGRAM, "-F", "-c", self.root / "dovecot.conf"], process_group=0
        )

    def __enter__(self):
        while True:
            assert self._process.poll() is None, "Dovecot did not start"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.starttls_port)) == 0:
                    return self
            time.sleep(0.02)

    def __exit__(self, *details):
        os.killpg(self._process.pid, signal.SIGKILL)  # asked nicely, it lingers for seconds
        self._process.wait()
        shutil.rmtree(self.root, ignore_errors=True)

    def give(self, path):
        os.chown(path, self.owner.pw_uid, self.owner.pw_gid)

    def new_user(self):
        return MailProgram(self, f"user{next(self._numbers)}")


class MailProgram:
    """A user with an empty account, reading it in some other client."""

    def __init__(self, dovecot, name):
        self.dovecot = dovecot
        self.maildir = dovecot.root / "home" / name / "Maildir"
        self.server = Server(
            "127.0.0.1", f"{name}@example.org", dovecot.tls_port, "tls", str(dovecot.certificate)
        )
        context = ssl.create_default_context(cafile=dovecot.certificate)
        self.imap = IMAPClient("127.0.0.1", dovecot.tls_port, ssl_context=context, timeout=120)
        self.imap.plain_login(self.server.username, PASSWORD)

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.imap.logout()

    def deliver(self, *messages, folder="INBOX", flags=()):
        for raw in messages:
            self.imap.append(folder, raw, flags)

    def deliver_in_bulk(self, messages):
        self.imap.select_folder("INBOX")
        for number, raw in enumerate(messages):
            path = self.maildir / "cur" / f"{number}.bulk:2,"
            path.write_bytes(raw)
            self.dovecot.give(path)

    def contents(self, folder="INBOX"):
        """A sorted (subject, flags) for each message, deleted or not."""
        self.imap.select_folder(folder, readonly=True)
        found = self.imap.fetch(self.imap.search("ALL"), ["ENVELOPE", "FLAGS"]).values()
        return sorted(
            (
                each[b"ENVELOPE"].subject.decode(),
                sorted(flag.decode() for flag in each[b"FLAGS"] if flag != b"\\Recent"),
            )
            for each in found
        )

    def subjects(self, folder="INBOX"):
        return [subject for subject, _ in self.contents(folder)]

    def find(self, subject, folder):
        self.imap.select_folder(folder)
        uids = self.imap.search(["SUBJECT", subject])
        assert uids, f"{subject} is not in {folder}"
        return uids

    def move(self, subject, source, target):
        uids = self.find(subject, source)
        self.imap.copy(uids, target)
        self.delete(subject, source)

    def delete(self, subject, folder):
        self.imap.delete_messages(self.find(subject, folder))
        self.imap.expunge()

    def flag(self, subject, flag, folder="INBOX"):
        self.imap.add_flags(self.find(subject, folder), [flag])

    def renumber(self, folder):
        """Give a folder a new UIDVALIDITY, as a server's migration does."""
        old = self.imap.select_folder(folder)[b"UIDVALIDITY"]
        self.imap.select_folder("Bin")
        command = ["doveadm", "-c", self.dovecot.root / "dovecot.conf", "mailbox", "update"]
        options = ["-u", self.server.username, "--uid-validity", str(old + 1000), folder]
        subprocess.run([*command, *options], check=True)


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


@contextmanager
def line_cut_at(connection, step, answered):
    """Cut the line at the `step`th command that changes mail: before the server has it, or
    (`answered`) once the server has obeyed but before its answer is read. Yields those sent."""
    imap = connection._client._imap
    send, sent = imap.send, []

    def cutting_send(data):
        words = data.split()
        if {b"STORE", b"COPY", b"MOVE", b"EXPUNGE"} & set(words[1:3]):
            sent.append(data)
            if len(sent) == step:
                if answered:
                    send(data)
                    while not imap.readline().startswith(words[0]):
                        pass
                connection.interrupt()
                if answered:
                    return
        send(data)

    imap.send = cutting_send
    yield sent


class MemoryKeyring(KeyringBackend):
    priority = 0.1

    def __init__(self):
        super().__init__()
        self.passwords = {}

    def get_password(self, service, username):
        return self.passwords.get((service, username))

    def set_password(self, service, username, password):
        self.passwords[service, username] = password

    def delete_password(self, service, username):
        del self.passwords[service, username]


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def mail(dovecot):
    with dovecot.new_user() as program:
        yield program


@pytest.fixture(autouse=True)
def memory_keyring(monkeypatch):
    """No test may touch the real keyring. Commands, in their own processes, have none."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    ring = MemoryKeyring()
    keyring.set_keyring(ring)
    return ring
