"""The `account` commands. Those that sign in are in `connecting`."""

import sys
from datetime import datetime
from typing import Annotated, Literal

import typer

from nbcore.account_values import INTO_JUNK, AccountError, FolderChoice, Reason
from nbcore.cli import connecting
from nbcore.cli.common import JsonOption, counted, inert, open_library, print_json
from nbcore.cli.connecting import AccountArgument
from nbcore.results import Row

FolderOption = Annotated[list[str] | None, typer.Option(metavar="NAME", help="May be repeated.")]

account = typer.Typer(name="account", help="IMAP accounts.", no_args_is_help=True)
for command in connecting.find, connecting.add, connecting.test, connecting.password:
    account.command()(command)


@account.command("list")
def list_accounts(ctx: typer.Context) -> None:
    """Show the accounts."""
    with open_library(ctx) as library:
        for each in library.accounts.all():
            server = each.server
            where = "add-on" if server.in_thunderbird else f"{server.host}:{server.port}"
            print(inert(f"{each.id}  {server.name}  {where}"), end="  ")
            print(f"moving {each.moving}")


@account.command()
def folders(
    ctx: typer.Context,
    id: AccountArgument,
    read: FolderOption = None,
    skip: FolderOption = None,
    ham: FolderOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the folders, and choose which are read, skipped, or read as ham."""
    asked: dict[FolderChoice, list[str] | None] = {"read": read, "skip": skip, "ham": ham}
    chosen: dict[str, FolderChoice] = {}
    with open_library(ctx) as library:
        known = library.accounts.folders(id)
        for choice, names in asked.items():
            for name in names or ():
                if name not in known:
                    raise AccountError(f"No folder {name} is known. A sync finds new ones.")
                if chosen.setdefault(name, choice) != choice:
                    raise AccountError(f"Make one choice for {name}.")
        if chosen:
            library.accounts.choose_folders(id, chosen)
        for name, choice in library.accounts.folders(id).items():
            if as_json:
                print_json({"folder": name, "choice": choice})
            else:
                print(inert(f"{choice:4}  {name}"))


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


def _line(row: Row, reason: Reason) -> str:
    where = "to Junk " if reason in INTO_JUNK else "to Inbox"
    return f"{where}  {reason:10}  {inert(row.sender, 30)}  {inert(row.subject, 60).rstrip()}"
