"""Reach a server over TLS and sign in, or say in plain words why not."""

import logging
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import truststore
from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from nbcore.account_values import AccountError, PasswordError, Server

TIMEOUT = SocketTimeout(connect=15, read=90)

# Below this level IMAPClient logs the whole conversation, mail included.
logging.getLogger("imapclient").setLevel(logging.WARNING)


class _Client(IMAPClient):  # type: ignore[misc]
    """Its `idle_check` never waits, and also sees news that was read along with IDLE's reply."""

    def _poll_socket(self, sock: socket.socket, timeout: float | None = None) -> bool:
        return True

    _select_poll_socket = _poll_socket


def sign_in(server: Server, password: str) -> IMAPClient:
    context = _tls_context(server)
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
            _log_in(client, server, password)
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
        raise AccountError(_explain(error, server)) from error


def _tls_context(server: Server) -> ssl.SSLContext:
    if not server.certificate:
        # A bundled OpenSSL does not know where this system keeps its authorities.
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=server.certificate)
    except OSError as error:
        raise AccountError(f"{server.certificate} is not a readable PEM certificate.") from error


def _start_tls(client: IMAPClient, server: Server, context: ssl.SSLContext) -> None:
    if not client.has_capability("STARTTLS"):
        raise AccountError(
            f"{server.host} offers no encryption on port {server.port}, "
            "so the password was not sent."
        )
    client.starttls(context)


def _log_in(client: IMAPClient, server: Server, password: str) -> None:
    try:
        if client.has_capability("AUTH=PLAIN"):  # unlike LOGIN, it carries any characters
            client.plain_login(server.username, password)
        elif client.has_capability("LOGINDISABLED"):
            raise AccountError(
                f"{server.host} does not accept passwords. Providers that require OAuth cannot "
                "be connected yet: import an export of your mail instead."
            )
        elif (server.username + password).isascii() and password.isprintable():
            client.login(server.username, password)
        else:
            raise PasswordError(f"{server.host} accepts only ASCII user names and passwords.")
    except LoginError as error:
        # IMAPClient reports a cut connection and a busy server as refusals too.
        if isinstance(error.__context__, IMAPClientAbortError):
            raise error.__context__ from None
        if any(code in str(error) for code in ("[UNAVAILABLE]", "[INUSE]", "[LIMIT]")):
            raise AccountError(f"{server.host} is not taking sign-ins just now.") from None
        raise PasswordError(
            f"{server.host} refused the user name or password. Many providers want an app "
            "password here, not the one that you use on their website."
        ) from None


def _explain(error: Exception, server: Server) -> str:
    host, port = server.host, server.port
    match error:
        case ssl.SSLCertVerificationError():
            cause = str(getattr(error, "verify_message", error)).rstrip(".")
            return (
                f"The certificate of {host} cannot be trusted ({cause}), "
                "so the password was not sent."
            )
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            return f"{host} does not speak TLS on port {port}. Try STARTTLS, or port 993."
        case socket.gaierror() | UnicodeError():
            return f"The server {host} was not found. Check its name, and that you are online."
        case ConnectionRefusedError():
            return f"{host} refused the connection on port {port}. Check the port."
        case TimeoutError():
            return (
                f"{host} did not answer on port {port}. Check that you are online, "
                "and that the port suits the kind of security."
            )
        case IMAPClientAbortError() | ConnectionError() | ssl.SSLError():
            return f"The connection to {host} was lost."
        case OSError():
            return f"{host} cannot be reached ({error.strerror}). Check that you are online."
    return f"{host} answered: {str(error)[:200]}"
