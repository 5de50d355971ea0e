"""The `hamlight` command: its options, its list of commands, and how it fails."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from nbcore import default_library_path
from nbcore.cli.common import inert
from nbcore.cli.streams import exit_if_pipe_closed, set_up_streams
from nbcore.errors import DamagedLibraryError, HamlightError

# Each is a function or a group of commands, in a module of this package.
_COMMANDS = {
    "import": "labelling.import_mail",
    "list": "inspecting.list_messages",
    "senders": "senders.senders",
    "mark": "labelling.mark",
    "confirm": "labelling.confirm",
    "undo": "labelling.undo",
    "redo": "labelling.redo",
    "delete": "labelling.delete",
    "remove": "labelling.remove",
    "reset": "labelling.reset",
    "caution": "labelling.caution",
    "classify": "inspecting.classify",
    "explain": "inspecting.explain",
    "stats": "inspecting.stats",
    "check": "inspecting.check",
    "filter": "delivering.filter_message",
    "export": "delivering.export",
    "sync": "syncing.sync",
    "status": "syncing.status",
    "backup": "backups.backup",
    "restore": "backups.restore",
    "recover": "backups.recover",
    "backups": "backups.backups",
    "restore-labels": "backups.restore_labels",
    "evaluate": "inspecting.evaluate",
    "textbook": "textbook.textbook",
    "account": "accounts.account",
    "watch": "watches.watch",
    "rule": "rules.rule",
    "thunderbird": "thunderbird.thunderbird",
}


def _commands_needed(arguments: list[str]) -> list[str]:
    """Only the one that is plainly asked for, since setting up all of them would slow it."""
    named = arguments[2:3] if arguments[:1] == ["--library"] else arguments[:1]
    return named if named and named[0] in _COMMANDS else list(_COMMANDS)


def run(open_window: Callable[[Path, bool], int]) -> None:
    """Run the command in `sys.argv` and exit. With none, open the window."""
    # A crash report must not show local variables, which hold mail.
    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    for name in _commands_needed(sys.argv[1:]):
        module, _, attribute = _COMMANDS[name].partition(".")
        command = getattr(import_module(f"nbcore.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            cli.add_typer(command)
        else:
            cli.command(name)(command)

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
        from nbcore.cli.backups import WAY_OUT

        sys.exit(f"hamlight: {inert(str(error))} {WAY_OUT}")
    except HamlightError as error:
        sys.exit(f"hamlight: {inert(str(error))}")
    except OSError as error:
        exit_if_pipe_closed(error)
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"hamlight: {inert(where)}{error.strerror or error}")
