"""How a command gets an account's secret: from the keyring, the terminal or the browser."""

import sys
from threading import Thread
from typing import Annotated

import typer

from nbcore.account_values import NoPasswordError, Server
from nbcore.cli.common import inert
from nbcore.imap import providers

PasswordOption = Annotated[
    bool, typer.Option("--password-stdin", help="Read passwords, a line an account.")
]


def find_password(server: Server, from_stdin: bool) -> str:
    """An OAuth account has no password, so it takes no line of standard input."""
    from nbcore.imap import passwords

    is_oauth = server.sign_in == "oauth"
    if (is_oauth or not from_stdin) and (kept := passwords.recall(server)):
        return kept
    if is_oauth and not sys.stdin.isatty():
        raise NoPasswordError(f"{server.name} needs a sign-in. Run `hamlight account password`.")
    return ask_secret(server, from_stdin)


def ask_secret(
    server: Server, from_stdin: bool, client_secret: str = "", advise: bool = False
) -> str:
    providers.require_client_id(server)
    if advise and (advice := providers.advice(server)):
        print(advice, file=sys.stderr)
    if server.sign_in == "oauth":
        return _ask_browser(server, client_secret)
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        raise NoPasswordError("There is no terminal to ask for the password. Use --password-stdin.")
    return _prompt(f"Password for {server.name}")


def remember(server: Server, secret: str) -> None:
    from nbcore.imap import passwords

    if not passwords.remember(server, secret):
        what = "sign-in" if server.sign_in == "oauth" else "password"
        print(f"There is no system keyring, so the {what} will be asked for each time.")


def _ask_browser(server: Server, client_secret: str) -> str:
    import webbrowser

    from nbcore.imap import oauth, passwords

    def open_browser(url: str) -> None:
        print(f"Sign in at this address, in a browser on this computer:\n{url}", file=sys.stderr)
        Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some wait to be closed

    is_missing = providers.needs_client_secret(server) and not client_secret
    if is_missing and sys.stdin.isatty() and not passwords.recall(server):
        client_secret = _prompt("Client secret")
    return oauth.authorise(server, open_browser, client_secret)


def _prompt(question: str) -> str:
    return str(typer.prompt(inert(question), hide_input=True, err=True))
