"""Commands that keep a library safe, and bring one back."""

from pathlib import Path
from typing import Annotated

import typer

from nbcore import recovery
from nbcore.cli.common import counted, inert, library_path, open_library, open_to_read, progress_bar
from nbcore.errors import HamlightError

WAY_OUT = (
    "`hamlight recover` sets it aside and saves what can be read;"
    " `hamlight restore FILE` goes back to a backup."
)


def backup(
    ctx: typer.Context,
    file: Path,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE.")] = False,
) -> None:
    """Copy the whole library to a file, even while it is in use."""
    if file.is_file() and not overwrite:
        raise HamlightError(f"{file} exists already. Add --overwrite to replace it.")
    with open_to_read(ctx) as library, progress_bar("Copying") as progress:
        library.backup(file, overwrite, progress)
    print(inert(f"Backed up to {file}."))


def restore(ctx: typer.Context, file: Path) -> None:
    """Check a backup and put it in the library's place. The library that it replaces is kept."""
    with progress_bar("Restoring") as progress:
        kept = recovery.restore(file, library_path(ctx), progress)
    print(inert(f"Restored {file}."))
    if kept:
        print(inert(f"The library that it replaced is kept as {kept}."))
    with open_to_read(ctx) as library:
        if library.accounts.all():
            print("Moving spam is off in each account until you turn it on.")


def recover(ctx: typer.Context) -> None:
    """Set a damaged library aside, and save what can be read of it in a new one."""
    with progress_bar("Recovering") as progress:
        result = recovery.recover(library_path(ctx), progress)
    print(f"Recovered {counted(result.messages, 'message')} and {counted(result.labels, 'label')}.")
    if result.lost:
        print(f"At least {counted(result.lost, 'message')} could not be read.")
    if result.accounts:
        print(f"Kept {counted(result.accounts, 'account')}, with moving turned off.")
    if result.lost_sources:
        print("Not all accounts and watched folders could be read. Add those that are missing.")
    print(inert(f"The old file is kept as {result.set_aside}."))
    print("If mail is missing, import it again and then run `hamlight restore-labels`.")


def restore_labels(
    ctx: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="One of those that `backups` lists.")] = None,
) -> None:
    """Put automatically saved labels, rules and settings back, onto mail imported again."""
    with open_library(ctx) as library, progress_bar("Learning") as progress:
        result = library.restore_labels(file, progress)
    print(inert(f"Put back {counted(result.labelled, 'label')} from {result.backup}."))
    if result.missing:
        print(f"Not in the library: {counted(result.missing, 'labelled message')}.")
        print("Import that mail, and run this again.")


def backups(ctx: typer.Context) -> None:
    """List the copies that Hamlight has made by itself."""
    path = library_path(ctx)
    lines = [
        f"{each.made.astimezone():%Y-%m-%d %H:%M}  {counted(each.labels, 'label'):>14}  {each.path}"
        for each in recovery.label_backups(path)
    ]
    lines += [f"{'whole library':>32}  {copy}" for copy in recovery.whole_copies(path)]
    print("\n".join(map(inert, lines)) or "There are none yet.")


def name_whole_copies(library: Path) -> None:
    """After a removal."""
    for copy in recovery.whole_copies(library):
        print(inert(f"An earlier copy may still hold that mail until you delete it: {copy}"))
