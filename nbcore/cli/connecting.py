"""The `account` commands that sign in. Network code is imported only once one of them does."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nbcore.account_values import (
    IN_THUNDERBIRD,
    USUAL_PORTS,
    AccountError,
    Security,
    Server,
    SignIn,
)
from nbcore.cli.common import JsonOption, inert, open_library, print_json
from nbcore.cli.credentials import PasswordOption, ask_secret, find_password, remember
from nbcore.imap import providers

if TYPE_CHECKING:
    from nbcore.imap.folders import RemoteFolder

AccountArgument = Annotated[int, typer.Argument(metavar="ACCOUNT", help="As `list` numbers it.")]
ProviderOption = Annotated[
    str | None, typer.Option(help="For a domain of your own: microsoft-365, google-workspace, ...")
]
SignInOption = Annotated[SignIn | None, typer.Option(help="Where the provider takes both.")]
ClientIdOption = Annotated[str, typer.Option(help="For OAuth, if you registered your own.")]
ClientSecretOption = Annotated[str, typer.Option(help="The one that came with Google's client id.")]


def find(address: str, provider: ProviderOption = None, as_json: JsonOption = False) -> None:
    """Show an address's server and how to sign in, with no connection."""
    found = providers.named(provider) if provider else providers.find(address)
    server = found.server(address)
    advice = providers.advice(server)
    if as_json:
        where = {"host": server.host, "port": server.port}
        print_json({"provider": found.key, **where, "sign_in": found.sign_in, "advice": advice})
    else:
        print(f"{found.name}  {server.host}:{server.port}  {found.sign_in}\n{advice}".strip())


def add(
    ctx: typer.Context,
    address: Annotated[str, typer.Argument(metavar="ADDRESS|HOST")],
    username: Annotated[str | None, typer.Argument(help="Only after a host.")] = None,
    provider: ProviderOption = None,
    security: Security = "tls",
    port: Annotated[int | None, typer.Option(help="Else 993, or 143 for STARTTLS.")] = None,
    certificate: Annotated[
        Path | None, typer.Option(help="A PEM file to trust, for a server of your own.")
    ] = None,
    sign_in: SignInOption = None,
    client_id: ClientIdOption = "",
    client_secret: ClientSecretOption = "",
    password_stdin: PasswordOption = False,
) -> None:
    """Test an account and add it. `sync` and the window fetch its mail."""
    if username is None:
        found = providers.named(provider) if provider else providers.find(address)
        server = found.server(address)
        if password_stdin and found.password:
            server = providers.signing_in(server, "password")
    elif provider:
        raise AccountError("Give an address alone with --provider, which names the server.")
    else:
        server = Server(address, username)
    trusted = str(certificate.absolute()) if certificate else ""
    server = replace(
        server, port=port or USUAL_PORTS[security], security=security, certificate=trusted
    )
    server = _as_asked(server, sign_in, client_id)
    secret = ask_secret(server, password_stdin, client_secret, advise=True)
    folders = _test(server, secret)
    with open_library(ctx) as library:
        added = library.accounts.add(server, {folder.name: "read" for folder in folders})
    print(f"Added account {added.id}. Moving is off.")
    remember(server, secret)


def test(ctx: typer.Context, id: AccountArgument, password_stdin: PasswordOption = False) -> None:
    """Sign in, and say what is wrong if that fails."""
    server = _server(ctx, id)
    _test(server, find_password(server, password_stdin))


def password(
    ctx: typer.Context,
    id: AccountArgument,
    sign_in: SignInOption = None,
    client_id: ClientIdOption = "",
    client_secret: ClientSecretOption = "",
    password_stdin: PasswordOption = False,
) -> None:
    """Test a new password and keep it, or for OAuth sign in again."""
    from nbcore.imap import passwords

    old = _server(ctx, id)
    server = _as_asked(old, sign_in, client_id)
    secret = ask_secret(server, password_stdin, client_secret, advise=True)
    _test(server, secret)
    if server != old:
        with open_library(ctx) as library:
            library.accounts.change(id, server)
        passwords.forget(old)
    remember(server, secret)


def _as_asked(server: Server, sign_in: SignIn | None, client_id: str) -> Server:
    sign_in = sign_in or ("oauth" if client_id or server.sign_in == "oauth" else "password")
    return providers.signing_in(server, sign_in, client_id or server.client_id)


def _test(server: Server, secret: str) -> "list[RemoteFolder]":
    from nbcore.imap import account_sync, folders

    found = account_sync.list_folders(server, secret)
    junk = folders.junk_among(found)
    print("Signed in.", inert(f"Its Junk folder is {junk}.") if junk else folders.NO_JUNK)
    return found


def _server(ctx: typer.Context, id: int) -> Server:
    with open_library(ctx) as library:
        server = library.accounts.get(id).server
    if server.in_thunderbird:
        raise AccountError(IN_THUNDERBIRD)
    return server
