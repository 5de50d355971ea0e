import logging
import queue
import select
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from nbcore.account_values import AccountError, NoPasswordError, PasswordError, Server
from nbcore.imap import listener, passwords
from nbcore.results import no_progress
from tests.dovecot import JUNK, PASSWORD, free_ports
from tests.nbcore.imap.syncing import find_junk, ham


def test_both_kinds_of_tls_find_junk_by_its_mark(mail, dovecot):
    assert find_junk(mail.server, PASSWORD) == JUNK
    upgraded = replace(mail.server, security="starttls", port=dovecot.starttls_port)
    assert find_junk(upgraded, PASSWORD) == JUNK


def test_a_wrong_password_is_named(mail):
    with pytest.raises(PasswordError, match="refused the user name or password"):
        find_junk(mail.server, "wrong")


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_an_untrusted_certificate_is_refused(mail, dovecot, security):
    port = getattr(dovecot, f"{security}_port")
    with pytest.raises(AccountError, match=r"cannot be trusted .* password was not sent"):
        find_junk(replace(mail.server, certificate="", security=security, port=port), PASSWORD)


def test_other_mistakes_are_named(mail, dovecot, tmp_path):
    for change, words in [
        ({"host": "localhost"}, "cannot be trusted .*mismatch"),
        ({"port": dovecot.starttls_port}, "Try STARTTLS"),
        ({"port": free_ports(1)[0]}, "refused the connection"),
        ({"host": "imaps://127.0.0.1"}, "name alone"),
        ({"certificate": str(tmp_path / "missing.pem")}, "not a readable PEM"),
    ]:
        with pytest.raises(AccountError, match=words):
            find_junk(replace(mail.server, **change), PASSWORD)


def test_neither_password_nor_mail_reaches_a_log_or_the_library(account, caplog):
    caplog.set_level(logging.DEBUG)
    account.mail.deliver(ham("Private"))
    assert passwords.remember(account.mail.server, PASSWORD)
    account.sync()
    assert "Private" not in caplog.text and "battery" not in caplog.text
    files = [path for path in account.library.path.parent.rglob("*") if path.is_file()]
    assert not [path for path in files if b"battery" in path.read_bytes()]


def test_an_account_is_added_once_and_keeps_its_mailbox(library):
    server = Server("imap.example.org", "bo@example.net")
    added = library.accounts.add(server)
    assert added.moving == "off"
    with pytest.raises(AccountError, match="already"):
        library.accounts.add(replace(server, host="IMAP.example.org"))
    with pytest.raises(AccountError, match="another account"):
        library.accounts.change(added.id, replace(server, username="ana"))


def test_no_network_code_loads_until_an_account_connects():
    loaded = "import sys, nbcore.cli.main, nbcore.library; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", loaded], text=True).split()
    assert "nbcore.operations.accounts" in modules
    assert not {"ssl", "imapclient", "keyring", "filelock"} & set(modules)


def test_mail_that_comes_just_before_idle_is_not_slept_through(account, monkeypatch):
    alarm, bell = socket.socketpair()
    with alarm, bell, account.connect() as line:
        idle = line._client.idle

        def idle_after_a_delivery():
            account.mail.deliver(ham("Just in time"))
            idle()

        def wait_for_server(sockets, *rest):
            assert wait(sockets, [], [], 30)[0], "it slept through the news"

        wait = select.select
        monkeypatch.setattr(line._client, "idle", idle_after_a_delivery)
        monkeypatch.setattr(select, "select", wait_for_server)
        line.wait(alarm, 3600)


@pytest.fixture
def listen(account):
    """Starts a listener, and gives it with the queue of what it reports."""
    started = []
    with ThreadPoolExecutor(1) as library_thread:

        def call(job):
            return library_thread.submit(job, account.library).result()

        def start(password):
            reports = queue.Queue()
            stored = account.library.accounts.get(account.id)
            started.append(listener.Listener(stored, password, call, reports.put, no_progress))
            started[-1].thread.start()
            return started[-1], reports

        yield start
        for each in started:
            each.stop()
            each.thread.join()


def next_arrival(reports):
    while not (arrived := getattr(reports.get(timeout=60), "arrived", None)):
        pass
    return arrived


def test_idle_brings_new_mail_and_a_lost_line_is_made_again(account, listen, monkeypatch):
    monkeypatch.setattr(listener, "BETWEEN_PASSES_SECONDS", 3600)
    monkeypatch.setattr(listener, "FIRST_RETRY_SECONDS", 0.01)
    passwords.remember(account.mail.server, PASSWORD)
    running, reports = listen(None)
    reports.get(timeout=60)
    account.mail.deliver(ham("First"))
    assert len(next_arrival(reports)) == 1
    lost = running._connection
    lost.interrupt()
    account.mail.deliver(ham("Second"))
    assert len(next_arrival(reports)) == 1
    assert running._connection is not lost


@pytest.mark.parametrize(("password", "error"), [(None, NoPasswordError), ("bad", PasswordError)])
def test_a_listener_never_retries_a_password(listen, password, error):
    running, reports = listen(password)
    running.thread.join(60)
    assert type(reports.get_nowait()) is error
    assert reports.empty() and not running.thread.is_alive()
