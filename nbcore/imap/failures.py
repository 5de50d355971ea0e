"""What went wrong with a server, in plain words and its own, and whether trying again may help."""

import re
import socket
import ssl

from imapclient.exceptions import IMAPClientAbortError

from nbcore.account_values import AccountError, PasswordError, Server
from nbcore.imap import providers

_LONGEST_QUOTE = 300

# Codes are RFC 5530's. Many servers give none, and some list every cause that they can think of.
_PASSING_CODE = re.compile(r"\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG|OVERQUOTA)\]", re.I)
_WRONG_SECRET = re.compile(
    r"\[(AUTHENTICATIONFAILED|AUTHORIZATIONFAILED|EXPIRED)\]|password|credentials"
    r"|(failed|invalid) (login|attempt)",
    re.I,
)
_PASSING_WORDS = re.compile(
    r"(too many|maximum|limit).{0,30}(connections|sessions|requests)|(connection|rate) limit"
    r"|bandwidth|later|temporar|unavailable|not available|busy|overload|throttl|maintenance"
    r"|timed? ?out|(server|internal|system) error|authenticated but not connected",
    re.I,
)
_FAILED = re.compile(r"(authentication|login) fail", re.I)
_NO_PASSWORDS = re.compile(r"basic ?auth\w* ?(is )?(disabled|blocked)", re.I)
# What imaplib and IMAPClient put around a server's words.
_WRAPPING = re.compile(
    r"(?:invalid greeting: )?(?:command: \w+ => |\* BYE )?"
    r"(?:\w+ command error: BAD \[b.(.*).\]|(.*))",
    re.S,
)


def refusal(error: Exception, server: Server, secret: str) -> AccountError:
    """Why a sign-in failed. Only a PasswordError stops the account."""
    words = _words(error)
    said = quote(words.replace(secret, "…") if secret else words)
    if _NO_PASSWORDS.search(words):
        return no_passwords(server, said)
    is_wrong = _WRONG_SECRET.search(words)
    if _PASSING_CODE.search(words) or (_PASSING_WORDS.search(words) and not is_wrong):
        return AccountError(f"{server.host} is not taking sign-ins just now.{said}")
    if isinstance(error, IMAPClientAbortError) and not (is_wrong or _FAILED.search(words)):
        return AccountError(explain(error, server))
    if server.sign_in == "oauth":
        return PasswordError(
            f"{server.host} refused the sign-in.{said} "
            f"Sign in as {server.name}, and check that the account allows IMAP."
        )
    provider = providers.of_server(server)
    if provider and not provider.password:
        return no_passwords(server, said)
    advice = provider.advice if provider else "Many providers want an app password here."
    return PasswordError(f"{server.host} refused the user name or password.{said} {advice}".strip())


def no_passwords(server: Server, said: str = "") -> PasswordError:
    return PasswordError(
        f"{server.host} does not accept passwords.{said} "
        "Microsoft and Google accounts can sign in through the browser instead."
    )


def quote(words: str) -> str:
    """A server's words as one harmless sentence to append, or nothing."""
    shown = "".join(each if each.isprintable() else " " for each in words[:_LONGEST_QUOTE])
    return f" It said: “{' '.join(shown.split())}”" if shown.strip() else ""


def explain(error: Exception, server: Server) -> str:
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
        case ConnectionError() | ssl.SSLError():
            return f"The connection to {host} was lost."
        case IMAPClientAbortError():
            return f"The connection to {host} was lost.{quote(_words(error))}"
        case OSError():
            return f"{host} cannot be reached ({error.strerror}). Check that you are online."
    return f"{host} refused a request.{quote(_words(error))}"


def _words(error: Exception) -> str:
    reply = error.args[0] if error.args else ""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else str(reply)
    words = _WRAPPING.sub(r"\1\2", text, count=1)
    return "" if words.startswith("socket error") else words
