"""Commands that change the library."""

import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from nbcore.cli.backups import name_whole_copies
from nbcore.cli.common import JsonOption, counted, inert, open_library, print_json, progress_bar
from nbcore.errors import HamlightError
from nbcore.results import Action, ImportLabel

IdsArgument = Annotated[
    list[int], typer.Argument(metavar="ID...", help="Ids, as `list` shows them.")
]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


def import_mail(
    ctx: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files and folders of mail.")
    ],
    label: Annotated[
        ImportLabel, typer.Option(help="auto takes Junk as spam, and answered or starred as ham.")
    ] = "auto",
    as_json: JsonOption = False,
) -> None:
    """Add files and folders of mail, and learn what is labelled."""
    with open_library(ctx) as library, progress_bar("Importing") as progress:
        summary = library.import_mail(paths, label, progress=progress)
    if as_json:
        print_json(asdict(summary) | {"skipped": [each._asdict() for each in summary.skipped]})
        return
    print(
        f"Added {counted(summary.added, 'message')}; {summary.duplicates:,} already there."
        f" Labelled {summary.spam:,} spam and {summary.ham:,} ham."
    )
    if summary.conflicts:
        print(f"Left {summary.conflicts:,} with no label, since they came as both spam and ham.")
    times = Counter(each.reason for each in summary.skipped)
    for reason, source in {each.reason: each.source for each in reversed(summary.skipped)}.items():
        others = f" and {times[reason] - 1:,} more" if times[reason] > 1 else ""
        print(inert(f"Skipped {source}{others}: {reason}"))


def mark(
    ctx: typer.Context,
    label: Literal["spam", "ham", "none"],
    ids: IdsArgument,
    yes: YesOption = False,
) -> None:
    """Label messages, and learn from them."""
    given = None if label == "none" else label
    with open_library(ctx) as library:
        if len(ids) > 1 and not yes and sys.stdin.isatty():
            _, overturned, moved = library.preview_mark(ids, given)
            if overturned or moved:
                question = f"This overturns {counted(overturned, 'label')}, and moves"
                typer.confirm(
                    f"{question} {counted(moved, 'message')}. Go on?", abort=True, err=True
                )
        with progress_bar("Learning") as progress:
            action = library.mark(ids, given, progress)
    print(f"Done: {_describe(action)}." if action else "Nothing changed.")


def confirm(ctx: typer.Context, ids: IdsArgument) -> None:
    """Say that labels are right, so that they are never listed as doubtful."""
    with open_library(ctx) as library:
        action = library.confirm(ids)
    print(f"Done: {_describe(action)}." if action else "Nothing changed.")


def undo(ctx: typer.Context, yes: YesOption = False) -> None:
    """Take back the last mark, import, reset, rule, deletion or confirmation."""
    with open_library(ctx) as library:
        action = library.next_undo()
        if action and action.kind == "import" and not yes and sys.stdin.isatty():
            typer.confirm(f"Undo {_describe(action)}?", abort=True, err=True)
        with progress_bar("Undoing") as progress:
            action = library.undo(progress)
    print(f"Undone: {_describe(action)}." if action else "Nothing to undo.")


def redo(ctx: typer.Context) -> None:
    """Do again what was last undone."""
    with open_library(ctx) as library, progress_bar("Redoing") as progress:
        action = library.redo(progress)
    print(f"Redone: {_describe(action)}." if action else "Nothing to redo.")


def delete(
    ctx: typer.Context,
    ids: IdsArgument,
    back: Annotated[bool, typer.Option("--back", help="Show them again.")] = False,
) -> None:
    """Clear messages from the views, and keep what they taught."""
    with open_library(ctx) as library:
        action = library.undelete(ids) if back else library.delete(ids)
    print(f"Done: {_describe(action)}." if action else "Nothing changed.")


def remove(ctx: typer.Context, ids: IdsArgument, yes: YesOption = False) -> None:
    """Unlearn messages and purge them from the library, for good."""
    with open_library(ctx) as library:
        if not yes and sys.stdin.isatty():
            labels = counted(library.preview_mark(ids, None).overturned, "label")
            typer.confirm(
                f"This forgets {labels}, and cannot be undone. Go on?", abort=True, err=True
            )
        with progress_bar("Removing") as progress:
            library.remove(ids, progress)
    print(f"Removed {counted(len(set(ids)), 'message')}.")
    name_whole_copies(library.path)


def reset(ctx: typer.Context, yes: YesOption = False) -> None:
    """Forget every label. `undo` brings them back."""
    if not yes:
        if not sys.stdin.isatty():
            raise HamlightError("Add --yes to forget every label.")
        typer.confirm("Forget every label?", abort=True, err=True)
    with open_library(ctx) as library, progress_bar("Forgetting") as progress:
        action = library.reset(progress)
    print(f"Done: {_describe(action)}." if action else "There were no labels.")


def caution(
    ctx: typer.Context,
    level: Annotated[
        float | None, typer.Argument(min=0, max=1, help="0 is bold, 1 cautious.")
    ] = None,
) -> None:
    """Show or set how much proof a verdict takes."""
    from nbcore.models import posterior

    with open_library(ctx) as library:
        if level is not None:
            library.caution = level
        ham, spam = map(posterior, library.thresholds())
        print(f"Caution {library.caution:g}: ham up to {ham:.1%}, spam from {spam:.1%}.")


def _describe(action: Action) -> str:
    messages = counted(action.messages, "message")
    if action.kind == "rule":
        return f"{'setting' if action.label else 'removing'} {counted(action.messages, 'rule')}"
    if action.kind == "confirm":
        return f"confirming {counted(action.messages, 'label')}"
    doing = {"import": "the import of", "delete": "deleting", "undelete": "bringing back"}
    if action.kind in doing:
        return f"{doing[action.kind]} {messages}"
    return f"marking {messages} as {action.label}" if action.label else f"unlabelling {messages}"
