"""What the commands share: the library, output that mail cannot tamper with, and progress."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer

from nbcore import Library, recovery
from nbcore.results import ModelName, Progress, Skipped, no_progress

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
ModelOption = Annotated[ModelName, typer.Option(help="The model that scores.")]

# A terminal would obey these, or reorder the line by them.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def library_path(ctx: typer.Context) -> Path:
    path: Path = ctx.obj
    return path


def open_library(ctx: typer.Context) -> Library:
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(progress_bar("Updating the library")))
        return Library(library_path(ctx), progress=lambda done, total: bar()(done, total))


def open_to_read(ctx: typer.Context) -> Library:
    """Without waiting for other processes, unless it must first be brought up to date."""
    if recovery.is_outdated(library_path(ctx)):
        return open_library(ctx)
    return Library(library_path(ctx), read_only=True)


def print_json(fields: dict[str, Any]) -> None:
    sys.stdout.write(json.dumps(fields) + "\n")


def inert(text: str, width: int | None = None) -> str:
    """Text from mail as one harmless line, fitted to a column if a width is given."""
    text = _CONTROLS.sub(" ", text)
    if width is None:
        return text
    return text[: width - 1] + "…" if len(text) > width else text.ljust(width)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def report_skipped(skipped: Skipped) -> None:
    print(inert(f"Skipped {skipped.source}: {skipped.reason}"), file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Shown only where standard error is a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
