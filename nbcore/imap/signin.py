"""Reach a server over TLS and sign in, or say in plain words why not."""

import logging
import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from typing import Any

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from nbcore.account_values import AccountError, PasswordError, Server
from nbcore.imap import failures, tls

TIMEOUT = SocketTimeout(connect=15, read=90)

_NEWS = re.compile(rb"\* (\d+ (EXISTS|EXPUNGE|FETCH)|VANISHED)", re.I)

# Below this level IMAPClient logs the whole conversation, mail included.
logging.getLogger("imapclient").setLevel(logging.WARNING)


class _Client(IMAPClient):  # type: ignore[misc]
    """Its `idle_check` never waits, and also sees news that came before or with IDLE's reply."""

    _early_news: tuple[bytes, ...] = ()

    def login(self, username: str, password: str) -> None:
        """imaplib's own does not quote the user name."""
        quoted = map(self._imap._quote, (username, password))
        status, words = self._imap._simple_command("LOGIN", *quoted)
        if status != "OK":
            raise IMAPClientError(words[-1])
        self._imap.state = "AUTH"

    def authenticate(self, mechanism: str, response: str) -> None:
        """A second challenge is XOAUTH2's account of a failure, and wants an empty line."""
        responses = iter([response])
        self._imap.authenticate(mechanism, lambda challenge: next(responses, ""))

    def idle(self) -> None:
        """IMAPClient's own raises if an untagged line comes before the "+"."""
        counts = self._imap.untagged_responses.get("EXISTS", [])[:1]
        known = [b"* %s EXISTS" % count for count in counts]
        self._idle_tag = self._imap._command("IDLE")
        while (line := self._imap._get_response()) is not None:
            self._imap._check_bye()
            if reply := self._imap.tagged_commands[self._idle_tag]:
                raise IMAPClientError(reply[1][-1])
            if _NEWS.match(line) and line not in known:
                self._early_news += (line,)

    def idle_check(self, timeout: float | None = None) -> list[Any]:
        early, self._early_news = self._early_news, ()
        return [*(tuple(line.split()[1:]) for line in early), *super().idle_check(timeout)]

    def _poll_socket(self, sock: socket.socket, timeout: float | None = None) -> bool:
        return True

    _select_poll_socket = _poll_socket


def sign_in(server: Server, secret: str) -> IMAPClient:
    """`secret` is the password, or for OAuth the refresh token."""
    context = tls.context_for(server)
    with plain_errors(server):
        client = _Client(
            server.host,
            server.port,
            ssl=server.security == "tls",
            ssl_context=context,
            timeout=TIMEOUT,
        )
        try:
            if server.security == "starttls":
                _start_tls(client, server, context)
            _log_in(client, server, secret)
            _introduce(client)
        except BaseException:
            with suppress(OSError):
                client.shutdown()
            raise
    return client


@contextmanager
def plain_errors(server: Server) -> Iterator[None]:
    """Turn whatever the network raises into an AccountError."""
    try:
        yield
    except (OSError, IMAPClientError, UnicodeError) as error:
        raise AccountError(failures.explain(error, server)) from error


def _start_tls(client: _Client, server: Server, context: ssl.SSLContext) -> None:
    if not client.has_capability("STARTTLS"):
        raise AccountError(
            f"{server.host} offers no encryption on port {server.port}, "
            "so the password was not sent."
        )
    client.starttls(context)


def _log_in(client: _Client, server: Server, secret: str) -> None:
    """In one attempt: failures count towards a lockout, and iCloud hangs up after one."""
    name = server.username
    has_login = not client.has_capability("LOGINDISABLED")
    try:
        if server.sign_in == "oauth":
            from nbcore.imap import oauth  # slow to load

            secret = oauth.access_token(server, secret)
            client.authenticate("XOAUTH2", f"user={name}\1auth=Bearer {secret}\1\1")
        elif has_login and (name + secret).isascii() and (name + secret).isprintable():
            client.login(name, secret)  # before PLAIN, which iCloud offers and then refuses
        elif client.has_capability("AUTH=PLAIN"):  # unlike LOGIN, it carries any characters
            client.authenticate("PLAIN", f"\0{name}\0{secret}")
        elif has_login:
            raise PasswordError(f"{server.host} accepts only ASCII user names and passwords.")
        else:
            raise failures.no_passwords(server)
    except IMAPClientError as error:
        raise failures.refusal(error, server, secret) from None


def _introduce(client: _Client) -> None:
    """NetEase opens no folder for a program that has not named itself."""
    try:
        if client.has_capability("ID"):
            client.id_({"name": "Hamlight", "version": metadata.version("hamlight")})
    except IMAPClientError as error:
        if isinstance(error, IMAPClientAbortError):
            raise
