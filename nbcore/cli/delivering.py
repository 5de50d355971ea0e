"""Commands that hand mail on: `filter` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nbcore.cli.common import counted, inert, open_library, open_to_read, progress_bar
from nbcore.errors import HamlightError
from nbcore.export.stamp import stamp
from nbcore.results import ExportFormat, View


def filter_message(ctx: typer.Context) -> None:
    """Copy a message from standard input to standard output, adding an X-Hamlight header."""
    raw = sys.stdin.buffer.read()
    try:
        with open_to_read(ctx) as library:
            score = library.classify(raw)
        stamped = stamp(raw, score.verdict, score.p_spam)
    except Exception as error:  # whatever went wrong, the mail must go on
        print(f"hamlight: {inert(str(error) or type(error).__name__)}", file=sys.stderr)
        stamped = stamp(raw, "unsure", 0.5)
    sys.stdout.buffer.write(stamped)
    sys.stdout.buffer.flush()


def export(
    ctx: typer.Context,
    view: Annotated[View, typer.Argument(help="By the label if there is one, else the verdict.")],
    destination: Annotated[Path, typer.Argument(metavar="DEST")],
    kind: Annotated[ExportFormat, typer.Option("--format", help="What to write.")] = "mbox",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an mbox.")] = False,
) -> None:
    """Write messages as an mbox, a Maildir or a folder of .eml files."""
    if destination == Path("-"):
        raise HamlightError("An export cannot go to standard output. Give it a name.")
    if kind == "mbox" and destination.is_file() and not overwrite:
        raise HamlightError(f"{destination} already exists. Add --overwrite to replace it.")
    with open_library(ctx) as library, progress_bar("Exporting") as progress:
        ids = library.current_ids(view, progress=progress)[::-1].tolist()
        count = library.export(ids, destination, kind, overwrite, progress)
    print(inert(f"Exported {counted(count, 'message')} to {destination}."))
    if left_out := len(ids) - count:
        print(f"Left out {counted(left_out, 'message')} that the library does not hold in full.")
