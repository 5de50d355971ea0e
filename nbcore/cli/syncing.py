"""Commands for mail that keeps arriving: `sync`, `watch` and `rule`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from nbcore import Library
from nbcore.account_values import Account, AccountError, SyncSummary
from nbcore.cli.accounts import PasswordOption, find_password
from nbcore.cli.common import (
    JsonOption,
    counted,
    inert,
    open_library,
    print_json,
    progress_bar,
    report_skipped,
)
from nbcore.results import ImportLabel
from nbcore.sources.folder import printable

PathArgument = Annotated[Path, typer.Argument(metavar="PATH")]


def sync(
    ctx: typer.Context, password_stdin: PasswordOption = False, as_json: JsonOption = False
) -> None:
    """Make one pass over every watched folder and account."""
    failed = False
    with open_library(ctx) as library:
        watches, accounts = library.watches.all(), library.accounts.all()
        if not watches and not accounts:
            print("There are no accounts or watched folders.", file=sys.stderr)
        for watch in watches:
            with progress_bar("Reading") as progress:
                summary = library.watches.read(watch, progress)
            _report(printable(watch.path), summary, as_json)
        for account in accounts:
            name = account.server.name
            try:
                _report(name, _sync_account(library, account, password_stdin), as_json)
            except AccountError as error:  # the other accounts still get their turn
                print(inert(f"hamlight: {name}: {error}"), file=sys.stderr)
                failed = True
            if library.accounts.get(account.id).moving == "paused":
                print(
                    inert(f"hamlight: {name}: Moving is paused after a burst of spam verdicts."),
                    f"Review it with: hamlight account moving {account.id} on",
                    file=sys.stderr,
                )
    raise typer.Exit(int(failed))


def _sync_account(library: Library, account: Account, password_stdin: bool) -> SyncSummary:
    from nbcore.imap import account_sync
    from nbcore.imap.connection import Connection

    password = find_password(account.server, password_stdin)
    if library.stats().updating:
        library.rescore()
    with Connection(account.server, password) as connection, progress_bar("Fetching") as progress:
        return account_sync.sync(account.id, connection, lambda job: job(library), progress)


def _report(name: str, summary: SyncSummary, as_json: bool) -> None:
    counts = {
        "added": len(summary.arrived),
        "labelled": summary.labelled,
        "moved": summary.moved,
        "returned": summary.returned,
    }
    if as_json:
        print_json({"source": name, **counts, "skipped": [s._asdict() for s in summary.skipped]})
        return
    parts = [f"{count:,} {what}" for what, count in counts.items() if count]
    print(inert(f"{name}: {', '.join(parts) or 'nothing new'}."))
    for skipped in summary.skipped:
        report_skipped(skipped)


watch = typer.Typer(name="watch", help="Keep reading local mail.", no_args_is_help=True)


@watch.command("add")
def add_watch(
    ctx: typer.Context,
    path: PathArgument,
    label: Annotated[
        ImportLabel, typer.Option(help="For all its new mail. auto takes only your own flags.")
    ] = "auto",
) -> None:
    """Watch a file or folder. `sync` and the window read it."""
    with open_library(ctx) as library:
        library.watches.add(path, label)
    print(inert(f"Watching {printable(path)}."))


@watch.command("remove")
def remove_watch(ctx: typer.Context, path: PathArgument) -> None:
    """Stop watching. The mail stays in the library."""
    with open_library(ctx) as library:
        library.watches.remove(path)
    print(inert(f"No longer watching {printable(path)}."))


@watch.command("list")
def list_watches(ctx: typer.Context) -> None:
    """Show what is watched."""
    with open_library(ctx) as library:
        for path, label in library.watches.all():
            print(inert(f"{label:4}  {printable(path)}"))


rule = typer.Typer(name="rule", help="Always ham or always spam, by sender.", no_args_is_help=True)


@rule.command("set")
def set_rule(
    ctx: typer.Context,
    sender: Annotated[str, typer.Argument(help="An address or a domain.")],
    label: Literal["spam", "ham", "none"],
) -> None:
    """Make or change a rule, or with none remove it."""
    with open_library(ctx) as library:
        library.rules.set(sender, None if label == "none" else label)
    print(inert(f"{sender}: {'no rule' if label == 'none' else f'always {label}'}."))


@rule.command("list")
def list_rules(ctx: typer.Context) -> None:
    """Show the rules."""
    with open_library(ctx) as library:
        for sender, label in sorted(library.rules.all().items()):
            print(inert(f"{label:4}  {sender}"))


@rule.command("trust")
def trust(ctx: typer.Context) -> None:
    """Make an always-ham rule for everyone whom you have written to."""
    with open_library(ctx) as library:
        people = library.rules.correspondents()
        library.rules.trust(people)
    print(f"Made {counted(len(people), 'rule')}.")
