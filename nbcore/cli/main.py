"""The `hamlight` command: its options, its list of commands, and how it fails."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from nbcore import default_library_path
from nbcore.cli import (
    accounts,
    backups,
    delivering,
    inspecting,
    labelling,
    rules,
    senders,
    syncing,
    textbook,
    thunderbird,
    watches,
)
from nbcore.cli.common import inert
from nbcore.cli.streams import exit_if_pipe_closed, set_up_streams
from nbcore.errors import DamagedLibraryError, HamlightError

_COMMANDS: dict[str, Callable[..., None]] = {
    "import": labelling.import_mail,
    "list": inspecting.list_messages,
    "senders": senders.senders,
    "mark": labelling.mark,
    "confirm": labelling.confirm,
    "undo": labelling.undo,
    "redo": labelling.redo,
    "delete": labelling.delete,
    "remove": labelling.remove,
    "reset": labelling.reset,
    "caution": labelling.caution,
    "classify": inspecting.classify,
    "explain": inspecting.explain,
    "stats": inspecting.stats,
    "check": inspecting.check,
    "filter": delivering.filter_message,
    "export": delivering.export,
    "sync": syncing.sync,
    "status": syncing.status,
    "backup": backups.backup,
    "restore": backups.restore,
    "recover": backups.recover,
    "backups": backups.backups,
    "restore-labels": backups.restore_labels,
    "evaluate": inspecting.evaluate,
    "textbook": textbook.textbook,
}


def run(open_window: Callable[[Path, bool], int]) -> None:
    """Run the command in `sys.argv` and exit. With none, open the window."""
    # A crash report must not show local variables, which hold mail.
    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    for name, command in _COMMANDS.items():
        cli.command(name)(command)
    for group in (accounts.account, watches.watch, rules.rule, thunderbird.thunderbird):
        cli.add_typer(group)

    @cli.callback(invoke_without_command=True)
    def hamlight(
        ctx: typer.Context,
        library: Annotated[
            Path | None, typer.Option(metavar="FILE", help="Else $HAMLIGHT_LIBRARY, else your own.")
        ] = None,
        tray: Annotated[bool, typer.Option("--tray", help="Start out of sight.")] = False,
        version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    ) -> None:
        """A spam filter that learns from your labels. With no command, it opens its window."""
        if version:
            from importlib import metadata

            print(metadata.version("hamlight"))
            raise typer.Exit
        if sys.stdout:  # at exit, a closed pipe or a full disk could no longer be reported
            ctx.call_on_close(sys.stdout.flush)
        ctx.obj = library or default_library_path()
        if ctx.invoked_subcommand is None:
            raise typer.Exit(open_window(ctx.obj, tray))

    set_up_streams()
    try:
        cli(prog_name="hamlight")
    except DamagedLibraryError as error:
        sys.exit(f"hamlight: {inert(str(error))} {backups.WAY_OUT}")
    except HamlightError as error:
        sys.exit(f"hamlight: {inert(str(error))}")
    except OSError as error:
        exit_if_pipe_closed(error)
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"hamlight: {inert(where)}{error.strerror or error}")
