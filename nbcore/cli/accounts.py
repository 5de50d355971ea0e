"""The `account` commands. Network code is imported only by those that connect."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from nbcore.account_values import INTO_JUNK, USUAL_PORTS, AccountError, Reason, Security, Server
from nbcore.cli.common import counted, inert, open_library
from nbcore.results import Row

AccountArgument = Annotated[int, typer.Argument(metavar="ACCOUNT", help="As `list` numbers it.")]
PasswordOption = Annotated[
    bool, typer.Option("--password-stdin", help="Read passwords, a line an account.")
]

account = typer.Typer(name="account", help="IMAP accounts.", no_args_is_help=True)


@account.command()
def add(
    ctx: typer.Context,
    host: str,
    username: str,
    security: Security = "tls",
    port: Annotated[int | None, typer.Option(help="Else 993, or 143 for STARTTLS.")] = None,
    certificate: Annotated[
        Path | None, typer.Option(help="A PEM file to trust, for a server of your own.")
    ] = None,
    password_stdin: PasswordOption = False,
) -> None:
    """Test an account and add it. `sync` and the window fetch its mail."""
    trusted = str(certificate.absolute()) if certificate else ""
    server = Server(host, username, port or USUAL_PORTS[security], security, trusted)
    password = _ask_password(server, password_stdin)
    _test(server, password)
    with open_library(ctx) as library:
        print(f"Added account {library.accounts.add(server).id}. Moving is off.")
    _remember(server, password)


@account.command("list")
def list_accounts(ctx: typer.Context) -> None:
    """Show the accounts."""
    with open_library(ctx) as library:
        for each in library.accounts.all():
            server = each.server
            print(inert(f"{each.id}  {server.name}  {server.host}:{server.port}"), end="  ")
            print(f"moving {each.moving}")


@account.command()
def test(ctx: typer.Context, id: AccountArgument, password_stdin: PasswordOption = False) -> None:
    """Sign in, and say what is wrong if that fails."""
    server = _server(ctx, id)
    _test(server, find_password(server, password_stdin))


@account.command("password")
def change_password(
    ctx: typer.Context, id: AccountArgument, password_stdin: PasswordOption = False
) -> None:
    """Test a new password and keep it."""
    server = _server(ctx, id)
    password = _ask_password(server, password_stdin)
    _test(server, password)
    _remember(server, password)


@account.command()
def remove(ctx: typer.Context, id: AccountArgument) -> None:
    """Forget an account and its password. No mail is removed."""
    from nbcore.imap import passwords

    with open_library(ctx) as library:
        server = library.accounts.get(id).server
        library.accounts.remove(id)
    passwords.forget(server)
    print(inert(f"Removed {server.name}."))


@account.command()
def moving(
    ctx: typer.Context,
    id: AccountArgument,
    state: Literal["on", "off", "preview"],
    yes: Annotated[bool, typer.Option("--yes", help="Agree to the preview unasked.")] = False,
) -> None:
    """Turn the moving of spam to Junk on, after a preview, or off."""
    with open_library(ctx) as library:
        if state == "off":
            library.accounts.stop_moving(id)
            print("Moving is off.")
            return
        if library.accounts.get(id).synced is None:
            raise AccountError("Run `hamlight sync` first, so that there is something to preview.")
        library.rescore()
        proposals = library.accounts.preview(id)
        for row, reason in proposals:
            print(_line(row, reason))
        print(f"{counted(len(proposals), 'message')} would move.")
        if state == "preview":
            return
        if not yes:
            if not sys.stdin.isatty():
                raise AccountError("Add --yes to turn moving on.")
            typer.confirm("Turn moving on?", abort=True, err=True)
        library.accounts.start_moving(id, [row.id for row, _ in proposals])
        print("Moving is on, from the next sync.")


@account.command()
def log(ctx: typer.Context, id: AccountArgument, limit: int = 1000) -> None:
    """Show what Hamlight has moved, newest first."""
    with open_library(ctx) as library:
        for move in library.accounts.log(id, limit):
            when = f"{datetime.fromtimestamp(move.time):%Y-%m-%d %H:%M}"
            print(f"{move.id:6}  {when}  {_line(move.message, move.reason)}")


@account.command()
def undo(
    ctx: typer.Context,
    id: AccountArgument,
    moves: Annotated[list[int], typer.Argument(metavar="MOVE...", help="As `log` numbers them.")],
) -> None:
    """Have the next sync put messages back in the inbox, for good."""
    with open_library(ctx) as library:
        count = library.accounts.undo_moves(id, moves)
    if not count:
        raise AccountError("None of those moves has its message still in Junk.")
    print(f"{counted(count, 'message')} will go back at the next sync.")


def find_password(server: Server, from_stdin: bool) -> str:
    from nbcore.imap import passwords

    return (not from_stdin and passwords.recall(server)) or _ask_password(server, from_stdin)


def _ask_password(server: Server, from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        raise AccountError("There is no terminal to ask for the password. Use --password-stdin.")
    return str(typer.prompt(inert(f"Password for {server.name}"), hide_input=True, err=True))


def _remember(server: Server, password: str) -> None:
    from nbcore.imap import passwords

    if not passwords.remember(server, password):
        print("There is no system keyring, so the password will be asked for each time.")


def _test(server: Server, password: str) -> None:
    from nbcore.imap import account_sync, folders

    junk = account_sync.find_junk(server, password)
    print("Signed in.", inert(f"Its Junk folder is {junk}.") if junk else folders.NO_JUNK)


def _server(ctx: typer.Context, id: int) -> Server:
    with open_library(ctx) as library:
        return library.accounts.get(id).server


def _line(row: Row, reason: Reason) -> str:
    where = "to Junk " if reason in INTO_JUNK else "to Inbox"
    return f"{where}  {reason:10}  {inert(row.sender, 30)}  {inert(row.subject, 60).rstrip()}"
