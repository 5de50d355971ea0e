# ruff: noqa: F811
import logging
import socket
from dataclasses import replace
from threading import Event, Thread
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nbcore.account_values import AccountError, PasswordError, Server
from nbcore.errors import CancelledError
from nbcore.imap import oauth, passwords, redirect
from tests.authority import CLIENT_ID, authority, oauth_mail, oauth_servers  # noqa: F401
from tests.dovecot import JUNK
from tests.nbcore.imap.syncing import find_junk


@pytest.fixture
def server(oauth_mail):
    return replace(oauth_mail.server, sign_in="oauth", client_id=CLIENT_ID)


@pytest.fixture
def secret(server, authority):
    secret = oauth.authorise(server, authority.browse)
    assert passwords.remember(server, secret)
    return secret


@pytest.mark.parametrize("rotates", [True, False])
def test_access_is_renewed_and_the_keyring_keeps_up(server, secret, authority, rotates, caplog):
    caplog.set_level(logging.DEBUG)
    authority.rotates = rotates
    for _ in range(3):
        assert find_junk(server, secret) == JUNK
        assert [passwords.recall(server)] == list(authority.refresh_tokens)
    assert not [each for each in [secret, *authority.tokens] if each in caplog.text]


def test_a_trial_keeps_nothing_and_what_is_kept_later_is_current(server, authority):
    secret = oauth.authorise(server, authority.browse)
    find_junk(server, secret)
    assert passwords.recall(server) is None
    assert passwords.remember(server, secret)
    assert [passwords.recall(server)] == list(authority.refresh_tokens)


def test_withdrawn_access_is_named_until_it_is_renewed_elsewhere(server, secret, authority):
    authority.refresh_tokens.clear()
    with pytest.raises(PasswordError, match=r"withdrawn at Example.*revoked.*Sign in again"):
        find_junk(server, secret)
    passwords.remember(server, oauth.authorise(server, authority.browse))
    for _ in range(2):
        assert find_junk(server, secret) == JUNK


@pytest.mark.parametrize(
    "outage",
    [
        (503, b"<html>Down"),
        (400, {"error": "temporarily_unavailable"}),
        (429, {"error": "slow_down"}),
        (403, b"<html>Blocked by a proxy"),
        (200, b"<html>Welcome to the hotel"),
        (200, b"null"),
        (200, b"[1]"),
        (500, {"error": {"code": 500}}),
    ],
)
def test_an_outage_is_not_a_withdrawal(server, secret, authority, outage):
    authority.outage = outage
    with pytest.raises(AccountError, match="just now") as raised:
        find_junk(server, secret)
    assert not isinstance(raised.value, PasswordError)
    authority.outage = None
    assert find_junk(server, secret) == JUNK


def test_a_token_goes_only_to_a_trusted_server_of_its_provider(server, secret, authority):
    with pytest.raises(AccountError, match=r"cannot be reached .*CERTIFICATE_VERIFY_FAILED"):
        oauth.access_token(replace(server, certificate=""), secret)
    with pytest.raises(AccountError, match="not for localhost"):
        oauth.access_token(replace(server, host="localhost"), secret)
    assert list(authority.refresh_tokens) == [secret]
    assert passwords.recall(replace(server, sign_in="password")) is None


def test_a_client_secret_is_needed_once_and_then_kept(server, authority, monkeypatch):
    authority.offer(monkeypatch, needs_secret=True)
    authority.client_secret = "not very secret"
    with pytest.raises(AccountError, match="also wants the client secret"):
        oauth.authorise(server, authority.browse)
    with pytest.raises(PasswordError, match="refused Hamlight's client id or secret"):
        oauth.authorise(server, authority.browse, "mistyped")
    passwords.remember(server, oauth.authorise(server, authority.browse, "not very secret"))
    assert find_junk(server, passwords.recall(server)) == JUNK
    assert find_junk(server, oauth.authorise(server, authority.browse)) == JUNK


def test_a_build_can_bring_its_own_client(server, authority, monkeypatch):
    authority.offer(monkeypatch, needs_secret=True, client_id=CLIENT_ID, client_secret="built in")
    authority.client_secret = "built in"
    assert find_junk(server, oauth.authorise(server, authority.browse)) == JUNK


def test_other_ways_for_a_sign_in_to_end(server, authority, monkeypatch):
    with pytest.raises(AccountError, match=r"needs a client id, and this copy .* has none"):
        oauth.authorise(replace(server, client_id=""), authority.browse)
    authority.signed_in_as = "someone.else@example.org"
    with pytest.raises(PasswordError, match=f"Sign in as {server.name}"):
        find_junk(server, oauth.authorise(server, authority.browse))
    authority.consents = False
    with pytest.raises(AccountError, match=r"did not give Hamlight access.*user \[2J said no"):
        oauth.authorise(server, authority.browse)
    cancelled = Event()
    with pytest.raises(CancelledError):
        oauth.authorise(server, lambda url: cancelled.set(), cancelled=cancelled)
    monkeypatch.setattr(redirect, "WAIT_SECONDS", -1)
    with pytest.raises(AccountError, match="not finished in the browser"):
        oauth.authorise(server, lambda url: None)


def test_stray_visits_do_not_end_the_wait(server, authority):
    statuses, addresses = [], []

    def wander(url):
        back = dict(parse_qsl(urlsplit(url).query))["redirect_uri"]
        addresses.append(("127.0.0.1", urlsplit(back).port))
        with socket.create_connection(addresses[0]):  # and says nothing
            for path in ("/favicon.ico", "/?code=old&state=%C3%A9arlier", "/?error=access_denied"):
                with pytest.raises(HTTPError) as raised:
                    urlopen(back + path)
                statuses.append(raised.value.code)
            authority.browse(url)

    secret = oauth.authorise(server, lambda url: Thread(target=wander, args=[url]).start())
    assert statuses == [400] * 3 and secret in authority.refresh_tokens
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(addresses[0])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.sampled_from([1200, 2400]) | st.integers(1, 4000), min_size=1, max_size=4))
def test_any_secret_fits_the_windows_keyring(memory_keyring, lengths):
    server = Server("imap.example.org", "ana")
    for letter, length in zip("abcd", lengths, strict=False):
        assert passwords.remember(server, letter * length)
        assert passwords.recall(server) == letter * length
        assert max(map(len, memory_keyring.passwords.values())) <= 1280
    passwords.forget(server)
    assert memory_keyring.passwords == {}
