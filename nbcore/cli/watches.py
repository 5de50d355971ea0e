"""The `watch` commands."""

from pathlib import Path
from typing import Annotated

import typer

from nbcore.cli.common import (
    inert,
    open_library,
)
from nbcore.results import ImportLabel
from nbcore.sources.folder import printable

PathArgument = Annotated[Path, typer.Argument(metavar="PATH")]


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
