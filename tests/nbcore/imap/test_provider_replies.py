"""Signing in to loopback servers that answer as the real providers are reported to."""

import socket
import ssl
import threading
from contextlib import suppress
from dataclasses import replace

import pytest
import trustme

from nbcore.account_values import AccountError, PasswordError, Server
from nbcore.imap import provider_table
from nbcore.imap.signin import plain_errors, sign_in

HANG_UP = "hang up"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    authority, path = trustme.CA(), tmp_path_factory.mktemp("tls") / "authority.pem"
    authority.cert_pem.write_to_path(path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context, str(path)


@pytest.fixture
def scripted(certificates):
    """Serves one connection. A command's replies are lines, in which TAG stands for its tag."""
    context, path = certificates

    def converse(listener, greeting, replies, heard):
        line = context.wrap_socket(listener.accept()[0], server_side=True)
        with listener, line, suppress(OSError):  # the client may hang up first
            line.sendall(f"{greeting}\r\n".encode())
            for request in line.makefile(encoding="utf-8"):
                tag, _, command = request.strip().partition(" ")
                heard.append(command or tag)
                for reply in replies.get(heard[-1].split()[0], ["TAG OK done"]):
                    if reply == HANG_UP:
                        return
                    line.sendall(f"{reply.replace('TAG', tag)}\r\n".encode())

    def start(offers="AUTH=PLAIN", greeting="* OK ready", **replies):
        replies["CAPABILITY"] = [f"* CAPABILITY IMAP4rev1 {offers}", "TAG OK done"]
        listener, heard = socket.create_server(("127.0.0.1", 0)), []
        port = listener.getsockname()[1]
        arguments = listener, greeting, replies, heard
        threading.Thread(target=converse, args=arguments, daemon=True).start()
        return Server("127.0.0.1", "ana@example.org", port, "tls", path), heard

    return start


def failure(server, password="s3cret"):
    with pytest.raises(AccountError) as raised:
        sign_in(server, password)
    return raised.value


@pytest.mark.parametrize(
    "reply",
    [
        "TAG NO [ALERT] Too many simultaneous connections. (Failure)",
        "TAG NO [ALERT] Account exceeded command or bandwidth limits. (Failure)",
        "TAG NO [UNAVAILABLE] Maximum number of connections from user+IP exceeded",
        "TAG NO [UNAVAILABLE] The password database is down",
        "TAG NO [SERVERBUG] LOGIN Server error - Please try again later",
        "TAG NO [LIMIT] LOGIN Rate limit hit.",
        "TAG NO Temporary authentication failure.",
        "TAG NO Server busy, login failed.",
        "TAG NO User is authenticated but not connected.",
        "TAG BAD User is authenticated but not connected.",
        "* BYE Shutting down",
    ],
)
def test_a_passing_refusal_is_quoted_and_is_no_wrong_password(scripted, reply):
    error = failure(scripted(LOGIN=[reply])[0])
    assert type(error) is AccountError
    assert str(error).endswith(f"It said: “{reply.split(' ', 2)[2]}”")


@pytest.mark.parametrize(
    "reply",
    [
        "TAG NO [AUTHENTICATIONFAILED] Invalid credentials (Failure)",
        "TAG NO [AUTHENTICATIONFAILED] Authentication failed, try again later",
        "TAG NO [ALERT] Application-specific password required",
        "TAG NO LOGIN failed.",
        "TAG NO Account is abnormal, password is incorrect, or system is busy",
        "TAG NO Too many failed logins, try again later",
        "TAG NO Неверный пароль",
        "* BYE Authentication failed.",
    ],
)
def test_a_true_refusal_is_quoted_and_costs_one_attempt(scripted, reply):
    server, heard = scripted(LOGIN=[reply, HANG_UP])
    error = failure(server)
    assert type(error) is PasswordError and f"“{reply.split(' ', 2)[2]}”" in str(error)
    assert [each.split()[0] for each in heard] == ["CAPABILITY", "LOGIN"]


def test_a_dropped_line_and_a_closed_door_pass(scripted):
    dropped = failure(scripted(LOGIN=[HANG_UP])[0])
    assert type(dropped) is AccountError and str(dropped).endswith("was lost.")
    closed = failure(scripted(greeting="* BYE Too many connections")[0])
    assert type(closed) is AccountError and "“Too many connections”" in str(closed)


def test_a_servers_words_are_inert_short_and_without_the_password(scripted):
    said = str(failure(scripted(LOGIN=["TAG NO \x1b[2J\u202eNo s3cret " + "x" * 5000])[0]))
    assert said.isprintable() and len(said) < 500 and "s3cret" not in said


def test_icloud_is_given_login_and_the_user_name_is_quoted(scripted):
    server, heard = scripted(AUTHENTICATE=["TAG NO [AUTHENTICATIONFAILED] Failed", HANG_UP])
    sign_in(replace(server, username='CORP\\ana "a" (b)'), 'pass "word').shutdown()
    assert heard[1] == r'LOGIN "CORP\\ana \"a\" (b)" "pass \"word"'


def test_a_line_break_never_becomes_a_second_command(scripted):
    server, heard = scripted(offers="IDLE")
    assert "only ASCII" in str(failure(server, "one\r\nx LOGOUT"))
    assert heard == ["CAPABILITY"]


@pytest.mark.parametrize("offers", ["AUTH=PLAIN AUTH=XOAUTH2", "LOGINDISABLED AUTH=XOAUTH2"])
def test_outlook_is_said_to_need_the_browser(scripted, offers):
    error = failure(scripted(offers, LOGIN=["TAG NO Basic authentication is disabled."])[0])
    assert type(error) is PasswordError
    assert "does not accept passwords" in str(error) and "through the browser" in str(error)


def test_a_refusal_repeats_the_providers_advice(scripted, monkeypatch):
    provider = provider_table.Provider("x", "X", "127.0.0.1", "", "app-password", "Ask Bo.")
    monkeypatch.setattr(provider_table, "PROVIDERS", [provider])
    assert str(failure(scripted(LOGIN=["TAG NO No"])[0])).endswith("“No” Ask Bo.")


@pytest.mark.parametrize("reply", [['* ID ("name" "Coremail")', "TAG OK done"], ["TAG BAD What?"]])
def test_netease_is_told_the_programs_name_before_any_folder_opens(scripted, reply):
    server, heard = scripted("ID", ID=reply)
    sign_in(server, "code").shutdown()
    assert heard[-1].startswith('ID ("name" "Hamlight" "version" ')


@pytest.mark.parametrize(
    ("early", "is_news"),
    [("* 4 EXISTS", True), ("* 2 EXPUNGE", True), ("* 3 EXISTS", False), ("* OK Hello", False)],
)
def test_a_line_may_come_before_idle_begins(scripted, early, is_news):
    server, _ = scripted("IDLE", EXAMINE=["* 3 EXISTS", "TAG OK done"], IDLE=[early, "+ idling"])
    client = sign_in(server, "s3cret")
    client.select_folder("INBOX", readonly=True)
    client.idle()
    assert bool(client.idle_check()) == is_news
    assert client.idle_check() == []
    client.shutdown()


@pytest.mark.parametrize("reply", ["TAG NO Not now", "* BYE Not now"])
def test_a_refused_idle_is_quoted(scripted, reply):
    server, _ = scripted("IDLE", IDLE=[reply])
    client = sign_in(server, "s3cret")
    with pytest.raises(AccountError, match="“Not now”"), plain_errors(server):
        client.idle()
    client.shutdown()
